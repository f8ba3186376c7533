"""Marks the clauses that carry a persuasion technique or a fallacy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from models.head import Head
from models.lazy import lazy
from models.ngrams import with_ngrams
from models.text_network import Floats
from tools.frames.estimates import head_file
from tools.frames.passage import Passage
from tools.frames.reading import MEANING, Reading
from tools.frames.record import Technique

NONE = "none"
# What a reader is told. Each describes the wording, which an honest post may use too.
NAMES = {
    "anecdote": "a story as proof",
    "bandwagon": "“everyone agrees”",
    "cherry_picking": "a figure without context",
    "conspiracy": "hint of a plot",
    "exaggeration": "sweeping wording",
    "false_authority": "appeal to authority",
    "false_cause": "assumed cause",
    "false_choice": "either-or choice",
    "fear": "appeal to fear",
    "loaded_language": "loaded language",
    "name_calling": "name-calling",
    "nature_appeal": "appeal to nature",
    "share_plea": "plea to share",
    "too_good": "a tempting promise",
    "urgency": "urgency",
    "us_vs_them": "us against them",
}
SURE = 0.45  # Set on the development examples, to mark little that is not there.
POSSIBLE = 0.2
MOST = 4


@dataclass(frozen=True)
class Span:
    label: str
    start: int
    end: int
    probability: float


def clause_features(reading: Reading) -> Floats:
    """A row for each clause: its words in their context, the passage's meaning, and its wording."""
    clauses, words = reading.clauses, reading.text.plain_words
    context = np.tile(reading.whole[MEANING] / 2, (len(clauses), 1))
    worded = [" ".join(words[clause.start : clause.stop]) for clause in reading.text.clauses]
    return with_ngrams(np.hstack([clauses, context]), worded)


def spans(text: Passage, probabilities: list[dict[str, float]], sure: float = SURE) -> list[Span]:
    """`probabilities` has those of each label for each clause."""
    return [
        Span(label, text.words[clause[0]].start, text.words[clause[-1]].end, probability)
        for clause, labels in zip(text.clauses, probabilities, strict=True)
        for label, probability in labels.items()
        if label != NONE and probability >= sure
    ]


class Marker:
    @lazy
    def _head(self) -> Head:
        return Head(head_file("techniques"))

    def mark(self, post: str, parts: Sequence[Reading], sure: float = SURE) -> list[Technique]:
        found = (
            span
            for part in parts
            for span in spans(part.text, self._head.probabilities(clause_features(part)), sure)
        )
        return surest(post, found)


def surest(post: str, found: Iterable[Span]) -> list[Technique]:
    """The best span of each of a few techniques, in the post's order."""
    best = {span.label: span for span in sorted(found, key=lambda span: span.probability)}
    kept = sorted(best.values(), key=lambda span: -span.probability)[:MOST]
    return [
        Technique(name=NAMES[span.label], words=post[span.start : span.end].strip(' .,;:!"“”'))
        for span in sorted(kept, key=lambda span: span.start)
    ]
