"""The fixed wording of answers, which `phrases.toml` holds."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from assistant.answer.parts import Items, Line


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def phrase(name: str, **values: object) -> str:
    return str(_phrases()["say"][name]).format(**values)


def say(name: str, **values: object) -> Line:
    return Line(text=phrase(name, **values))


def bullets(name: str) -> Items:
    listing = _phrases()["list"][name]
    return Items(title=listing.get("title"), lines=[Line(text=text) for text in listing["lines"]])


def for_drafts(group: str, name: str | None) -> str | None:
    """A sentence that goes into a draft, if `group` has one by that name."""
    sentence: str | None = _phrases()["draft"][group].get(name)
    return sentence


def rating_meaning(rating: str) -> str | None:
    meaning: str | None = _phrases()["rating"].get(rating.lower())
    return meaning
