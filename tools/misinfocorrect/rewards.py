"""The paper's five rewards (section 5.1.4) and their weighted sum (equation 1).

The sixth, faithfulness, is the gate's answer, which costs more and is asked for separately.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.head import Head
from models.lazy import lazy
from models.ngrams import with_ngrams
from models.perplexity import Perplexity
from models.text_network import Floats

Scores = dict[str, float]
CLASSIFIERS = ("politeness", "refutation", "evidence")
HEADS = {name: WEIGHTS / f"reply-{name}.safetensors" for name in CLASSIFIERS}
# Fluency is near 0.02 for good prose, hence its larger weight.
REWARD_WEIGHTS = {
    "politeness": 1.0,
    "refutation": 1.0,
    "evidence": 1.0,
    "fluency": 10.0,
    "coherence": 0.5,
    "faithfulness": 2.0,
}
LONG_REPLY_WORDS = 40


def total(scores: Scores, weights: Mapping[str, float] = REWARD_WEIGHTS) -> float:
    return sum(weight * scores.get(name, 0.0) for name, weight in weights.items())


def features(posts: Floats, replies: Floats, texts: Sequence[str]) -> Floats:
    """The reply's meaning, wording and length, then its likeness to the post."""
    size = np.array([[min(1, len(text.split()) / LONG_REPLY_WORDS)] for text in texts])
    product = posts * replies
    parts = [with_ngrams(replies, texts), size, product.sum(axis=1, keepdims=True), 4 * product]
    return np.hstack(parts, dtype=np.float32)


class Rewards:
    def __init__(self, embedder: Embedder, perplexity: Perplexity) -> None:
        self._embedder = embedder
        self._perplexity = perplexity

    @lazy
    def _heads(self) -> dict[str, Head]:
        return {name: Head(file) for name, file in HEADS.items()}

    def score(self, post: str, replies: Sequence[str]) -> list[Scores]:
        """Replies are scored without their links."""
        if not replies:
            return []
        embeddings = self._embedder.embed([post, *replies])
        rows = features(embeddings[:1], embeddings[1:], replies)
        columns = {
            name: [each["yes"] for each in head.probabilities(rows)]
            for name, head in self._heads.items()
        }
        columns["fluency"] = [1 / each for each in self._perplexity.of(replies)]
        columns["coherence"] = (embeddings[1:] @ embeddings[0]).tolist()
        return [
            {name: round(column[row], 4) for name, column in columns.items()}
            for row in range(len(replies))
        ]
