"""A copied post often shows its date, and its fact-check was usually published within weeks."""

import datetime
import math

import regex

from retrieval.record import Hit
from retrieval.tidy import parse_date

WEIGHT = 0.16  # Fitted on the CheckThat! training tweets.
FADES_IN_DAYS = 30
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = regex.compile(
    rf"\b(?:(?:{_MONTH} {_DAY}|{_DAY} {_MONTH}),? \d{{4}}|\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}})\b",
    regex.IGNORECASE,
)


def date_in(post: str) -> datetime.date | None:
    """The last whole date in the text, which is where platforms put a post's own."""
    written = _DATE.findall(post)
    return parse_date(written[-1]) if written else None


def favouring_date(hits: list[Hit], posted: datetime.date | None) -> list[Hit]:
    """Reranked, best first. A date only orders the hits: it never makes one a match."""

    def rescored(hit: Hit) -> Hit:
        if not (posted and hit.check.date):
            return hit
        nearness = math.exp(-abs((hit.check.date - posted).days) / FADES_IN_DAYS)
        return hit.model_copy(update={"score": hit.score + WEIGHT * nearness})

    return sorted(map(rescored, hits), key=lambda hit: -hit.score)
