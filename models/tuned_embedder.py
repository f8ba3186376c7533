"""MiniLM with one of our adapters, for heads that need more than a sentence's topic."""

from pathlib import Path

from models.cache import load_converted
from models.embedder import Embedder
from models.lazy import lazy
from models.text_network import TextNetwork


class TunedEmbedder(Embedder):
    def __init__(self, cache: Path, adapter: Path) -> None:
        super().__init__(cache)
        self._adapter = adapter

    @lazy
    def _network(self) -> TextNetwork:
        converter = "models.export_tuned_embedder"
        return load_converted(self._cache, converter, self.name, self._adapter, load=TextNetwork)
