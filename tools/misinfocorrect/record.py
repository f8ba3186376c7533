"""What the reply tool is asked for, and what it gives back."""

from typing import Literal

from pydantic import BaseModel

from models.errors import PostcheckError
from tools.verdict.record import Claim

Style = Literal["family", "friend", "x", "bluesky", "mastodon", "note", "moderator"]
Tone = Literal["plain", "warm", "firm", "casual", "formal"]
Size = Literal["short", "medium", "long"]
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


class CannotChange(PostcheckError):
    """The reply stays as it was, for the reason given."""


class ReplyRequest(BaseModel):
    post: str
    claims: list[Claim]
    style: Style = "friend"
    implied: str | None = None  # The post's implied message, from its frames.
    worry: str | None = None  # How its readers may feel.


class Choices(BaseModel):
    """What the user has asked for so far, which the next change must keep."""

    tone: Tone = "plain"
    size: Size = "medium"
    link: bool = True
    source: int = 0  # Which of each claim's fact-checks is cited.
    version: int = 0  # How many other versions have been asked for since the last change.
    added: list[str] = []  # Sentences from the user's own edits.


class Reply(BaseModel):
    text: str  # Ready to send, link included.
    style: Style
    scores: dict[str, float] = {}
    written_by: Literal["policy", "record", "chat_model", "user"] = "record"
    choices: Choices = Choices()
    notice: str | None = None  # For the user, not for sending: what had to be left out.


class Critique(BaseModel):
    """A review of a reply that the user wrote."""

    polite: bool = True
    strengths: list[str] = []  # Plain sentences.
    fixes: list[str] = []  # What must change before it is sent.
    hints: list[str] = []  # What would make it better.
    mended: Reply | None = None  # The user's reply with those fixes and its link, in their voice.

    @property
    def ready(self) -> bool:
        return not self.fixes
