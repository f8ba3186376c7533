"""A vector for each word in its context, from a sentence embedder's layers."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from tokenizers import Tokenizer

from models.cache import load_converted
from models.embedder import MINILM
from models.lazy import lazy
from models.text_network import Floats, open_session

MAX_TOKENS = 256
BATCH = 32
Precision = Literal["float32", "int8"]


class _Converted:
    def __init__(self, folder: Path) -> None:
        self.session = open_session(folder / "model.onnx")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)


class WordEncoder:
    def __init__(
        self,
        cache: Path,
        name: str = MINILM,
        precision: Precision = "float32",
        adapter: Path | None = None,
    ) -> None:
        self._cache = cache
        self._name = name
        self._options: list[str | Path] = [precision, adapter] if adapter else [precision]

    @lazy
    def _model(self) -> _Converted:
        return load_converted(
            self._cache, "models.export_words", self._name, *self._options, load=_Converted
        )

    def encode(self, texts: Sequence[Sequence[str]]) -> list[Floats]:
        """For each list of words, a row per word: the mean of its tokens, or zeros with none."""
        encodings = self._model.tokenizer.encode_batch(list(texts), is_pretokenized=True)
        by_length = defaultdict(list)  # Texts of one length need no padding.
        for number, encoding in enumerate(encodings):
            by_length[len(encoding.ids)].append(number)
        vectors = {}
        for numbers in by_length.values():
            for start in range(0, len(numbers), BATCH):
                batch = numbers[start : start + BATCH]
                ids = np.array([encodings[number].ids for number in batch], np.int64)
                states = self._model.session.run(None, {"ids": ids})[0]
                for number, tokens in zip(batch, states, strict=True):
                    owners = np.array(encodings[number].word_ids, float)
                    belongs = (np.arange(len(texts[number]))[:, None] == owners).astype(np.float32)
                    vectors[number] = belongs @ tokens / belongs.sum(1, keepdims=True).clip(1)
        return [vectors[number] for number in range(len(texts))]
