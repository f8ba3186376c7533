"""How surprising a text is to a small GPT-2."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from tokenizers import Tokenizer

from models.cache import load_converted
from models.lazy import lazy

DISTILGPT2 = "distilbert/distilgpt2"
START = "<|endoftext|>"
MAX_TOKENS = 256


class _Converted:
    def __init__(self, folder: Path) -> None:
        import ctranslate2

        self.generator = ctranslate2.Generator(str(folder / "model"), compute_type="int8")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))


class Perplexity:
    def __init__(self, cache: Path) -> None:
        self._cache = cache

    @lazy
    def _model(self) -> _Converted:
        return load_converted(self._cache, "models.export_generator", DISTILGPT2, load=_Converted)

    def of(self, texts: Sequence[str]) -> list[float]:
        """Infinite for an empty text."""
        return [math.exp(-fmean(each)) if each else math.inf for each in self.token_scores(texts)]

    def token_scores(self, texts: Sequence[str]) -> list[list[float]]:
        """For each text, the log-probability of each of its tokens."""
        encodings = self._model.tokenizer.encode_batch(list(texts))
        results = self._model.generator.score_batch(
            [[START, *encoding.tokens[:MAX_TOKENS]] for encoding in encodings], max_batch_size=8
        )
        return [each.log_probs for each in results]
