import numpy as np
import pytest
from drawn import photo, saved, screenshot
from PIL import Image

from models.faces import Mtcnn
from training.pictures import forgeries
from training.pictures.sources import Portrait

HEADLINE = "NASA astronaut poses in her orange flight suit before the shuttle launch"
RED = (255, 69, 58)


def inspect(services, picture, headline=""):
    reading = services.pictures.read(saved(picture, "JPEG", quality=90))
    return reading, services.pictures.inspect(reading, headline, "local")


def forged():
    """The astronaut with a crude forgery, picked as one that the face check is sure of."""
    pixels = np.asarray(photo())
    own = Portrait(pixels, Mtcnn().detect(pixels)[0], "test")
    return Image.fromarray(forgeries.self_blend(pixels, own.face, own, np.random.default_rng(3)))


def test_an_untouched_photo_has_no_finding_and_is_not_called_real(services):
    _, report = inspect(services, photo(), HEADLINE)
    assert (report.findings, report.headline_fit) == ([], "fits")
    assert report.mismatch < 0.5
    assert [face.edited < 0.5 for face in report.faces] == [True]
    assert "does not show the photo is real" in report.explanation


def test_a_forged_face_in_a_screenshot_is_boxed(services):
    reading, report = inspect(services, screenshot(HEADLINE, attached=forged()), HEADLINE)
    assert report.findings == ["face_edited"]
    left, top, right, bottom = report.faces[0].box
    assert left < 80 + 225 < right
    assert top < 150 + 120 < bottom
    assert f"{report.clues[0].false_alarm_rate:.1%} of untouched" in report.explanation
    assert "No edit found" not in report.explanation
    assert services.pictures.annotated(reading, report).getpixel((left, bottom - 10)) == RED


def test_a_forged_face_does_not_hide_a_wrong_headline(services):
    _, report = inspect(services, forged(), "Wildfire forces thousands to flee coastal towns")
    assert report.findings == ["face_edited", "mismatch"]


def test_a_headline_from_another_story_is_a_mismatch(services):
    _, report = inspect(
        services, photo("coffee"), "Wildfire forces thousands to flee coastal towns"
    )
    assert (report.findings, report.headline_fit) == (["mismatch"], "mismatch")
    assert report.mismatch > 0.5


@pytest.mark.parametrize(
    "text",
    ["", "wow", "Un incendio obliga a miles de personas a huir de los pueblos", "word " * 60,
     "My aunt sent me this, is it real?"],
)  # fmt: skip
def test_what_is_not_an_english_headline_is_not_compared(services, text):
    _, report = inspect(services, photo("coffee").resize((150, 100)), text)
    assert (report.mismatch, report.findings) == (None, [])


def test_a_small_face_is_said_to_be_too_small(services):
    _, report = inspect(services, forged().resize((170, 170)))
    assert [face.edited for face in report.faces] == [None]
    assert "too small to judge" in report.explanation
