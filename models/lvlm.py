"""Any vision-language model that is prompted with text: through transformers, or on a server."""

import base64
import io
import logging
from typing import Any, Protocol

from PIL import Image

from models.chat import ChatModel
from models.errors import ModelUnavailable
from models.lazy import lazy

SMOLVLM = "HuggingFaceTB/SmolVLM-500M-Instruct"
log = logging.getLogger("postcheck.models")


class Lvlm(Protocol):
    def ask(self, photo: Image.Image, prompt: str, max_tokens: int) -> str: ...


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """Load from the disk where that can be done, so that no use but the first asks the hub."""
    from transformers.utils import logging as transformers_logging

    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        try:
            return loader.from_pretrained(name, local_files_only=True, **options)
        except (OSError, ValueError):
            log.info("Downloading %s (first use only)…", name)
            return loader.from_pretrained(name, **options)
    except Exception as error:  # The hub, the disk and each architecture have their own errors.
        reason = str(error).strip().partition("\n")[0]
        raise ModelUnavailable(f"Could not load the vision model {name}: {reason}") from error


class TransformersLvlm:
    def __init__(self, name: str) -> None:
        self._name = name

    @lazy
    def processor(self) -> Any:
        from transformers import AutoProcessor

        return load_pretrained(AutoProcessor, self._name)

    @lazy
    def model(self) -> Any:
        import torch
        from transformers import AutoModelForImageTextToText

        device = torch.accelerator.current_accelerator(check_available=True)
        precision = "auto" if device else torch.float32
        model = load_pretrained(AutoModelForImageTextToText, self._name, dtype=precision)
        return model.to(device or "cpu").eval()

    def turn(self, prompt: str) -> str:
        turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": prompt}]}
        return str(self.processor.apply_chat_template([turn], add_generation_prompt=True))

    def ask(self, photo: Image.Image, prompt: str, max_tokens: int) -> str:
        inputs = self.processor(images=[photo], text=self.turn(prompt), return_tensors="pt")
        inputs = inputs.to(self.model.device, dtype=self.model.dtype)
        tokens = self.model.generate(**inputs, max_new_tokens=max_tokens, do_sample=False)
        written = tokens[0, inputs["input_ids"].shape[1] :]
        return str(self.processor.decode(written, skip_special_tokens=True))


class ServedLvlm:
    def __init__(self, server: ChatModel) -> None:
        self._server = server

    def ask(self, photo: Image.Image, prompt: str, max_tokens: int) -> str:
        file = io.BytesIO()
        photo.save(file, "JPEG", quality=90)
        address = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
        content: Any = [
            {"type": "image_url", "image_url": {"url": address}},
            {"type": "text", "text": prompt},
        ]
        return self._server.complete([{"role": "user", "content": content}], max_tokens)
