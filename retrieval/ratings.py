"""Turns a publisher's own rating into one of five meanings, by the table in ratings.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path

from retrieval.record import Rating

OPENING = re.compile(r"^(this is|that is|that s|it is|it s|claim|rating|rated|verdict) ")
CLAUSE_END = re.compile(r"[.:;!]\s|\s[-–—]\s")
QUALIFIERS = {"but", "however", "although", "though", "except", "only", "if", "not", "no"}


@cache
def _meanings() -> dict[str, Rating]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {wording: Rating(meaning) for meaning, wordings in table.items() for wording in wordings}


def _look_up(wording: str) -> Rating | None:
    plain = " ".join(re.findall(r"[^\W_]+", wording.lower()))
    return _meanings().get(plain) or _meanings().get(OPENING.sub("", plain))


def understand(rating: str) -> Rating | None:
    """The meaning of a rating, or of a sentence that opens with one. None if there is any doubt."""
    if "?" in rating:
        return None
    if whole := _look_up(rating):
        return whole
    opening, *rest = CLAUSE_END.split(rating)
    meaning = _look_up(opening)
    opposed = {Rating.TRUE: set(Rating) - {Rating.TRUE}, Rating.FALSE: {Rating.TRUE}}
    if meaning and any(_look_up(clause) in opposed.get(meaning, ()) for clause in rest):
        return None
    if meaning is Rating.TRUE and QUALIFIERS & set(re.findall(r"\w+", " ".join(rest).lower())):
        return None
    return meaning


def normalise(rating: str) -> Rating:
    return understand(rating) or Rating.UNRATED


def as_printed(rating: str) -> str:
    """Scrapers keep a rating as it stands in a URL; this is how the publisher prints it."""
    renamed = {"pants-fire": "Pants on Fire", "barely-true": "Mostly False"}
    if re.fullmatch(r"[a-z-]+", rating):
        return renamed.get(rating) or rating.replace("-", " ").title()
    return rating
