import io
import struct
import zlib

import numpy as np
import pytest
from drawn import photo, saved
from PIL import ExifTags, Image, ImageDraw

from tools.pictures.decoding import MAX_BYTES, BadPicture, as_shown, open_picture

CAT = photo("chelsea").resize((160, 106))


def shown(data):
    return as_shown(open_picture(data))


def difference(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF"])
def test_every_format_shows_the_same_photo(format):
    assert difference(shown(saved(CAT, format)), CAT) < 6


def test_cmyk_keeps_its_colours():
    assert difference(shown(saved(CAT.convert("CMYK"), "JPEG")), CAT) < 6


def test_sixteen_bit_grey_is_not_clipped():
    grey = CAT.convert("L")
    deep = Image.fromarray(np.asarray(grey, np.uint16) * 257)
    assert difference(shown(saved(deep)).convert("L"), grey) < 1


def test_a_phone_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Artist] = "Private Person"
    picture = shown(saved(CAT.rotate(90, expand=True), "JPEG", exif=exif))
    assert difference(picture, CAT) < 6
    assert not picture.info


@pytest.mark.parametrize("ink", ["white", "black"])
def test_lettering_on_a_clear_ground_stays_visible(ink):
    clear = Image.new("RGBA", (200, 60))
    ImageDraw.Draw(clear).text((10, 10), "Hello", ink, font_size=30)
    assert shown(saved(clear)).convert("L").getextrema() == (0, 255)


def claiming_size(side):
    data = bytearray(saved(Image.new("1", (8, 8))))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "not a picture"),
        (b"%PDF-1.7 a document", "not a picture"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a picture"),
        (saved(CAT, "JPEG")[:1500], "damaged"),
        (saved(CAT)[:3000], "damaged"),
        (saved(CAT, "HEIF")[:900], "damaged"),
        (bytes(MAX_BYTES + 1), "25 MB"),
        (claiming_size(7100), "50 megapixels"),
        (claiming_size(60_000), "50 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_reason(data, reason):
    with pytest.raises(BadPicture, match=reason):
        open_picture(data)


def test_an_animation_is_read_by_its_first_frame():
    file = io.BytesIO()
    CAT.save(file, "GIF", save_all=True, append_images=[Image.new("RGB", CAT.size)])
    assert difference(shown(file.getvalue()), CAT) < 6
