"""The topic and the categorical dimensions, from heads on frozen encoders."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from models.cache import WEIGHTS
from models.head import Head
from models.lazy import lazy
from models.text_network import Floats
from tools.frames.reading import Reading, passage_features

DIMENSIONS = ("spread", "perceived", "gold")
# Each of the corpus's own topics has heads that learn from people's labels alone.
CORPUS_TOPICS = ("covid", "climate")
GENERAL = "general"


@dataclass(frozen=True)
class Estimate:
    topic: str
    spread: float
    perceived_label: str
    predicted_label: str


def head_file(name: str, folder: Path = WEIGHTS) -> Path:
    return folder / f"frames-{name}.safetensors"


class Estimator:
    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._folder = folder

    @lazy
    def _heads(self) -> dict[str, Head]:
        names = [f"{each}-{domain}" for each in DIMENSIONS for domain in (*CORPUS_TOPICS, GENERAL)]
        return {name: Head(head_file(name, self._folder)) for name in ("topic", *names)}

    def estimate(self, readings: Sequence[Reading]) -> list[Estimate]:
        return [self._estimate(row) for row in passage_features(readings)]

    def _estimate(self, features: Floats) -> Estimate:
        def label(name: str) -> str:
            head = self._heads[name]
            return head.labels[head.outputs(features).argmax()]

        topic = label("topic")
        domain = topic if topic in CORPUS_TOPICS else GENERAL
        spread = self._heads[f"spread-{domain}"].outputs(features).clip(1, 5).item()
        return Estimate(
            topic, round(spread, 1), label(f"perceived-{domain}"), label(f"gold-{domain}")
        )
