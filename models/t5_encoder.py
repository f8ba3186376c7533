"""A vector for each word from the middle of T5's encoder, which keeps tone, stance and grammar."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from models.cache import load_converted
from models.lazy import lazy
from models.seq2seq import FLAN_T5, MAX_SOURCE_TOKENS, Vocabulary
from models.text_network import Floats

LAYERS = 6
BATCH = 16


class _Converted:
    def __init__(self, folder: Path) -> None:
        import ctranslate2

        self.encoder = ctranslate2.Encoder(str(folder / "model"), compute_type="int8")
        self.vocabulary = Vocabulary(Tokenizer.from_file(str(folder / "tokenizer.json")))


class T5Encoder:
    def __init__(self, cache: Path) -> None:
        self._cache = cache

    @lazy
    def _model(self) -> _Converted:
        return load_converted(
            self._cache, "models.export_t5_encoder", FLAN_T5, str(LAYERS), load=_Converted
        )

    def encode(self, texts: Sequence[Sequence[str]]) -> list[Floats]:
        """For each list of words, a row per word: the mean of its tokens, or zeros with none."""
        vocabulary = self._model.vocabulary
        tokens = [
            [(place, token) for place, word in enumerate(words) for token in vocabulary.ids(word)]
            for words in texts
        ]
        tokens = [each[:MAX_SOURCE_TOKENS] for each in tokens]
        by_length = sorted(range(len(texts)), key=lambda number: len(tokens[number]))
        vectors = {}
        for start in range(0, len(texts), BATCH):
            batch = by_length[start : start + BATCH]
            ids = [[*(token for _, token in tokens[number]), vocabulary.end] for number in batch]
            encoded = np.array(self._model.encoder.forward_batch(ids).last_hidden_state)
            for number, states in zip(batch, encoded, strict=True):
                owners = [place for place, _ in tokens[number]]
                belongs = (np.arange(len(texts[number]))[:, None] == owners).astype(np.float32)
                vectors[number] = belongs @ states[: len(owners)] / belongs.sum(1)[:, None].clip(1)
        return [vectors[number] for number in range(len(texts))]
