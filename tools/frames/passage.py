"""A stretch of a post, cut into the words and clauses that the frame models read."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from tools.verdict.sentences import plain

PASSAGE_WORDS = 60
_JOINING = frozenset(["and", "but", "so", "or", "because", "while", "unless", "before"])
_FEWEST_JOINED = 3
_LONGEST_CLAUSE = 20
_LONGEST_WORD = 40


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
