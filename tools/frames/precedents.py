"""The frames of the model-written posts. For a post very like one of them, they beat T5's."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from safetensors import safe_open

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.lazy import lazy
from models.text_network import Floats
from tools.frames.passage import Passage
from tools.misinfocorrect.words import strangers

FILE = WEIGHTS / "frames-precedents.safetensors"
SCALE = 127  # Embeddings are stored as bytes.
CLOSE = 0.62  # Set on the development posts.


@dataclass(frozen=True)
class Precedent:
    gold: str
    intent: str
    feeling: str
    action: str


class Precedents:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    @lazy
    def _known(self) -> tuple[Floats, list[Precedent]]:
        """Each vector is the mean of a post's embedding and its intent's."""
        with safe_open(FILE, "np") as stored:
            vectors = stored.get_tensor("embeddings").astype(np.float32) / SCALE
            return vectors, [Precedent(*row) for row in json.loads(stored.metadata()["rows"])]

    @lazy
    def reactions(self) -> set[tuple[str, str]]:
        """The feelings and actions that are known to go together."""
        return {(each.feeling, each.action) for each in self._known[1]}

    def find(self, texts: Sequence[Passage]) -> list[Precedent | None]:
        """For each text, the closest that brings in no name or figure, if one is close."""
        vectors, rows = self._known
        likeness = self._embedder.embed([text.plain for text in texts]) @ vectors.T
        found = []
        for text, scores in zip(texts, likeness, strict=True):
            close = (rows[place] for place in np.argsort(-scores)[: (scores >= CLOSE).sum()])
            fitting = (each for each in close if not strangers(f"that {each.intent}", [text.post]))
            found.append(next(fitting, None))
        return found
