"""Cuts a message at its sentences, colons and quote marks, and describes it for the planner."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise

import numpy as np

from models.embedder import Embedder
from models.ngrams import with_ngrams
from models.text_network import Floats

LINK = re.compile(r"(?:https?://|www\.)[^\s<>\"”]*[^\s<>\"”.,;:!?)]", re.IGNORECASE)
QUOTED = re.compile(r"[\"“]([^\"“”]+)[\"”]|(?<!\w)['‘](\S.{10,}?\S)['’](?!\w)", re.DOTALL)
BOUNDARY = re.compile(r"(?<=[.!?:…])(?<!\b\d\.)\s+|\n\s*|\s<?[-–—]+\s")
EDGE_SEGMENTS = 4  # The user's own words stand at the start or the end, never deep inside.
EDGE_WORDS = 24


@dataclass(frozen=True)
class Segment:
    start: int
    end: int
    quoted: bool


@dataclass(frozen=True)
class Situation:
    """The conversation's state, as the planner sees it."""

    has_case: bool = False
    picture_attached: bool = False
    case_has_picture: bool = False
    drafting: bool = False  # The last turn was about a reply.


@dataclass(frozen=True)
class Split:
    """A message whose pasted part runs from `start` to `end`."""

    message: str
    start: int
    end: int

    @property
    def material(self) -> str:
        text = self.message[self.start : self.end].strip()
        quoted = QUOTED.fullmatch(text)
        return unquote(quoted) if quoted else text

    @property
    def instruction(self) -> str:
        return f"{self.message[: self.start].strip()} {self.message[self.end :].strip()}".strip()


def unquote(match: re.Match[str]) -> str:
    return (match[1] or match[2]).strip()


def segments(message: str) -> list[Segment]:
    quotes = [match.span() for match in QUOTED.finditer(message)]
    cuts = {0, len(message), *(edge for span in quotes for edge in span)}
    for match in BOUNDARY.finditer(message):
        if not any(start < match.start() < end for start, end in quotes):
            cuts.add(match.end())
    found = [
        Segment(start, end, (start, end) in quotes)
        for start, end in pairwise(sorted(cuts))
        if any(character.isalnum() for character in message[start:end])
    ]
    if len(found) > 2 * EDGE_SEGMENTS + 1:
        middle = Segment(found[EDGE_SEGMENTS].start, found[-EDGE_SEGMENTS - 1].end, False)
        found[EDGE_SEGMENTS:-EDGE_SEGMENTS] = [middle]
    return found


def segment_features(embedder: Embedder, messages: Sequence[str]) -> Floats:
    """A row for each segment of each message."""
    texts, shapes = [], []
    for message in messages:
        found = segments(message)
        for place, segment in enumerate(found):
            text = message[segment.start : segment.end].strip()
            before = message[: segment.start].rstrip()
            texts.append(abridged(text))
            shapes.append(
                [
                    segment.quoted,
                    any(other.quoted for other in found) and not segment.quoted,
                    text.endswith(":"),
                    before.endswith(":"),
                    any(message[o.start : o.end].rstrip().endswith(":") for o in found[:place]),
                    place == 0,
                    place == len(found) - 1,
                    text[:1].isupper() and message[:1].islower(),
                    text[:1].isdigit(),
                    _length(text),
                    _length(message),
                ]
            )
    return np.hstack(
        [with_ngrams(embedder.embed(texts), texts), 0.5 * np.array(shapes, np.float32)]
    )


def best_split(message: str, odds: Sequence[float]) -> Split:
    """The run of segments most likely to be pasted, given each one's log-odds of being so."""
    found = segments(message)
    # In `check this: "…"`, whatever comes before the request is the user's too.
    introduced = (
        place
        for place, segment in enumerate(found)
        if place and segment.quoted and odds[place - 1] < 0 < odds[place]
        if message[: segment.start].rstrip().endswith(":")
    )
    runs = [
        (first, last)
        for first in range(next(introduced, 0), len(found))
        for last in range(first, len(found))
    ]
    first, last = max(runs, key=lambda run: sum(odds[run[0] : run[1] + 1]))
    if sum(odds[first : last + 1]) <= 0:
        return Split(message, 0, 0)
    only_a_quote = first == last and found[last].quoted
    end = len(message) if last == len(found) - 1 and not only_a_quote else found[last].end
    return Split(message, found[first].start if first else 0, end)


def state_features(message: str, situation: Situation) -> list[float]:
    """What the action head reads beside the message's embedding."""
    return [*astuple(situation), "\n" in message, _length(message)]


def tag_features(embedders: Sequence[Embedder], splits: Sequence[Split]) -> Floats:
    """The whole message as each embedder reads it, and the words that are the user's own."""
    messages = [abridged(split.message) for split in splits]
    meaning = np.hstack([embedder.embed(messages) for embedder in embedders])
    own = [split.instruction or split.message for split in splits]
    return with_ngrams(np.float32(0.5) * meaning, [abridged(text) for text in own])


def abridged(text: str) -> str:
    """The text as the planner's models read it: its start and its end, links as one word."""
    words = LINK.sub("url", text).replace("’", "'").split()
    if len(words) > 2 * EDGE_WORDS:
        words[EDGE_WORDS:-EDGE_WORDS] = []
    return " ".join(words)


def _length(text: str) -> float:
    return float(np.log1p(min(len(text.split()), 80))) / 2
