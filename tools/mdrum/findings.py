"""Turns the detector's scores into findings, each with its strength and false-alarm rate."""

from typing import TYPE_CHECKING

import numpy as np

from tools.mdrum.calibration import checks
from tools.pictures.record import Box, Clue, Face, Finding, ImageReport

if TYPE_CHECKING:
    from tools.mdrum.detector import Examination

FITS = -1.0  # A mismatch logit under this is good evidence of a shared subject.
MISMATCH = (
    "The headline does not seem to be about this photo. It may be out of context, or only a stock "
    "photo."
)


def add_findings(report: ImageReport, examination: "Examination", photo: Box) -> None:
    _add_faces(report, examination, photo)
    if not examination.inputs.text.any():
        return
    logit = examination.mismatch_logit
    report.mismatch = round(checks()["mismatch"].score(logit), 3)
    if _add_clue(report, "mismatch", MISMATCH, logit):
        report.headline_fit = "mismatch"
    else:
        report.headline_fit = "fits" if logit < FITS else "unclear"


def _add_faces(report: ImageReport, examination: "Examination", photo: Box) -> None:
    check = checks()["face_edited"]
    for scored in examination.faces:
        corners = np.clip(scored.box.reshape(2, 2) + photo[:2], photo[:2], photo[2:])
        face = Face(box=corners.ravel().round().tolist(), edited=None)
        if scored.logit is not None:
            face.edited = round(check.score(scored.logit), 3)
            across = (face.box[0] + face.box[2] - 2 * photo[0]) / (2 * (photo[2] - photo[0]))
            place = ("on the left", "in the middle", "on the right")[min(2, int(3 * across))]
            text = f"The face {place} has traces like those of a swapped or retouched face."
            face.flagged = _add_clue(report, "face_edited", text, scored.logit)
        report.faces.append(face)


def _add_clue(report: ImageReport, finding: Finding, text: str, logit: float) -> bool:
    check = checks()[finding]
    if not (strength := check.strength(logit)):
        return False
    rate = check.false_alarm_rate
    report.clues.append(Clue(finding=finding, text=text, strength=strength, false_alarm_rate=rate))
    return True
