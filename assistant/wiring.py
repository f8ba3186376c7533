"""Builds each part of the product from the settings, when it is first needed."""

from assistant.settings import Settings
from models.embedder import MINILM, Embedder
from models.lazy import lazy


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @lazy
    def embedder(self) -> Embedder:
        """The embedder that the trained heads read."""
        return Embedder(self.settings.cache)

    @lazy
    def library_embedder(self) -> Embedder:
        name = self.settings.embedder
        return self.embedder if name == MINILM else Embedder(self.settings.cache, name)
