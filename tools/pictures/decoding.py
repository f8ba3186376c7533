"""Turns an uploaded file into an upright RGB picture, or refuses it with the reason."""

import io

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from models.errors import PostcheckError

MAX_BYTES = 25 * 1024 * 1024
MAX_PIXELS = 50_000_000
# BMP and TIFF are what clipboards hold.
FORMATS = ("PNG", "JPEG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF")
TOO_MANY_PIXELS = "That picture is over 50 megapixels. Send a smaller copy or a screenshot of it."
DAMAGED = "That picture is damaged or incomplete. Save it again, or take a screenshot of it."

pillow_heif.register_heif_opener()


class BadPicture(PostcheckError):
    """The file is too large, damaged, or not a picture."""


def open_picture(data: bytes) -> Image.Image:
    """The file's first frame as it is stored, with its metadata."""
    if len(data) > MAX_BYTES:
        raise BadPicture("That file is over 25 MB. Send a smaller copy or a screenshot of it.")
    try:
        stored = Image.open(io.BytesIO(data), formats=FORMATS)
        if stored.width * stored.height <= MAX_PIXELS:
            stored.load()
            return stored
    except UnidentifiedImageError as error:
        raise BadPicture(
            "That file is not a picture that I can read, or it is damaged. "
            "Send a PNG, JPEG, WebP, HEIC, AVIF or GIF."
        ) from error
    except Image.DecompressionBombError as error:
        raise BadPicture(TOO_MANY_PIXELS) from error
    except Exception as error:  # Each decoder has its own errors for a damaged file.
        raise BadPicture(DAMAGED) from error
    raise BadPicture(TOO_MANY_PIXELS)


def as_shown(stored: Image.Image) -> Image.Image:
    """The picture as a viewer would show it: turned upright, opaque and in RGB."""
    try:
        picture = ImageOps.exif_transpose(stored)
    except Exception:  # Viewers also show a picture whose EXIF block is mangled.
        picture = stored
    if picture.mode.startswith("I"):  # Pillow would clip sixteen-bit grey to white.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        picture = Image.alpha_composite(
            Image.new("RGBA", picture.size, _backdrop(picture)), picture
        )
    shown = picture.convert("RGB")
    shown.info = {}  # Copies that are shown or saved must not carry where the photo was taken.
    return shown


def _backdrop(picture: Image.Image) -> str:
    """White, unless light lettering on a clear ground would vanish on it."""
    grey, alpha = np.asarray(picture.convert("LA")).reshape(-1, 2).T
    ink = grey[alpha > 127]
    return "black" if 0 < ink.size < grey.size / 2 and np.median(ink) > 170 else "white"


def shrunk(picture: Image.Image, scale: float) -> Image.Image:
    size = (max(1, round(picture.width * scale)), max(1, round(picture.height * scale)))
    return picture.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
