"""A fact-check, as the library stores it and as a search returns it."""

import datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict


class Rating(StrEnum):
    """What a publisher's own rating means for a verdict."""

    FALSE = "false"
    MIXED = "mixed"
    TRUE = "true"
    SCAM = "scam"
    UNRATED = "unrated"  # Also unproven, legend, and any rating that is not understood.


class FactCheck(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    claim: str
    url: str
    publisher: str
    rating: str  # The publisher's own words; empty for related reading.
    normalised: Rating
    claimant: str | None = None
    date: datetime.date | None = None
    title: str | None = None
    reason: str | None = None
    reason_by: str | None = None  # A publisher, or "Postcheck" for a model-written summary.
    claim_is_summary: bool = False  # The wording is Postcheck's, so it is never quoted as theirs.
    paraphrase: str | None = None  # The starter set's wording, once the publisher's is loaded.
    origin: Literal["starter", "archive", "feed", "import", "user", "online"] = "archive"


class Hit(BaseModel):
    check: FactCheck
    similarity: float  # Cosine between the query and the claim.
    score: float  # Meaning and keywords together; hits are ranked by it.
