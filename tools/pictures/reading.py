"""Reads an uploaded picture: its text, its photo and what the file says about itself."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from PIL import Image

from models.ocr import Ocr
from tools.pictures.decoding import as_shown, open_picture
from tools.pictures.layout import find_photo
from tools.pictures.post_text import post_text
from tools.pictures.provenance import Provenance, read_provenance
from tools.pictures.record import Box

if TYPE_CHECKING:
    from tools.mdrum.detector import Examination


@dataclass(frozen=True)
class Reading:
    text: str  # The post or headline, without names, counters and buttons; may be empty.
    picture: Image.Image  # All of it, upright and in RGB.
    photo_box: Box | None
    provenance: Provenance
    # By headline, so that explaining a photo does not examine it again.
    examined: dict[str, "Examination"] = field(default_factory=dict, repr=False, compare=False)

    @property
    def photo(self) -> Image.Image | None:
        return self.picture.crop(self.photo_box) if self.photo_box else None


def read_picture(data: bytes, ocr: Ocr) -> Reading:
    stored = open_picture(data)
    picture, lines = ocr.read_upright(as_shown(stored))
    photo = find_photo(picture, lines)
    return Reading(post_text(picture, lines, photo), picture, photo, read_provenance(data, stored))
