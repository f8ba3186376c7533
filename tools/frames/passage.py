"""A stretch of a post as the frame models read it, and the features that the heads take."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from models.ngrams import with_ngrams
from models.text_network import Floats
from tools.verdict.sentences import plain

PASSAGE_WORDS = 60
_JOINING = frozenset(["and", "but", "so", "or", "because", "while", "unless", "before"])
_FEWEST_JOINED = 3
_LONGEST_CLAUSE = 20
_LONGEST_WORD = 40
_LETTER_BUCKETS = 16_384


@dataclass(frozen=True)
class Word:
    plain: str
    start: int
    end: int


@dataclass(frozen=True)
class Passage:
    post: str
    words: Sequence[Word]

    @property
    def plain_words(self) -> list[str]:
        return [word.plain for word in self.words]

    @property
    def plain(self) -> str:
        return " ".join(self.plain_words)

    @property
    def written_words(self) -> list[str]:
        return [self.post[word.start : word.end] for word in self.words]

    @property
    def clauses(self) -> list[range]:
        """Runs of words, cut at punctuation, line breaks and the joints of long phrases."""
        starts = [0]
        for place, (before, word) in enumerate(pairwise(self.words), 1):
            length = place - starts[-1]
            room = min(length, len(self.words) - place - 1) >= _FEWEST_JOINED
            stopped = before.plain[-1] in ".!?:;," or self.post[before.end : word.start].strip(" ")
            if stopped or (word.plain in _JOINING and room) or length == _LONGEST_CLAUSE:
                starts.append(place)
        return [range(*ends) for ends in pairwise([*starts, len(self.words)])]

    @property
    def spoken(self) -> str:
        """The plain text with the capitals of names kept, but not those of shouting."""
        written = self.written_words
        shouted = sum(map(str.isupper, written)) > len(written) / 2
        return " ".join(
            word
            if word.lower() == bare and not (word.isupper() and (shouted or len(word) > 4))
            else bare
            for word, bare in zip(written, self.plain_words, strict=True)
        )


def passages(post: str) -> list[Passage]:
    """The post's words, without links and emoji, in runs of even length."""
    found = (Word(plain(match[0]), *match.span()) for match in regex.finditer(r"\S+", post))
    words = [word for word in found if 0 < len(word.plain) <= _LONGEST_WORD]
    count = -(-len(words) // PASSAGE_WORDS)
    return [
        Passage(post, words[len(words) * part // count : len(words) * (part + 1) // count])
        for part in range(count)
    ]


def pooled(vectors: Floats) -> Floats:
    """The mean word, with each of the encoder's two layers at unit length."""
    layers = vectors.mean(axis=0).reshape(2, -1)
    unit: Floats = layers / np.linalg.norm(layers, axis=1, keepdims=True).clip(1e-6)
    return unit.ravel()


def passage_features(texts: Sequence[Passage], means: Floats) -> Floats:
    """Meaning, wording and typography. `means` has the `pooled` vector of each passage."""
    shapes = np.array([_typography(text) for text in texts], np.float32)
    letters = np.array([_letter_runs(text) for text in texts])
    return with_ngrams(np.hstack([means, 0.3 * shapes, letters]), [text.plain for text in texts])


def _typography(text: Passage) -> list[float]:
    words = text.written_words
    written = " ".join(words)
    return [
        sum(word.istitle() for word in words) / len(words),
        sum(word.isupper() for word in words) / len(words),
        np.log(len(words)) / 2,
        written.endswith("."),
        *(any(mark in written for mark in marks) for marks in ("!", "?", ":", ",", '"“', "'‘’")),
    ]


def _letter_runs(text: Passage) -> Floats:
    """Hashed runs of three to five characters, with their case and punctuation."""
    written = f" {' '.join(text.written_words)} ".encode(errors="replace")
    runs = (written[at : at + size] for size in (3, 4, 5) for at in range(len(written) - size + 1))
    present = np.zeros(_LETTER_BUCKETS, np.float32)
    present[[zlib.crc32(run) % _LETTER_BUCKETS for run in runs]] = 1
    present /= np.linalg.norm(present)
    return present
