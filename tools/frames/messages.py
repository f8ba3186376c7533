"""The general messages that a post may carry, such as "people's money is not safe".

They are a fixed list that names nobody, so a wrong one misreads a post but cannot slander.
"""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from models.embedder import Embedder
from models.head import Head, softmax
from models.lazy import lazy
from models.text_classifier import TextClassifier
from tools.frames.estimates import head_file
from tools.frames.reading import Reading

BEST = 5
SECOND_OPINION = 0.6  # Its weight beside 1 for the reading of the post itself.


@dataclass(frozen=True)
class Message:
    probability: float
    intent: str
    feeling: str
    action: str


@cache
def wordings() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class Messages:
    def __init__(self, embedder: Embedder) -> None:
        self._of_points = TextClassifier(embedder, head_file("points"))

    @lazy
    def _of_posts(self) -> Head:
        return Head(head_file("messages"))

    def likeliest(self, reading: Reading, points: Sequence[str]) -> list[Message]:
        """A few, best first. `points` are T5's summaries of the post, a second opinion on it."""
        first = softmax(self._of_posts.outputs(reading.whole))
        rows = self._of_points.probabilities(points)
        second = np.mean([[row[key] for key in self._of_posts.labels] for row in rows], axis=0)
        joint = first * second**SECOND_OPINION
        shares = Counter(dict(zip(self._of_posts.labels, joint / joint.sum(), strict=True)))
        return [Message(share, *wordings()[key]) for key, share in shares.most_common(BEST)]
