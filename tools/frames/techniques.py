"""Marks the words that carry a persuasion technique or a fallacy."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from models.text_network import Floats
from tools.frames.passage import Passage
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
EDGE = 0.3  # A span runs on while its words are this likely to belong to it.
SURE = 0.7  # Its likeliest word must reach this. Both are set on the development examples.
MOST = 4


@dataclass(frozen=True)
class Span:
    label: str
    start: int
    end: int
    probability: float


def spans(
    text: Passage, probabilities: Floats, labels: list[str], sure: float = SURE
) -> list[Span]:
    """`probabilities` has a row for each word and a column for each label."""
    marked = probabilities.copy()
    marked[:, labels.index(NONE)] = 0
    runs: list[list[int]] = []
    for inside, places in groupby(range(len(marked)), lambda place: marked[place].sum() >= EDGE):
        if inside:
            runs += _by_sentence(text, places)
    found = []
    for run in runs:
        label = int(marked[run].sum(axis=0).argmax())
        peak = float(marked[run, label].max())
        if peak >= sure:
            start, end = text.words[run[0]].start, text.words[_rounded_off(text, run[-1])].end
            found.append(Span(labels[label], start, end, peak))
    return found


def _by_sentence(text: Passage, places: Iterable[int]) -> list[list[int]]:
    runs: list[list[int]] = [[]]
    for place in places:
        runs[-1].append(place)
        if _ends_sentence(text, place):
            runs.append([])
    return [run for run in runs if run]


def _ends_sentence(text: Passage, place: int) -> bool:
    return place == len(text.words) - 1 or text.words[place].plain[-1] in ".!?:"


def _rounded_off(text: Passage, last: int) -> int:
    """A quotation that stops a word or two short of its sentence's end reads as broken."""
    return next((place for place in range(last, last + 3) if _ends_sentence(text, place)), last)


def surest(post: str, found: Iterable[Span]) -> list[Technique]:
    """The best span of each of a few techniques, in the post's order."""
    best = {span.label: span for span in sorted(found, key=lambda span: span.probability)}
    kept = sorted(best.values(), key=lambda span: -span.probability)[:MOST]
    return [
        Technique(name=NAMES[span.label], words=post[span.start : span.end].strip(' .,;:!"“”'))
        for span in sorted(kept, key=lambda span: span.start)
    ]
