"""SmolVLM in int8, fed with embeddings so that learned prompts can stand among its tokens."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from models.cache import load_converted
from models.head import softmax
from models.lazy import lazy
from models.lvlm import SMOLVLM
from models.siglip import square_pixels
from models.text_network import Floats, open_session

VIEW_SIZE = 512  # One tile of 64 tokens, where the default is up to 17 tiles.
MOST_TOKENS = 1024
COULD_STOP = 0.03  # The chance of a full stop.


@dataclass(frozen=True)
class Past:
    """What the decoder has read. It never changes, so one turn can be continued in several ways."""

    logits: Floats  # Of the next token.
    attention: list[Floats]


class _Converted:
    def __init__(self, folder: Path) -> None:
        self.vision = open_session(folder / "vision.onnx")
        self.decoder = open_session(folder / "decoder.onnx")
        self.words = np.load(folder / "words.npy", mmap_mode="r")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))


class SmolVlm:
    def __init__(self, cache: Path) -> None:
        self._cache = cache

    @lazy
    def _model(self) -> _Converted:
        return load_converted(self._cache, "models.export_smolvlm", SMOLVLM, load=_Converted)

    def ids(self, text: str) -> list[int]:
        return list(self._model.tokenizer.encode(text, add_special_tokens=False).ids)

    def embed(self, ids: list[int]) -> Floats:
        return np.asarray(self._model.words[ids], np.float32)

    def view(self, photo: Image.Image) -> Floats:
        pixels = square_pixels(photo, VIEW_SIZE)
        return np.asarray(self._model.vision.run(None, {"pixels": pixels})[0])

    def question(self, view: Floats, text: str) -> Floats:
        """A user's turn, up to where the learned prompts go."""
        opening = self.embed(self.ids("<|im_start|>User:<fake_token_around_image><global-img>"))
        return np.vstack([opening, view, self.embed(self.ids(f"<fake_token_around_image>{text}"))])

    def answer(self, text: str) -> Floats:
        """What follows the learned prompts."""
        return self.embed(self.ids(f"<end_of_utterance>\nAssistant:{text}"))

    def read(self, tokens: Floats, past: Past | None = None) -> Past:
        slots = self._model.decoder.get_inputs()[2:]
        _, heads, _, width = slots[0].shape
        nothing = [np.zeros((1, heads, 0, width), np.float32)] * len(slots)
        attention = past.attention if past else nothing
        last = np.array([attention[0].shape[2] + len(tokens) - 1], np.int32)
        inputs = {slot.name: part for slot, part in zip(slots, attention, strict=True)}
        logits, *present = self._model.decoder.run(
            None, {"tokens": tokens[None], "last": last, **inputs}
        )
        return Past(logits[0], present)

    def endings(self, tokens: Floats, past: Past | None, most: int) -> list[str]:
        """Goes on greedily to the end of a sentence, and gives each point where it could stop."""
        written: list[int] = []
        endings, stops = [], self.ids(".<end_of_utterance>")
        for _ in range(most):
            past = self.read(tokens, past)
            token = int(past.logits.argmax())
            if written and (token in stops or softmax(past.logits)[stops].sum() > COULD_STOP):
                endings.append(self._model.tokenizer.decode(written))
            if token in stops or "." in self._model.tokenizer.decode([token]):
                break
            written.append(token)
            tokens = self.embed([token])
        return endings
