import unicodedata

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tools.misinfocorrect.length import LIMITS, LINK, fits, length

URL = "https://www.snopes.com/fact-check/lemon-cancer-cure/"
FAMILY = "👨‍👩‍👧‍👦"
# Pieces with their weight on X; each is one grapheme.
WEIGHTS = {
    "a": 1, "é": 1, "e\u0301": 1, "ж": 1, "“": 1, "—": 1, "′": 1, "…": 2, "€": 2, "日": 2,
    "😀": 2, "👍🏽": 2, FAMILY: 2, "🇬🇧": 2, "1️⃣": 2, "❤️": 2, "🏴󠁧󠁢󠁳󠁣󠁴󠁿": 2, " ": 1,
}  # fmt: skip
pieces = st.lists(st.sampled_from(sorted(WEIGHTS)), max_size=40)
paths = st.text("abcxyz0123456789-/", max_size=200)
seeded = settings(max_examples=100, deadline=None, database=None)


@seed(1)
@seeded
@given(pieces, paths)
def test_each_platform_counts_text_and_a_link_its_own_way(parts, path):
    link = f"https://example.org/{path}"
    text = f"{''.join(parts)} {link}"
    weight, graphemes = sum(WEIGHTS[part] for part in parts) + 1, len(parts) + 1
    assert length(text, "x") == weight + 23
    assert length(text, "note") == weight
    assert length(text, "mastodon") == graphemes + 23
    assert length(text, "bluesky") == graphemes + len(link)


@seed(2)
@seeded
@given(st.text(max_size=60))
def test_x_counts_composed_and_decomposed_text_alike(text):
    assert length(unicodedata.normalize("NFD", text), "x") == length(text, "x")


@pytest.mark.parametrize("style", LIMITS)
def test_the_limit_itself_fits_and_one_more_does_not(style):
    assert fits("a" * LIMITS[style], style)
    assert not fits("a" * (LIMITS[style] + 1), style)


def test_a_private_message_has_no_limit():
    assert fits("a" * 5000, "family")


def test_x_counts_a_bare_address_as_a_link():
    assert length("FactCheck.org says no.", "x") == 23 + len(" says no.")


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (f"See {URL}.", URL),
        (f"(see {URL})", URL),
        ("https://example.org/Mercury_(planet), then", "https://example.org/Mercury_(planet)"),
    ],
)
def test_punctuation_after_a_link_is_not_part_of_it(text, link):
    assert LINK.findall(text) == [link]
