"""The general chat model's interface, and its default runtime: CTranslate2 in int8."""

import atexit
import json
import logging
import platform
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, TypedDict

from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from models.cache import load_converted
from models.lazy import lazy

MAX_TOKENS = 160
log = logging.getLogger("postcheck.models")


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class ChatModel(ABC):
    """Greedy text generation. A failure is a `ModelUnavailable` that names its cause."""

    @abstractmethod
    def stream(self, messages: Sequence[Message], max_tokens: int = MAX_TOKENS) -> Iterator[str]:
        """The answer in pieces. Closing the iterator stops the model."""

    def complete(self, messages: Sequence[Message], max_tokens: int = MAX_TOKENS) -> str:
        return "".join(self.stream(messages, max_tokens)).strip()


def has_accelerator() -> bool:
    """Whether there is a CUDA card or Apple silicon, found without importing torch."""
    import ctranslate2

    apple_silicon = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    return apple_silicon or bool(ctranslate2.get_cuda_device_count())


def as_text(messages: Sequence[Message], control_tokens: Sequence[str]) -> list[Message]:
    """Break up the tokenizer's control tokens, so that no message can open a turn of its own."""
    plain = []
    for message in messages:
        content = message["content"]
        for token in control_tokens:
            content = content.replace(token, f"{token[0]} {token[1:]}")
        plain.append(Message(role=message["role"], content=content))
    return plain


class _Converted:
    """The files that `models.export_chat` writes, loaded."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2

        self.generator = ctranslate2.Generator(str(folder / "model"), compute_type="int8")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        chat = json.loads((folder / "chat.json").read_text(encoding="utf-8"))
        self.end_tokens: list[int] = chat["end_tokens"]
        self.control_tokens = [
            token.content
            for token in self.tokenizer.get_added_tokens_decoder().values()
            if token.special
        ]
        sandbox = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        self.template = sandbox.from_string(chat["template"], globals=chat["named_tokens"])
        atexit.register(self._settle)

    def _settle(self) -> None:
        """A worker that frees its Python callback while Python shuts down aborts the process."""
        deadline = time.monotonic() + 2
        while self.generator.num_active_batches and time.monotonic() < deadline:
            time.sleep(0.01)


class LocalChat(ChatModel):
    def __init__(self, cache: Path, name: str) -> None:
        self._cache = cache
        self._name = name

    @lazy
    def _model(self) -> _Converted:
        log.info("Loading the chat model %s…", self._name)
        return load_converted(self._cache, "models.export_chat", self._name, load=_Converted)

    def stream(self, messages: Sequence[Message], max_tokens: int = MAX_TOKENS) -> Iterator[str]:
        model = self._model
        prompt = model.template.render(
            messages=as_text(messages, model.control_tokens), add_generation_prompt=True
        )
        tokens = model.tokenizer.encode(prompt, add_special_tokens=False).tokens
        decoder = DecodeStream(skip_special_tokens=True)
        for step in model.generator.generate_tokens(
            tokens, max_length=max_tokens, end_token=model.end_tokens
        ):
            if piece := decoder.step(model.tokenizer, step.token_id):
                yield piece
