"""Marks the clauses that carry a persuasion technique or a fallacy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from models.head import Head
from models.lazy import lazy
from models.ngrams import with_ngrams
from models.text_network import Floats
from models.word_encoder import WordEncoder
from tools.frames.estimates import head_file
from tools.frames.passage import Passage, passages, pooled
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
SURE = 0.55  # Set on the development examples, to mark little that is not there.
MOST = 4


@dataclass(frozen=True)
class Span:
    label: str
    start: int
    end: int
    probability: float


def clause_features(encoder: WordEncoder, texts: Sequence[Passage]) -> list[Floats]:
    """A row for each clause. It is also encoded alone, so that wording outweighs the topic."""
    clauses = [[text.plain_words[c.start : c.stop] for c in text.clauses] for text in texts]
    alone = iter(encoder.encode([words for each in clauses if len(each) > 1 for words in each]))
    features = []
    encoded = encoder.encode([text.plain_words for text in texts])
    for text, worded, vectors in zip(texts, clauses, encoded, strict=True):
        meaning = slice(vectors.shape[1] // 2, None)
        apart = islice(alone, len(worded)) if len(worded) > 1 else [vectors]
        rows = [
            np.hstack([pooled(own), pooled(vectors[c])[meaning] / 2, pooled(vectors)[meaning] / 2])
            for c, own in zip(text.clauses, apart, strict=True)
        ]
        features.append(with_ngrams(np.array(rows), [" ".join(words) for words in worded]))
    return features


def spans(text: Passage, probabilities: list[dict[str, float]], sure: float = SURE) -> list[Span]:
    """`probabilities` has those of each label for each clause."""
    return [
        Span(label, text.words[clause[0]].start, text.words[clause[-1]].end, probability)
        for clause, labels in zip(text.clauses, probabilities, strict=True)
        for label, probability in labels.items()
        if label != NONE and probability >= sure
    ]


class Marker:
    def __init__(self, encoder: WordEncoder) -> None:
        self._encoder = encoder

    @lazy
    def _head(self) -> Head:
        return Head(head_file("techniques"))

    def mark(self, post: str) -> list[Technique]:
        parts = passages(post)
        found = [
            span
            for part, features in zip(parts, clause_features(self._encoder, parts), strict=True)
            for span in spans(part, self._head.probabilities(features))
        ]
        return surest(post, found)


def surest(post: str, found: Iterable[Span]) -> list[Technique]:
    """The best span of each of a few techniques, in the post's order."""
    best = {span.label: span for span in sorted(found, key=lambda span: span.probability)}
    kept = sorted(best.values(), key=lambda span: -span.probability)[:MOST]
    return [
        Technique(name=NAMES[span.label], words=post[span.start : span.end].strip(' .,;:!"“”'))
        for span in sorted(kept, key=lambda span: span.start)
    ]
