"""What the reply tool is asked for, and what it gives back."""

from typing import Literal

from pydantic import BaseModel

from tools.verdict.record import Claim

Style = Literal["family", "friend", "x", "bluesky", "mastodon", "note", "moderator"]
Change = Literal[
    "shorter",
    "longer",
    "warmer",
    "firmer",
    "casual",
    "formal",
    "no_link",
    "another_source",
    "another_version",
]


class ReplyRequest(BaseModel):
    post: str
    claims: list[Claim]
    style: Style = "friend"
    implied: str | None = None  # The post's implied message, from its frames.
    worry: str | None = None  # How its readers may feel.


class Reply(BaseModel):
    text: str  # Ready to send, link included.
    style: Style
    scores: dict[str, float] = {}


class Critique(BaseModel):
    """A review of a reply that the user wrote."""

    ready: bool  # Fit to send, with at most a link to add.
    scores: dict[str, float]
    strengths: list[str]  # Plain sentences.
    fixes: list[str]
    mended: Reply | None  # The user's reply with those fixes, in their voice.
