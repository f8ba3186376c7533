import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval import ratings
from retrieval.ratings import normalise, understand
from retrieval.record import Rating
from retrieval.tidy import article_key, speaker

TABLE = tomllib.loads(Path(ratings.__file__).with_suffix(".toml").read_text("utf-8"))
WORDINGS = [(wording, Rating(meaning)) for meaning in TABLE for wording in TABLE[meaning]]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    ("rating", "meaning"),
    [
        ("barely-true", "false"),
        ("Pants on Fire!", "false"),
        ("Not true", "false"),
        ("Incorrect Attribution", "false"),
        ("Correct Attribution", "true"),
        ("Half-True", "mixed"),
        ("True, but misleading", "mixed"),
        ("False: Distorts Facts", "false"),
        ("This is incorrect. The photo is from 2015.", "false"),
        ("Correct. The figure comes from the census.", "true"),
        ("Correct. But it leaves out Scotland.", "unrated"),
        ("False. True.", "unrated"),
        ("True?", "unrated"),
        ("Not false", "unrated"),
        ("We stand by 'True'", "unrated"),
        ("No", "unrated"),
        ("Unproven", "unrated"),
        ("Full Flop", "unrated"),
        ("1", "unrated"),
        ("Scam", "scam"),
    ],
)
def test_ratings(rating, meaning):
    assert normalise(rating) == meaning


def test_each_wording_has_one_meaning():
    assert [(wording, understand(wording)) for wording, _ in WORDINGS] == WORDINGS


@seeded
@given(
    st.sampled_from([entry for entry in WORDINGS if entry[0].isascii()]),
    st.sampled_from([str.upper, str.title, str.lower]),
    st.sampled_from([" ", "-", "_", "\xa0", "  "]),
    st.sampled_from(["", ".", "!", " \n"]),
)
def test_spelling_does_not_change_a_rating(entry, case, gap, ending):
    wording, meaning = entry
    assert normalise(case(wording).replace(" ", gap) + ending) == meaning


@seeded
@given(
    st.sampled_from([entry for entry in WORDINGS if entry[1] in (Rating.TRUE, Rating.FALSE)]),
    st.sampled_from(["not {}", "This is not {}.", "never {}", "it isn't {}", "far from {}", "{}?"]),
)
def test_a_negated_rating_never_keeps_its_meaning(entry, frame):
    wording, meaning = entry
    assert normalise(frame.format(wording)) != meaning


@seeded
@given(st.text(), st.sampled_from(TABLE["false"]))
def test_nothing_before_a_false_rating_makes_it_true(text, wording):
    assert normalise(f"{text}. {wording}") is not Rating.TRUE


@pytest.mark.parametrize(
    "name", ["Facebook posts", "Viral image", "Bloggers", "Chain email", "X posts", "hoax.com", ""]
)
def test_a_medium_is_no_speaker(name):
    assert speaker(name) is None


@pytest.mark.parametrize("name", ["Joe Biden", "New York Post", "J.D. Vance", "AFL-CIO"])
def test_people_and_organisations_are_speakers(name):
    assert speaker(name) == name


def test_forms_of_one_address_share_a_key():
    old = "http://www.politifact.com/texas/statements/2018/may/11/a-person/some-slug/?utm_source=x"
    new = "https://politifact.com/factchecks/2018/may/11/another-spelling/some-slug"
    assert article_key(old) == article_key(new)
    assert article_key("https://a.example/?p=1") != article_key("https://a.example/?p=2")
