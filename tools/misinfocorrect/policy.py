"""What the policy reads and how it is steered (sections 5.1.1 to 5.1.3), in training and in use."""

from dataclasses import astuple, dataclass
from typing import Literal

import regex

from models.cache import WEIGHTS
from prompts import render
from tools.misinfocorrect.grounds import CHECKER, RATING, Finding, Grounds, tidy
from tools.misinfocorrect.mood import Mood
from tools.misinfocorrect.record import Size, Tone
from tools.misinfocorrect.voices import Voice

ADAPTER = WEIGHTS / "reply-policy.safetensors"
POST_WORDS, CLAIM_WORDS = 40, 45
# "The story about glass in baby wipes", or "the claim that some baby wipes contain glass".
Naming = Literal["story", "claim"]
MARKS = {CHECKER: "@", RATING: "#"}  # One token each.


@dataclass(frozen=True)
class Manner:
    voice: Voice
    tone: Tone
    size: Size
    naming: Naming
    mood: Mood
    finding: Finding

    @property
    def prefix(self) -> str:
        """Forced on the decoder, so that every manner shares one reading of the post."""
        return " ".join(astuple(self))


def state(grounds: Grounds) -> str:
    text = render(
        "reply_policy",
        post=tidy(grounds.post, POST_WORDS),
        claim=tidy(grounds.claim, CLAIM_WORDS),
        reason=grounds.reason,
    )
    return " ".join(regex.sub(r"[*@#]", "", text).split())


def to_marks(text: str) -> str:
    """A wording as the policy writes it. T5 has no braces."""
    for placeholder, mark in MARKS.items():
        text = text.replace(placeholder, mark)
    return text.replace("{", "* ").replace("}", " *")


def from_marks(text: str) -> str:
    for placeholder, mark in MARKS.items():
        text = text.replace(mark, placeholder)
    return regex.sub(r"\* ?([^*]+?) ?(?:\*|$)", r"{\1}", text)
