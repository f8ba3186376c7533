"""A trained head that labels short texts by their meaning and their wording."""

from collections.abc import Sequence
from pathlib import Path

from models.embedder import Embedder
from models.head import Head
from models.lazy import lazy
from models.ngrams import with_ngrams
from models.text_network import Floats


class TextClassifier:
    def __init__(self, embedder: Embedder, weights: Path) -> None:
        self._embedder = embedder
        self._weights = weights

    @lazy
    def _head(self) -> Head:
        return Head(self._weights)

    def probabilities(
        self, texts: Sequence[str], embeddings: Floats | None = None
    ) -> list[dict[str, float]]:
        """Each label's probability for each text. Pass `embeddings` if they are at hand."""
        if embeddings is None:
            embeddings = self._embedder.embed(texts)
        return self._head.probabilities(with_ngrams(embeddings, texts))
