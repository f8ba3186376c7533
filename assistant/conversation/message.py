"""Cuts a message into the words that the planner reads, and finds the pasted run among them."""

import re
import zlib
from dataclasses import dataclass
from typing import get_args

import numpy as np

from assistant.conversation.events import Intent
from models.text_network import Floats

LINK = re.compile(r"(?:https?://|www\.)[^\s<>\"”]*[^\s<>\"”.,;:!?)]", re.IGNORECASE)
QUOTED = re.compile(r"[\"“]([^\"“”]+)[\"”]|(?<!\w)['‘](\S.{10,1000}?\S)['’](?!\w)", re.DOTALL)
WORD = re.compile(rf"{LINK.pattern}|\w+(?:['’.,-]\w+)*|\n\s*|([^\w\s])\1*", re.IGNORECASE)
PLAIN_MARKS = str.maketrans("“”‘’", "\"\"''")
EDGE_WORDS = 40  # The user's own words stand at the start or the end, never deep inside.
WORD_CHARACTERS = 20
MOST_ODDS = 4
GAP_BUCKETS = 16384


@dataclass(frozen=True)
class Word:
    """A word, a link, a line break or a mark, and where it stands in the message."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Situation:
    """The conversation's state, as the planner sees it."""

    has_case: bool = False
    picture_attached: bool = False
    case_has_picture: bool = False
    last_intent: Intent = "other"


@dataclass(frozen=True)
class Split:
    """A message whose pasted part runs from `start` to `end`."""

    message: str
    start: int
    end: int

    @property
    def material(self) -> str:
        text = self.message[self.start : self.end].strip().strip(":,→ ")
        quoted = QUOTED.fullmatch(text.rstrip(".?"))
        return unquote(quoted) if quoted else text

    @property
    def instruction(self) -> str:
        return f"{self.message[: self.start].strip()} {self.message[self.end :].strip()}".strip()

    def to_closing_quote(self) -> "Split":
        """A run that opens with the message's only quotation ends with it."""
        quotes = [match.span() for match in QUOTED.finditer(self.message)]
        is_opened = len(quotes) == 1 and quotes[0][0] == self.start < self.end
        return Split(self.message, *quotes[0]) if is_opened else self


def unquote(match: re.Match[str]) -> str:
    return (match[1] or match[2]).strip()


def read_words(message: str) -> list[Word]:
    """The start and the end of the message, with each link as "url" and each line break as "¶"."""
    matches = list(WORD.finditer(message))
    if len(matches) > 2 * EDGE_WORDS:
        matches[EDGE_WORDS:-EDGE_WORDS] = []
    return [Word(_plain(match[0]), *match.span()) for match in matches]


def abridged(message: str) -> str:
    return " ".join(word.text for word in read_words(message))


def gap_features(message: str, action: str) -> list[list[int]]:
    """Hashed clues to whether a paste starts or ends at each gap, the two ends included."""
    words = read_words(message)
    texts = ["^", "^", *(word.text.lower() for word in words), "$", "$"]
    quotes = [match.span() for match in QUOTED.finditer(message)]
    rows = []
    for place in range(len(words) + 1):
        before2, before, after, after2 = texts[place : place + 4]
        start = words[place].start if place < len(words) else -1
        end = words[place - 1].end if place else -1
        shape = (
            any(first == start for first, _ in quotes),
            any(last == end for _, last in quotes),
            any(first < start < last for first, last in quotes),
            before[-1].isalnum(),
            after[0].isalnum(),
        )
        earlier_marks = (":" in texts[: place + 1], min(place, 3), bool(quotes))
        clues = [("before", before), ("after", after), shape, earlier_marks]
        clues += [(action, *clue) for clue in clues]
        clues += [(before2, before, ""), ("", after, after2), (before, "", after)]
        clues += [(shape, message[start : start + 1].isupper(), earlier_marks)]
        rows.append([zlib.crc32(repr(clue).encode()) % GAP_BUCKETS for clue in clues])
    return rows


def best_split(message: str, pasted: Floats, gaps: Floats, bonus: float = 0) -> Split:
    """The likeliest pasted run, or none if its log-odds and `bonus` come to less than nothing.

    `pasted` has the log-odds of each word, and `gaps` those of a start and an end at each gap.
    """
    words = read_words(message)
    totals = np.concatenate([[0], np.clip(pasted, -MOST_ODDS, MOST_ODDS).cumsum()])
    gains = (gaps[:, 0] - totals)[:, None] + (gaps[:, 1] + totals)
    gains[np.tril_indices_from(gains)] = -np.inf
    first, end = divmod(int(gains.argmax()), len(gains))
    if gains[first, end] + bonus <= 0:
        return Split(message, 0, 0)
    # What lies between the two edges of a long message was not read, and is never dropped.
    start = words[first].start if first != EDGE_WORDS else words[first - 1].end
    return Split(message, start, words[end].start if end < len(words) else len(message))


def state_features(message: str, situation: Situation) -> list[float]:
    """What the planner reads beside the message's words."""
    return [
        situation.has_case,
        situation.picture_attached,
        situation.case_has_picture,
        *(situation.last_intent == intent for intent in get_args(Intent)),
        float(np.log1p(min(len(message.split()), 80))) / 2,
    ]


def _plain(word: str) -> str:
    if LINK.match(word):
        return "url"
    if word.isspace():
        return "¶"
    return word.translate(PLAIN_MARKS)[: WORD_CHARACTERS if word[0].isalnum() else 2]
