"""Who is speaking in each style, and how their habits differ."""

from dataclasses import dataclass
from typing import Literal

from tools.misinfocorrect.record import Style

Voice = Literal["family", "friend", "public", "note", "moderator"]


@dataclass(frozen=True)
class Habits:
    """A voice's words are in `phrases.toml`; these say how they are put together."""

    neutral: bool = False  # Never warm or casual, and says "the claim" in place of "this".
    official: bool = False  # Says that the checker "reviewed" the claim, in any tone.
    introduces_checker: bool = False  # To a reader who may not know the name.
    greeting_replaces: Literal["opening", "lead_in"] | None = None  # Both would be padding.


HABITS: dict[Voice, Habits] = {
    "family": Habits(introduces_checker=True),
    "friend": Habits(),
    "public": Habits(greeting_replaces="lead_in"),
    "note": Habits(neutral=True, official=True),
    "moderator": Habits(official=True, greeting_replaces="opening"),
}
VOICES: dict[Style, Voice] = {
    "family": "family",
    "friend": "friend",
    "x": "public",
    "bluesky": "public",
    "mastodon": "public",
    "note": "note",
    "moderator": "moderator",
}
