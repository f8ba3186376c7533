"""What the policy reads and how it is steered (sections 5.1.1 to 5.1.3), in training and in use."""

from dataclasses import dataclass
from typing import Literal

from models.cache import WEIGHTS
from prompts import render
from tools.misinfocorrect.grounds import Grounds, tidy
from tools.misinfocorrect.record import Size, Style, Tone

ADAPTER = WEIGHTS / "reply-policy.safetensors"
POST_WORDS, CLAIM_WORDS, FRAME_WORDS = 45, 40, 10
Voice = Literal["family", "friend", "public", "note", "moderator"]
# Whether the checker goes unnamed, is named for its rating, or is named as the reason's author.
Credit = Literal["none", "rated", "said"]
VOICES: dict[Style, Voice] = {
    "family": "family",
    "friend": "friend",
    "x": "public",
    "bluesky": "public",
    "mastodon": "public",
    "note": "note",
    "moderator": "moderator",
}


@dataclass(frozen=True)
class Manner:
    voice: Voice
    tone: Tone
    size: Size
    credit: Credit

    @property
    def prefix(self) -> str:
        """Forced on the decoder, so that every manner shares one reading of the post."""
        return f"{self.voice} {self.tone} {self.size} {self.credit}:"


def state(grounds: Grounds, implied: str | None, worry: str | None) -> str:
    needs_claim = not grounds.reason or grounds.finding == "true"
    return render(
        "reply_policy",
        post=tidy(grounds.post, POST_WORDS),
        implied=tidy(implied or "", FRAME_WORDS),
        worry=tidy(worry or "", FRAME_WORDS),
        claim=tidy(grounds.claim, CLAIM_WORDS) if needs_claim else None,
        finding=grounds.finding,
        reason=grounds.reason,
    ).replace("\n", " ")
