"""Builds each part of the product from the settings, when it is first needed."""

from typing import TYPE_CHECKING

from assistant.settings import Settings
from models.chat import ChatModel, LocalChat, has_accelerator
from models.embedder import MINILM, Embedder
from models.lazy import lazy
from tools.verdict.assessor import Assessor
from tools.verdict.judge import Judge

if TYPE_CHECKING:
    from retrieval.library import Library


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

    @lazy
    def chat_model(self) -> ChatModel:
        settings = self.settings
        if settings.chat_server:
            from models.chat_server import ServedChat

            key = settings.chat_key.get_secret_value() if settings.chat_key else None
            return ServedChat(settings.chat_server, settings.chat_model, key, settings.chat_timeout)
        runtime = settings.chat_runtime
        if runtime == "transformers" or (runtime == "auto" and has_accelerator()):
            from models.chat_transformers import TransformersChat

            return TransformersChat(settings.chat_model)
        return LocalChat(settings.cache, settings.chat_model)

    @lazy
    def library(self) -> "Library":
        from retrieval.library import Library

        settings = self.settings
        return Library(settings.home, self.library_embedder, settings.cache, settings.mirror)

    @lazy
    def judge(self) -> Judge:
        return Judge(self.settings.cache)

    @lazy
    def verdicts(self) -> Assessor:
        return Assessor(self.library, self.embedder, self.judge)
