"""The picture tools as the assistant calls them: read, inspect, explain and annotate."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from models.errors import ModelUnavailable
from models.faces import InsightFace, Mtcnn
from models.lazy import lazy
from models.lvlm import Lvlm
from models.ocr import Ocr
from models.siglip import Siglip
from models.smolvlm import SmolVlm
from retrieval.library import Library
from tools.mdrum.findings import add_findings
from tools.pictures import recycled
from tools.pictures.decoding import BadPicture, shrunk
from tools.pictures.explanation import explanation
from tools.pictures.headline import is_headline
from tools.pictures.provenance import Provenance
from tools.pictures.reading import Reading, read_picture
from tools.pictures.record import Clue, ImageReport

if TYPE_CHECKING:
    from tools.mdrum.detector import Detector, Examination
    from tools.mdrum.reasoner import Reasoner

__all__ = ["BadPicture", "Inspector", "Reading"]

SHOWN_SIDE = 1200
log = logging.getLogger("postcheck.pictures")


class Inspector:
    def __init__(
        self, cache: Path, library: Library, face_pack: Path | None = None, lvlm: Lvlm | None = None
    ) -> None:
        self._siglip = Siglip(cache)
        self._smolvlm = SmolVlm(cache)
        self._library = library
        self._faces = InsightFace(face_pack) if face_pack else Mtcnn()
        self._lvlm = lvlm
        self._ocr = Ocr()

    @lazy
    def _detector(self) -> "Detector":
        from tools.mdrum.detector import Detector  # A screenshot of text never pays for torch.

        return Detector(self._siglip, self._faces)

    @lazy
    def _reasoner(self) -> "Reasoner":
        from tools.mdrum.reasoner import BuiltInReasoner, PromptedReasoner

        if self._lvlm:
            return PromptedReasoner(self._lvlm)
        return BuiltInReasoner(self._smolvlm, self._siglip)

    def read(self, data: bytes) -> Reading:
        return read_picture(data, self._ocr)

    def inspect(self, reading: Reading, headline: str, owner: str = "local") -> ImageReport:
        report = ImageReport(
            text=reading.text,
            photo_box=reading.photo_box,
            credentials=reading.provenance.credentials,
            metadata=reading.provenance.notes,
            clues=_provenance_clues(reading.provenance),
        )
        if (photo := reading.photo) and reading.photo_box:
            report.reverse_search = recycled.REVERSE_SEARCH
            report.sightings = recycled.filed_with(photo, self._library, owner)
            if report.sightings:
                text = "This picture was filed before with a fact-check, perhaps for another claim."
                report.clues.append(Clue(finding="seen_before", text=text, strength="strong"))
            add_findings(report, self._examine(reading, photo, headline), reading.photo_box)
        report.findings = list(dict.fromkeys(clue.finding for clue in report.clues))
        report.explanation = explanation(report)
        return report

    def explain(self, reading: Reading, headline: str, report: ImageReport) -> ImageReport:
        """Add what the photo shows, and fact-checks of photos like it. The findings stay."""
        if not (photo := reading.photo):
            return report
        examination = self._examine(reading, photo, headline)
        try:
            seen = self._reasoner.describe(photo, examination, [c.text for c in report.clues])
        except ModelUnavailable as error:
            log.warning("The photo was checked but not described. %s", error)
            return report
        report = report.model_copy(deep=True)
        report.description, report.details = seen.summary, list(seen.details)
        if report.description:
            known = {sighting.check_id for sighting in report.sightings}
            leads = recycled.described_like(report.description, headline, self._library)
            report.sightings += [lead for lead in leads if lead.check_id not in known]
        report.explanation = explanation(report)
        return report

    def annotated(self, reading: Reading, report: ImageReport) -> Image.Image:
        """The picture with a labelled box round each face. No box is green: none means "real"."""
        scale = min(1, SHOWN_SIDE / min(reading.picture.size))
        picture = shrunk(reading.picture, scale)
        draw, size = ImageDraw.Draw(picture), max(11, min(picture.size) // 35)
        for face in report.faces:
            left, top, right, bottom = (side * scale for side in face.box)
            colour = "#ff453a" if face.flagged else "#d0d0d0" if face.edited is None else "white"
            draw.rectangle((left, top, right, bottom), outline=colour, width=size // 5)
            if face.edited is not None:
                label = "unclear" if face.unclear else "no edit found"
                label = "may be edited" if face.flagged else label
                corner = (left, max(0, top - 1.3 * size))
                draw.text(
                    corner, label, colour, font_size=size, stroke_width=2, stroke_fill="black"
                )
        return picture

    def _examine(self, reading: Reading, photo: Image.Image, headline: str) -> "Examination":
        if headline not in reading.examined:
            compared = headline if is_headline(headline) else None
            reading.examined[headline] = self._detector.examine(photo, compared)
        return reading.examined[headline]


def _provenance_clues(provenance: Provenance) -> list[Clue]:
    clues = []
    if provenance.ai_declared_in:
        text = f"The file says, in its {provenance.ai_declared_in}, that AI made all or part of it."
        sure = provenance.signed and not provenance.broken
        clues.append(
            Clue(finding="ai_declared", text=text, strength="strong" if sure else "moderate")
        )
    if provenance.broken:
        text = (
            "The file was changed after its content credentials were signed. "
            "Resizing or saving it again can do that too."
        )
        clues.append(Clue(finding="credentials_broken", text=text, strength="moderate"))
    return clues
