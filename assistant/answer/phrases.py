"""The fixed wording of answers, which `phrases.toml` holds."""

import tomllib
from collections.abc import Collection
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


def say_variant(name: str, tags: Collection[str]) -> Line:
    """The phrase `name_tag` for one of the tags, or else `name`."""
    variants = (f"{name}_{tag}" for tag in sorted(tags))
    return say(next((each for each in variants if each in _phrases()["say"]), name))


def bullets(name: str) -> Items:
    listing = _phrases()["list"][name]
    lines = [Line(text=text) for text in listing["lines"]]
    return Items(title=listing.get("title"), lines=lines)


def for_drafts(group: str, name: str | None) -> str | None:
    """A sentence that goes into a draft, if `group` has one by that name."""
    sentence: str | None = _phrases()["draft"].get(group, {}).get(name)
    return sentence


def authority(field: str = "any") -> str:
    return str(_phrases()["authority"][field])


def records(field: str = "any") -> str:
    return str(_phrases()["records"][field])


def technique_effect(name: str) -> str:
    """How a persuasion technique works on a reader."""
    return str(_phrases()["technique"].get(name, ""))


def obscure_rating(rating: str) -> str | None:
    """What a label means, if it needs explaining unasked."""
    meaning: str | None = _phrases()["rating"]["obscure"].get(rating.lower())
    return meaning


def rating_meanings(*texts: str) -> dict[str, str]:
    """What the labels that these texts mention mean."""
    tables = _phrases()["rating"]
    said = " ".join(texts).lower().replace("-", " ")
    known = tables["obscure"] | tables["plain"]
    return {rating.capitalize(): text for rating, text in known.items() if rating in said}


def about_publishers(*texts: str) -> list[str]:
    """A sentence on each publisher that these texts mention."""
    said = " ".join(texts).lower()
    return [text for name, text in _phrases()["publisher"].items() if name in said]
