"""Pictures for tests: screenshots drawn here, and photos that scikit-image ships."""

import io
import textwrap

from PIL import Image, ImageDraw
from skimage import data

LIGHT = ("white", "#0f1419", "#536471")
DARK = ("#15202b", "#e7e9ea", "#8b98a5")


def photo(name="astronaut"):
    """`astronaut` has a face; `chelsea` is a cat, `coffee` a cup and `rocket` a launch pad."""
    return Image.fromarray(getattr(data, name)())


def saved(picture, format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def screenshot(post, theme=LIGHT, attached=None):
    """A post in an app. The top left corner of an attached photo is at (80, 150)."""
    page, ink, grey = theme
    rows = textwrap.wrap(post, 46)
    foot = max(150, 60 + 30 * len(rows)) + (attached.height if attached else 0) + 16
    picture = Image.new("RGB", (620, foot + 40), page)
    draw = ImageDraw.Draw(picture)
    draw.ellipse((16, 14, 64, 62), "#c84")
    draw.text((80, 16), "Dana Whitlock", ink, font_size=20)
    draw.text((225, 16), "@dwhit · 3h", grey, font_size=20)
    for number, row in enumerate(rows):
        draw.text((80, 52 + 30 * number), row, ink, font_size=22)
    if attached:
        picture.paste(attached, (80, 150))
    for number, label in enumerate(["48 Replies", "1.2K Likes", "Share"]):
        draw.text((80 + 180 * number, foot), label, grey, font_size=18)
    return picture
