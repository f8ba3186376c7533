"""The frames of the model-written posts. For a post very like one of them, they beat T5's."""

import json
from collections.abc import Sequence

import numpy as np
from safetensors import safe_open

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.lazy import lazy
from models.text_network import Floats
from tools.frames.implications import CONTROLS, DENIED, Gist
from tools.misinfocorrect.words import strangers
from tools.verdict.judge import Judge

FILE = WEIGHTS / "frames-precedents.safetensors"
SCALE = 127  # Embeddings are stored as bytes.
CLOSE = 0.55  # Set on the development examples.


class Precedents:
    def __init__(self, embedder: Embedder, judge: Judge) -> None:
        self._embedder = embedder
        self._judge = judge

    @lazy
    def _known(self) -> tuple[Floats, list[list[str]]]:
        """Embeddings, and for each its post, its gold label and a phrase of each dimension."""
        with safe_open(FILE, "np") as stored:
            vectors = stored.get_tensor("embeddings").astype(np.float32) / SCALE
            return vectors, json.loads(stored.metadata()["rows"])

    def find(
        self, gists: Sequence[Gist], labels: Sequence[str]
    ) -> list[dict[str, list[str]] | None]:
        """A hoax and its correction are close, so a precedent must also take the same side."""
        vectors, rows = self._known
        likeness = self._embedder.embed([gist.text.plain for gist in gists]) @ vectors.T
        found: list[dict[str, list[str]] | None] = []
        for gist, label, scores in zip(gists, labels, likeness, strict=True):
            post, gold, *phrases = rows[scores.argmax()]
            fits = (
                scores.max() >= CLOSE
                and gold == label
                and not gist.rebuts
                and not strangers(f"that {' '.join(phrases)}", [gist.text.post])
                and self._judge.judge([(gist.text.plain, post)])[0].denies < DENIED
            )
            found.append({d: [p] for d, p in zip(CONTROLS, phrases, strict=True)} if fits else None)
        return found
