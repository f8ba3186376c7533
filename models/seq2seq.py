"""An encoder-decoder model with one of our adapters, run by CTranslate2 in int8."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from models.cache import load_converted
from models.lazy import lazy

FLAN_T5 = "google/flan-t5-base"
MAX_SOURCE_TOKENS = 256
BATCH = 16
UNLIKELY = 0.02
AT_ONCE = 2  # Calls from different threads that run side by side, sharing the weights.


@dataclass(frozen=True)
class Generated:
    text: str  # Without its prefix.
    log_probability: float  # Mean over its tokens.
    finished: bool  # False when it was cut off at `max_tokens`.


class Vocabulary:
    """Text to tokens and back, the same way in training and at run time."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # A "</s>" in a post is text.
        self._ids = tokenizer.get_vocab()
        self._tokens = {number: token for token, number in self._ids.items()}
        self.end = self._ids["</s>"]
        self._unwritable = {self._ids["<unk>"], self.end}
        self._letters = set("".join(self._ids))

    def ids(self, text: str) -> list[int]:
        """T5 lacks emoji and many accented letters: the first are dropped, the second bared."""
        known = "".join(
            letter if letter in self._letters else unicodedata.normalize("NFKD", letter)[0]
            for letter in text
        )
        ids = self.tokenizer.encode(known, add_special_tokens=False).ids
        return [token for token in ids if token not in self._unwritable]

    def source_ids(self, text: str) -> list[int]:
        return [*self.ids(text)[: MAX_SOURCE_TOKENS - 1], self.end]

    def tokens(self, ids: Sequence[int]) -> list[str]:
        return [self._tokens[token] for token in ids]

    def text(self, tokens: Sequence[str]) -> str:
        ids = [self._ids[token] for token in tokens if token in self._ids]
        return " ".join(self.tokenizer.decode(ids).split())


class _Converted:
    def __init__(self, folder: Path) -> None:
        import ctranslate2

        self.translator = ctranslate2.Translator(
            str(folder / "model"), compute_type="int8", inter_threads=AT_ONCE
        )
        self.vocabulary = Vocabulary(Tokenizer.from_file(str(folder / "tokenizer.json")))


class Seq2Seq:
    """A prefix, where one is given for each source, is forced on the start of its output."""

    def __init__(self, cache: Path, adapter: Path | None, name: str = FLAN_T5) -> None:
        self._cache = cache
        self._adapter = [adapter] if adapter else []
        self._name = name

    @lazy
    def _model(self) -> _Converted:
        return load_converted(
            self._cache, "models.export_generator", self._name, *self._adapter, load=_Converted
        )

    def sample(
        self,
        sources: Sequence[str],
        prefixes: Sequence[str] | None = None,
        count: int = 1,
        temperature: float = 0.7,
        top_k: int = 20,
        max_tokens: int = 96,
    ) -> list[list[Generated]]:
        """`count` random outputs for each source, for training. A `top_k` of 1 is greedy."""
        return self._generate(
            sources,
            prefixes,
            max_tokens,
            beam_size=1,
            num_hypotheses=count,
            sampling_temperature=temperature,
            sampling_topk=top_k,
        )

    def alternatives(
        self, source: str, prefix: str, count: int, last_word: str, max_tokens: int = 128
    ) -> list[Generated]:
        """Up to `count` outputs: the likeliest first words, each continued greedily.

        CTranslate2 cannot seed one call's sampling; these vary too, and are the same every time.
        An output also ends at `last_word`. Its score includes the whole of its first token's.
        """
        words = self._model.vocabulary
        return self._generate(
            [source],
            [prefix],
            max_tokens,
            beam_size=1,
            num_hypotheses=count,
            end_token=["</s>", *words.tokens(words.ids(last_word)[-1:])],
            return_alternatives=True,
            min_alternative_expansion_prob=UNLIKELY,
        )[0]

    def search(
        self,
        sources: Sequence[str],
        prefixes: Sequence[str] | None = None,
        count: int = 1,
        beams: int = 3,
        max_tokens: int = 96,
    ) -> list[list[Generated]]:
        """The `count` likeliest outputs for each source, best first, by beam search."""
        return self._generate(
            sources, prefixes, max_tokens, beam_size=max(beams, count), num_hypotheses=count
        )

    def chances(self, sources: Sequence[str], answer: str) -> list[float]:
        """For each source, how likely its output is to be exactly `answer`."""
        words = self._model.vocabulary
        results = self._model.translator.score_batch(
            [words.tokens(words.source_ids(source)) for source in sources],
            [words.tokens(words.ids(answer))] * len(sources),
        )
        return [math.exp(sum(result.log_probs)) for result in results]

    def _generate(
        self,
        sources: Sequence[str],
        prefixes: Sequence[str] | None,
        max_tokens: int,
        **options: Any,
    ) -> list[list[Generated]]:
        if not sources:
            return []
        words = self._model.vocabulary
        forced = [words.tokens(words.ids(prefix)) for prefix in prefixes or [""] * len(sources)]
        results = self._model.translator.translate_batch(
            [words.tokens(words.source_ids(source)) for source in sources],
            target_prefix=forced if prefixes else None,
            max_batch_size=BATCH,
            max_decoding_length=max_tokens,
            disable_unk=True,
            return_scores=True,
            return_end_token=True,
            **options,
        )
        return [
            [
                Generated(words.text(tokens[len(prefix) :]), score, len(tokens) < max_tokens)
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
            ]
            for prefix, result in zip(forced, results, strict=True)
        ]
