import pytest
from drawn import DARK, LIGHT, photo, saved, screenshot
from PIL import Image, ImageDraw

from models.ocr import Line
from tools.pictures.furniture import is_furniture
from tools.pictures.post_text import post_text

POST = "Drinking hot lemon water kills cancer cells, and doctors have known it since March 2019."


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_the_post_is_read_and_its_photo_cut_out(services, theme):
    reading = services.pictures.read(saved(screenshot(POST, theme, photo("chelsea")), "JPEG"))
    assert reading.text == POST
    assert reading.photo_box == pytest.approx((80, 150, 531, 450), abs=8)


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_screenshot_is_read(services, angle):
    reading = services.pictures.read(saved(screenshot(POST).rotate(angle, expand=True)))
    assert (reading.text, reading.photo) == (POST, None)


def test_a_meme_is_read_from_top_to_bottom(services):
    meme = photo("coffee")
    for top, words in [(10, "ONE CUP A DAY"), (330, "CURES DIABETES")]:
        ImageDraw.Draw(meme).text((90, top), words, font_size=52, stroke_width=3, stroke_fill=0)
    reading = services.pictures.read(saved(meme))
    assert reading.text == "ONE CUP A DAY CURES DIABETES"
    assert reading.photo.size == meme.size


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (2, 3000), (300, 200)])
def test_a_blank_picture_has_neither_text_nor_photo(services, size):
    reading = services.pictures.read(saved(Image.new("RGB", size, "white")))
    report = services.pictures.inspect(reading, "", "local")
    assert (report.text, report.findings) == ("", [])
    assert "no photo" in report.explanation


@pytest.mark.parametrize(
    "text",
    ["Like Comment Share", "1.2K", "@dwhit · 3h", "DAILYNEWS.COM", "Yesterday at 8:14 PM",
     "Ana Ruiz @ana · Oct 3", "Replying to @ana and @bo", "212 comments · 87 shares"],
)  # fmt: skip
def test_furniture(text):
    assert is_furniture(text)


@pytest.mark.parametrize(
    "text", ["NOT TRUE", "Fake", "5G kills", "He was liked by everyone", "Ask @nasa - they lied"]
)
def test_words_that_belong_to_the_post(text):
    assert not is_furniture(text)


@pytest.mark.parametrize(
    ("rows", "post"),
    [
        (["Ray Okafor", "2 hrs", "", "The dam broke"], "The dam broke"),
        (["Vaccines Cause Autism", "", "10:42 AM", "", "Like"], "Vaccines Cause Autism"),
        (["The council says it has cost", "$4,000,000"], "The council says it has cost $4,000,000"),
        (
            ["NOT TRUE", "Masts spread the virus, they say"],
            "NOT TRUE\nMasts spread the virus, they say",
        ),
        (["They hid the cure and… See more"], "They hid the cure and…"),
    ],
)
def test_only_the_post_is_kept(rows, post):
    lines = [
        Line(text, (10, 24 * row, 10 + 10 * len(text), 24 * row + 20), 1)
        for row, text in enumerate(rows)
        if text
    ]
    assert post_text(Image.new("RGB", (400, 200), "white"), lines, None) == post


def test_a_photo_in_a_chat_bubble_is_cut_out(services):
    chat = Image.new("RGB", (760, 620), "#efe7de")
    chat.paste(screenshot(POST, ("#d9fdd3", *LIGHT[1:]), photo("chelsea")), (120, 50))
    reading = services.pictures.read(saved(chat))
    assert reading.text == POST
    assert reading.photo_box == pytest.approx((200, 200, 651, 500), abs=8)
