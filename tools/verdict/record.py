"""What the verdict tool says about a post."""

import datetime
from typing import Literal

from pydantic import BaseModel

Verdict = Literal["false", "misleading", "unverified", "supported", "no_claim"]
Relation = Literal["asserts", "denies", "related"]
HarmKind = Literal["emergency", "first_aid", "dangerous", "treatment", "money"]


class Source(BaseModel):
    """A fact-check as cited for one claim."""

    id: str
    url: str
    publisher: str
    rating: str
    normalised: Literal["false", "mixed", "true", "scam", "unrated"]
    date: datetime.date | None
    claim: str
    claimant: str | None
    reason: str | None
    relation: Relation
    reason_by: str | None = None
    claim_is_summary: bool = False
    origin: str = "archive"


class Claim(BaseModel):
    text: str
    verdict: Verdict
    confidence: float  # That the match is right; for `unverified`, that no source matches.
    sources: list[Source]  # Matches first, best first; then look-alikes.
    note: str | None = None  # Disagreement between checks, or the age of an old one.

    @property
    def matches(self) -> list[Source]:
        return [source for source in self.sources if source.relation != "related"]


class Assessment(BaseModel):
    verdict: Verdict
    claims: list[Claim] = []
    searched: list[str] = []
    harm: str | None = None
    harm_kind: HarmKind | None = None
    notice: str | None = None  # Why nothing was checked: too vague, a bare link, another language.
