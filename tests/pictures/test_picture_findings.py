import numpy as np
import pytest
import torch
from drawn import photo, saved, screenshot
from PIL import Image

from models.faces import Mtcnn
from models.fusion import Inputs
from tools.mdrum.calibration import checks
from tools.mdrum.detector import Examination, ScoredFace
from tools.mdrum.findings import add_findings
from tools.pictures.explanation import explanation
from tools.pictures.record import ImageReport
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
    assert report.explanation.startswith("A face in this photo looks edited.")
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
    assert "fire" in report.themes.lacking
    assert f"expect {report.themes.lacking}, and I see nothing of the kind" in report.explanation


def test_a_fitting_headline_is_tied_to_what_is_in_view(services):
    _, report = inspect(services, photo("chelsea"), "Shelter seeks homes for dozens of cats")
    assert (report.headline_fit, report.themes.shared) == ("fits", "a cat")
    assert "expect a cat" in report.explanation


@pytest.mark.parametrize(("cell", "part"), [((2, 2), "eyes"), ((4, 4), "nose"), ((6, 4), "mouth")])
def test_a_face_just_under_the_threshold_is_neither_accused_nor_cleared(cell, part):
    check, cells = checks()["face_edited"], np.full((8, 8), -3, np.float32)
    cells[cell] = 5
    face = ScoredFace(
        np.array([0, 0, 50, 50]), (check.clear_below + check.threshold) / 2, None, cells
    )
    report = ImageReport(photo_box=(0, 0, 300, 200))
    inputs = Inputs(*torch.zeros(5, 1))
    add_findings(report, Examination([face], inputs, None, 0, 0), report.photo_box)
    assert report.clues == []
    assert report.faces[0].edited < 0.5
    words = explanation(report)
    assert words.startswith("The face on the left needs a closer look.")
    assert f"around the {part}" in words
    assert f"{check.uncleared_rate:.0%} of untouched" in words
    assert "No edit found" not in words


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
