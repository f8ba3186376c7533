"""The categorical dimensions, the topic and the techniques, from heads on a frozen encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.cache import WEIGHTS
from models.head import Head, softmax
from models.lazy import lazy
from models.word_encoder import WordEncoder
from tools.frames import techniques
from tools.frames.passage import Passage, passage_features, pooled, word_features


@dataclass(frozen=True)
class Estimate:
    topic: str
    spread: float
    perceived_label: str
    predicted_label: str


def head_file(name: str) -> Path:
    return WEIGHTS / f"frames-{name}.safetensors"


class Estimator:
    def __init__(self, cache: Path) -> None:
        self._encoder = WordEncoder(cache)

    @lazy
    def _heads(self) -> dict[str, Head]:
        names = ("topic", "spread", "perceived", "gold", "techniques")
        return {name: Head(head_file(name)) for name in names}

    def estimate(self, texts: Sequence[Passage]) -> list[Estimate]:
        vectors = self._encoder.encode([text.plain_words for text in texts])
        features = passage_features(texts, np.array([pooled(each) for each in vectors]))
        spreads = self._heads["spread"].outputs(features)[:, 0].clip(1, 5).tolist()
        topics, perceived, gold = (
            [head.labels[best] for best in head.outputs(features).argmax(axis=1)]
            for head in (self._heads[name] for name in ("topic", "perceived", "gold"))
        )
        rounded = [round(spread, 1) for spread in spreads]
        return [Estimate(*row) for row in zip(topics, rounded, perceived, gold, strict=True)]

    def spans(self, texts: Sequence[Passage]) -> list[list[techniques.Span]]:
        head = self._heads["techniques"]
        vectors = self._encoder.encode([text.plain_words for text in texts])
        return [
            techniques.spans(text, softmax(head.outputs(word_features(each))), head.labels)
            for text, each in zip(texts, vectors, strict=True)
        ]
