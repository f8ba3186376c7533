"""Any transformers chat model by name, placed on CUDA, MPS or the processor by accelerate."""

import logging
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from models.chat import MAX_TOKENS, ChatModel, Message, as_text
from models.errors import ModelUnavailable
from models.lazy import lazy

log = logging.getLogger("postcheck.models")


class TransformersChat(ChatModel):
    def __init__(self, name: str) -> None:
        self._name = name
        self._worker = ThreadPoolExecutor(max_workers=1)

    @lazy
    def _loaded(self) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        log.info("Loading the chat model %s…", self._name)
        # Half precision is several times slower than single on most processors.
        dtype = "auto" if torch.accelerator.is_available() else torch.float32
        try:
            tokenizer = AutoTokenizer.from_pretrained(self._name)
            model = AutoModelForCausalLM.from_pretrained(self._name, device_map="auto", dtype=dtype)
        except (OSError, ValueError) as error:
            raise ModelUnavailable(f"Could not load the model {self._name}: {error}") from error
        return tokenizer, model

    def stream(self, messages: Sequence[Message], max_tokens: int = MAX_TOKENS) -> Iterator[str]:
        from transformers import TextIteratorStreamer

        tokenizer, model = self._loaded
        inputs = tokenizer.apply_chat_template(
            as_text(messages, tokenizer.all_special_tokens),
            add_generation_prompt=True,
            return_dict=True,
            return_tensors="pt",
        ).to(model.device)
        pieces = TextIteratorStreamer(tokenizer, skip_prompt=True, skip_special_tokens=True)
        stopped = threading.Event()
        generation = self._worker.submit(
            model.generate,
            **inputs,
            max_new_tokens=max_tokens,
            do_sample=False,
            streamer=pieces,
            stopping_criteria=[lambda *_, **__: stopped.is_set()],
        )
        # A generation that fails never ends its stream by itself.
        generation.add_done_callback(lambda _: pieces.end())
        try:
            yield from filter(None, pieces)
        finally:
            stopped.set()
        if error := generation.exception():
            raise ModelUnavailable(f"The model {self._name} failed: {error}") from error
