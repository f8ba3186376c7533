"""The feeling behind a post, which decides what kind words suit it."""

from typing import Literal, cast

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.text_classifier import TextClassifier
from tools.misinfocorrect.grounds import Grounds

Mood = Literal["plain", "scare", "remedy", "anger", "offer", "fun", "sad"]
MOOD_HEAD = WEIGHTS / "reply-mood.safetensors"
SURE = 0.75  # Kind words for the wrong mood are worse than plain ones.
MAY_BE_A_REMEDY = 0.3  # Advice to see a doctor is better given in vain than missed.
FRAMES_SHARE = 0.2


def reading(grounds: Grounds) -> str:
    return f"{grounds.post} {grounds.claim}"


def frames_reading(implied: str | None, worry: str | None) -> str:
    return ": ".join(filter(None, (worry, implied)))


class Moods:
    def __init__(self, embedder: Embedder) -> None:
        self._classifier = TextClassifier(embedder, MOOD_HEAD)

    def of(self, grounds: Grounds, implied: str | None = None, worry: str | None = None) -> Mood:
        """`plain` when in doubt, since its words suit any post."""
        if grounds.finding == "scam":  # A threat calls for the same advice as a prize.
            return "offer"
        texts = list(filter(None, (reading(grounds), frames_reading(implied, worry))))
        read = self._classifier.probabilities(texts)
        post, frames = read[0], read[-1]
        odds = {mood: post[mood] + FRAMES_SHARE * (frames[mood] - post[mood]) for mood in post}
        mood = max(odds, key=odds.__getitem__)
        return cast(Mood, mood) if odds[mood] >= SURE else "plain"

    def is_remedy(self, text: str) -> bool:
        return self._classifier.probabilities([text])[0]["remedy"] >= MAY_BE_A_REMEDY
