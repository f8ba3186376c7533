"""Turns the detector's scores into findings, each with its strength and false-alarm rate."""

from typing import TYPE_CHECKING

import numpy as np

from models.faces import CROP_LANDMARKS
from models.text_network import Floats
from tools.mdrum.calibration import checks
from tools.mdrum.themes import themes
from tools.pictures.record import Box, Clue, Face, Finding, ImageReport

if TYPE_CHECKING:
    from tools.mdrum.detector import Examination

MISMATCH = "The headline does not seem to be about this photo."
PLACES = ("on the left", "in the middle", "on the right")
PARTS = ("eyes", "eyes", "nose", "mouth", "mouth")  # At the five landmarks.
WHOLE_FACE = 12  # Suspect cells: most swaps light up more, and most edits of a part fewer.


def add_findings(report: ImageReport, examination: "Examination", photo: Box) -> None:
    _add_faces(report, examination, photo)
    inputs, logit, check = examination.inputs, examination.mismatch_logit, checks()["mismatch"]
    if not inputs.text.any():
        return
    report.mismatch = round(check.score(logit), 3)
    report.outmatched = round(examination.outmatched, 3)
    report.themes = themes(inputs.image[0].numpy(), inputs.text[0].numpy())
    if _add_clue(report, "mismatch", MISMATCH, logit):
        report.headline_fit = "mismatch"
    else:
        report.headline_fit = "fits" if logit <= check.clear_below else "unclear"


def _add_faces(report: ImageReport, examination: "Examination", photo: Box) -> None:
    check = checks()["face_edited"]
    for scored in examination.faces:
        corners = np.clip(scored.box.reshape(2, 2) + photo[:2], photo[:2], photo[2:])
        face = Face(box=corners.ravel().round().tolist(), edited=None)
        if scored.logit is not None and scored.cells is not None:
            face.edited = round(check.score(scored.logit), 3)
            across = (face.box[0] + face.box[2] - 2 * photo[0]) / (2 * (photo[2] - photo[0]))
            face.place = PLACES[min(2, int(3 * across))]
            if scored.logit > check.clear_below:
                face.traces = _traces(scored.cells)
                text = f"The face {face.place} has traces of blending {face.traces}."
                face.flagged = _add_clue(report, "face_edited", text, scored.logit)
                face.unclear = not face.flagged
        report.faces.append(face)


def _traces(cells: Floats) -> str:
    if (cells > 0).sum() >= WHOLE_FACE:
        return "over most of it, as when one face is pasted on another"
    row, column = np.unravel_index(cells.argmax(), cells.shape)
    peak = np.array([column + 0.5, row + 0.5]) / len(cells)
    part = PARTS[np.linalg.norm(CROP_LANDMARKS - peak, axis=1).argmin()]
    return f"around the {part}, as when a feature is replaced or retouched"


def _add_clue(report: ImageReport, finding: Finding, text: str, logit: float) -> bool:
    check = checks()[finding]
    if not (strength := check.strength(logit)):
        return False
    rate = check.false_alarm_rate
    report.clues.append(Clue(finding=finding, text=text, strength=strength, false_alarm_rate=rate))
    return True
