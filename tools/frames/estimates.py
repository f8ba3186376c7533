"""The categorical dimensions, the topic and the techniques, from heads on a frozen encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.cache import WEIGHTS
from models.head import Head, softmax
from models.lazy import lazy
from models.text_network import Floats
from models.word_encoder import WordEncoder
from tools.frames import techniques
from tools.frames.passage import Passage, passage_features, pooled, word_features

DIMENSIONS = ("spread", "perceived", "gold")
# On the corpus's own topics, heads that learn from people's labels alone do better.
DOMAINS = ("corpus", "general")
CORPUS_TOPICS = ("covid", "climate")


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
        names = [f"{dimension}-{domain}" for dimension in DIMENSIONS for domain in DOMAINS]
        return {name: Head(head_file(name)) for name in ("topic", "techniques", *names)}

    def estimate(self, texts: Sequence[Passage]) -> list[Estimate]:
        vectors = self._encoder.encode([text.plain_words for text in texts])
        features = passage_features(texts, np.array([pooled(each) for each in vectors]))
        return [self._estimate(row) for row in features]

    def _estimate(self, features: Floats) -> Estimate:
        def label(name: str) -> str:
            head = self._heads[name]
            return head.labels[head.outputs(features).argmax()]

        topic = label("topic")
        domain = "corpus" if topic in CORPUS_TOPICS else "general"
        spread = self._heads[f"spread-{domain}"].outputs(features).clip(1, 5).item()
        return Estimate(
            topic, round(spread, 1), label(f"perceived-{domain}"), label(f"gold-{domain}")
        )

    def spans(self, texts: Sequence[Passage]) -> list[list[techniques.Span]]:
        head = self._heads["techniques"]
        vectors = self._encoder.encode([text.plain_words for text in texts])
        return [
            techniques.spans(text, softmax(head.outputs(word_features(each))), head.labels)
            for text, each in zip(texts, vectors, strict=True)
        ]
