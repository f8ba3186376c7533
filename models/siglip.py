"""SigLIP 2, the multi-modal encoder that stands in for the paper's ImageBind (section 4.1)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from models.cache import load_converted
from models.lazy import lazy
from models.text_network import Floats, open_session

SIGLIP = "google/siglip2-base-patch16-224"
IMAGE_SIZE, TEXT_TOKENS, WIDTH = 224, 64, 768
DEPTHS, GRID = (3, 6, 9, 12), 7


@dataclass(frozen=True)
class Seen:
    embedding: Floats  # Unit length, in the space shared with text.
    patches: Floats  # Depths × grid cells × width.


def square_pixels(photo: Image.Image, side: int = IMAGE_SIZE) -> Floats:
    """A batch of one, as SigLIP's towers take it."""
    square = photo.resize((side, side), Image.Resampling.BILINEAR)
    return np.asarray(square, np.float32).transpose(2, 0, 1)[None] / 127.5 - 1


class _Towers:
    def __init__(self, folder: Path) -> None:
        self.vision = open_session(folder / "vision.onnx")
        self.text = open_session(folder / "text.onnx")
        # Of 256,000 word vectors, only those that are used come into memory.
        self.words = np.load(folder / "words.npy", mmap_mode="r")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(TEXT_TOKENS)
        self.tokenizer.enable_padding(length=TEXT_TOKENS)


class Siglip:
    def __init__(self, cache: Path) -> None:
        self._cache = cache

    @lazy
    def _towers(self) -> _Towers:
        return load_converted(self._cache, "models.export_siglip", SIGLIP, load=_Towers)

    def see(self, photo: Image.Image) -> Seen:
        embedding, patches = self._towers.vision.run(None, {"input": square_pixels(photo)})
        return Seen(embedding[0], patches)

    def read(self, text: str) -> Floats:
        towers = self._towers
        ids = towers.tokenizer.encode(text.lower()).ids  # It was trained on lower case.
        words = towers.words[ids][None].astype(np.float32)
        embedding: Floats = towers.text.run(None, {"input": words})[0][0]
        return embedding
