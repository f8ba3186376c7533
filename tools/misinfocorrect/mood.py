"""The feeling behind a post, which decides what kind words suit it."""

from typing import Literal, cast

import numpy as np

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.head import Head, softmax
from models.lazy import lazy
from models.ngrams import with_ngrams
from tools.misinfocorrect.grounds import Grounds

Mood = Literal["plain", "scare", "remedy", "anger", "offer", "fun", "sad"]
MOOD_HEAD = WEIGHTS / "reply-mood.safetensors"
SURE = 0.55
SURE_OF_FUN = 0.85  # A light word under a grave post is the worst slip.
FRAMES_SHARE = 0.2


def reading(grounds: Grounds) -> str:
    return f"{grounds.post} {grounds.claim}"


def frames_reading(implied: str | None, worry: str | None) -> str:
    return ": ".join(filter(None, (worry, implied)))


class Moods:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    @lazy
    def _head(self) -> Head:
        return Head(MOOD_HEAD)

    def of(self, grounds: Grounds, implied: str | None = None, worry: str | None = None) -> Mood:
        """`plain` when in doubt, since its words suit any post."""
        if grounds.finding == "scam":  # A threat calls for the same advice as a prize.
            return "offer"
        texts = list(filter(None, (reading(grounds), frames_reading(implied, worry))))
        rows = softmax(self._head.outputs(with_ngrams(self._embedder.embed(texts), texts)))
        odds = np.average(rows, axis=0, weights=(1 - FRAMES_SHARE, FRAMES_SHARE)[: len(texts)])
        mood = cast(Mood, self._head.labels[odds.argmax()])
        return mood if odds.max() >= (SURE_OF_FUN if mood == "fun" else SURE) else "plain"
