"""The classifiers' model-written examples: freely worded replies, and short ones of each kind."""

from functools import cache
from pathlib import Path

import regex
from pydantic import BaseModel

from assistant.settings import Settings
from tools.misinfocorrect.grounds import Finding, Grounds
from tools.misinfocorrect.record import Tone
from tools.misinfocorrect.voices import Voice
from training.examples import is_held_out, read_jsonl

FOLDER = Path(__file__).parent
HELD_OUT_ONE_IN = 12
CHECKERS = ("Snopes", "PolitiFact", "Full Fact", "Health Feedback", "AFP")
_NEGATION = regex.compile(r" not\b| never\b|(?<=\b(?:is|was|are|has|had|have)) no\b")
_VERB = regex.compile(r"\b(?:is|was|are|were|can|will|has been)\b")


class Written(BaseModel):
    voice: Voice
    tone: Tone
    uses_reason: bool
    text: str


class Case(BaseModel):
    url: str
    claim: str | None  # None where the wording is the publisher's; the library has it.
    finding: Finding
    reason: str
    post: str
    implied: str
    worry: str
    replies: list[Written]

    @property
    def held_out(self) -> bool:
        return is_held_out(self.url, HELD_OUT_ONE_IN)

    def grounds(self, with_reason: bool) -> Grounds:
        reason = self.reason if with_reason else None
        return example_grounds(self.post, self.claim or self.post, self.finding, reason, self.url)

    def texts(self, with_reason: bool) -> list[str]:
        return [reply.text for reply in self.replies if reply.uses_reason == with_reason]


def example_grounds(
    post: str, claim: str, finding: Finding, reason: str | None, url: str
) -> Grounds:
    rating = {"scam": "a scam", "weak": "mostly false"}.get(finding, finding)
    return Grounds(post, claim, finding, reason, CHECKERS[len(post) % len(CHECKERS)], rating, url)


def cases() -> list[Case]:
    return [Case(**row) for row in read_jsonl(FOLDER / "replies.jsonl")]


@cache
def of_kind(*kinds: str) -> list[str]:
    return [row["text"] for row in read_jsonl(FOLDER / "reply-kinds.jsonl") if row["kind"] in kinds]


def checkpoint(name: str) -> Path:
    """Where the policy of one stage or ablation is kept."""
    folder = Settings().cache / "training" / "replies"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{name}.safetensors"


def flipped(sentence: str) -> str:
    """With its first negation taken out, or one put in; unchanged if neither is easy."""
    if _NEGATION.search(sentence):
        return _NEGATION.sub("", sentence, 1)
    return _VERB.sub(r"\g<0> not", sentence, 1)
