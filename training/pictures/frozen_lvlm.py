"""The original SmolVLM in transformers, through which gradients reach the learned prompts."""

from typing import Any

import torch
from PIL import Image
from torch import Tensor
from transformers import AutoModelForImageTextToText

from models.lvlm import SMOLVLM, load_pretrained
from models.siglip import square_pixels
from models.smolvlm import VIEW_SIZE
from models.text_network import Floats


class FrozenLvlm:
    def __init__(self, precision: torch.dtype = torch.float32) -> None:
        model = load_pretrained(AutoModelForImageTextToText, SMOLVLM, dtype=precision)
        self._model = model.eval().requires_grad_(False)

    def view(self, photo: Image.Image) -> Floats:
        inner, pixels = self._model.model, torch.from_numpy(square_pixels(photo, VIEW_SIZE))
        patches = inner.vision_model(pixel_values=pixels.to(inner.dtype)).last_hidden_state
        return inner.connector(patches)[0].float().numpy()

    def read(self, tokens: Tensor, past: Any = None, last: int = 1) -> tuple[Tensor, Any]:
        """For a batch of embeddings: the logits at the last places, and what has been read."""
        decoder = self._model.model.text_model
        output = decoder(inputs_embeds=tokens.to(decoder.dtype), cache=past, use_cache=True)
        return self._model.lm_head(output.last_hidden_state[:, -last:]).float(), output.cache
