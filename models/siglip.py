"""SigLIP, the multi-modal encoder that stands in for the paper's ImageBind (section 4.1)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from models.cache import load_converted
from models.lazy import lazy
from models.text_network import Floats, open_session

SIGLIP = "google/siglip-base-patch16-224"
IMAGE_SIZE, TEXT_TOKENS, WIDTH = 224, 64, 768
DEPTHS, GRID = (3, 6, 9, 12), 7


@dataclass(frozen=True)
class Seen:
    embedding: Floats  # Unit length, in the space shared with text.
    patches: Floats  # Depths × grid cells × width.


class _Towers:
    def __init__(self, folder: Path) -> None:
        from transformers import AutoTokenizer

        self.vision = open_session(folder / "vision.onnx")
        self.text = open_session(folder / "text.onnx")
        self.tokenizer = AutoTokenizer.from_pretrained(folder)


class Siglip:
    def __init__(self, cache: Path) -> None:
        self._cache = cache

    @lazy
    def _towers(self) -> _Towers:
        return load_converted(self._cache, "models.export_siglip", SIGLIP, load=_Towers)

    def see(self, photo: Image.Image) -> Seen:
        square = photo.resize((IMAGE_SIZE, IMAGE_SIZE), Image.Resampling.BICUBIC)
        pixels = np.asarray(square, np.float32).transpose(2, 0, 1)[None] / 127.5 - 1
        embedding, patches = self._towers.vision.run(None, {"input": pixels})
        return Seen(embedding[0], patches)

    def read(self, text: str) -> Floats:
        ids = self._towers.tokenizer(
            [text], padding="max_length", truncation=True, max_length=TEXT_TOKENS
        )["input_ids"]
        embedding: Floats = self._towers.text.run(None, {"input": np.array(ids, np.int64)})[0][0]
        return embedding
