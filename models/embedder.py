"""Sentence embeddings from any sentence-transformers model."""

from collections.abc import Sequence
from pathlib import Path

from models.cache import load_converted
from models.lazy import lazy
from models.text_network import Floats, TextNetwork

# The trained heads read this model's embeddings, whichever model indexes the library.
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


class Embedder:
    def __init__(self, cache: Path, name: str = MINILM) -> None:
        self.name = name
        self._cache = cache

    @lazy
    def _network(self) -> TextNetwork:
        return load_converted(
            self._cache, "models.export_text", self.name, "embedder", "float32", load=TextNetwork
        )

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit-length row for each text."""
        return self._network.run(texts)
