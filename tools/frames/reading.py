"""What two frozen encoders make of a passage, and the features that the heads take from it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from models.ngrams import with_ngrams
from models.t5_encoder import T5Encoder
from models.text_network import Floats
from models.word_encoder import WordEncoder
from tools.frames.passage import Passage

# The parts of a vector: MiniLM's middle and last layers, then T5's middle.
GRAMMAR, MEANING, TONE = slice(0, 384), slice(384, 768), slice(768, 1536)
_LETTER_BUCKETS = 16_384


@dataclass(frozen=True)
class Reading:
    text: Passage
    means: Floats  # The mean word of each clause.

    @property
    def clauses(self) -> Floats:
        return _evened(self.means)

    @property
    def whole(self) -> Floats:
        lengths = np.array([len(clause) for clause in self.text.clauses], np.float32)
        return _evened(lengths @ self.means / lengths.sum())


def _evened(vectors: Floats) -> Floats:
    """With each of MiniLM's layers at unit length."""
    evened = vectors.copy()
    for layer in (GRAMMAR, MEANING):
        evened[..., layer] /= np.linalg.norm(vectors[..., layer], axis=-1, keepdims=True).clip(1e-6)
    return evened


class Reader:
    def __init__(self, cache: Path) -> None:
        self._minilm = WordEncoder(cache)
        self._t5 = T5Encoder(cache)

    def read(self, texts: Sequence[Passage]) -> list[Reading]:
        encoded = zip(
            self._minilm.encode([text.plain_words for text in texts]),
            self._t5.encode([text.written_words for text in texts]),
            strict=True,
        )
        return [
            Reading(text, np.array([words[clause].mean(axis=0) for clause in text.clauses]))
            for text, words in zip(texts, map(np.hstack, encoded), strict=True)
        ]


def passage_features(readings: Sequence[Reading]) -> Floats:
    """Meaning, typography and wording."""
    rows = [
        np.hstack([each.whole, 0.3 * _typography(each.text), _letter_runs(each.text)])
        for each in readings
    ]
    return with_ngrams(np.array(rows), [each.text.plain for each in readings])


def _typography(text: Passage) -> Floats:
    words = text.written_words
    written = " ".join(words)
    marks = ("!", "?", ":", ",", '"“', "'‘’")
    signs = [
        sum(word.istitle() for word in words) / len(words),
        sum(word.isupper() for word in words) / len(words),
        np.log(len(words)) / 2,
        written.endswith("."),
        *(any(mark in written for mark in alike) for alike in marks),
    ]
    return np.array(signs, np.float32)


def _letter_runs(text: Passage) -> Floats:
    """Hashed runs of three to five characters, with their case and punctuation."""
    written = f" {' '.join(text.written_words)} ".encode(errors="replace")
    runs = (written[at : at + size] for size in (3, 4, 5) for at in range(len(written) - size + 1))
    present = np.zeros(_LETTER_BUCKETS, np.float32)
    present[[zlib.crc32(run) % _LETTER_BUCKETS for run in runs]] = 1
    present /= np.linalg.norm(present)
    return present
