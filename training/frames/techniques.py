"""Trains the technique marker: python -m training.frames.techniques"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

import numpy as np

from models.head import Head
from tools.frames.estimates import head_file
from tools.frames.techniques import NAMES, NONE, SURE, Span, clause_features, spans
from training.frames import corpus
from training.frames.corpus import Example
from training.frames.features import column_scales, readings
from training.frames.softmax import fit_softmax

# The sets in which every technique is marked, and SemEval, whose memes are far from our posts.
TRUST = {"points": 1.0, "takeaways": 1.0, "phrases": 1.0, "alike": 3.0, "semeval": 0.2}
EPOCHS = 10


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    clean_marked: float  # The share of texts with no technique that were given one.


def labelled_spans(example: Example) -> list[Span]:
    """Longest first, so that a short span inside a long one keeps its own label."""
    longest_first = sorted(example.techniques, key=lambda technique: -len(technique[1]))
    return [
        Span(name, start, start + len(words), 1)
        for name, words in longest_first
        if (start := example.text.find(words)) >= 0
    ]


def word_labels(example: Example) -> list[str]:
    labels = [NONE] * len(example.passage.words)
    for span in labelled_spans(example):
        for place, word in enumerate(example.passage.words):
            if word.start < span.end and span.start < word.end:
                labels[place] = span.label
    return labels


def clause_labels(example: Example) -> list[str]:
    labels = word_labels(example)
    marked = ([labels[p] for p in each if labels[p] != NONE] for each in example.passage.clauses)
    return [mode(each or [NONE]) for each in marked]


def score(examples: Sequence[Example], found: Sequence[list[Span]]) -> Score:
    """A span is right when it overlaps a labelled span of the same technique."""

    def agreeing(these: list[Span], those: list[Span]) -> list[bool]:
        return [
            any(a.label == b.label and a.start < b.end and b.start < a.end for b in those)
            for a in these
        ]

    pairs = list(zip(map(labelled_spans, examples), found, strict=True))
    return Score(
        float(np.mean([hit for wanted, got in pairs for hit in agreeing(got, wanted)])),
        float(np.mean([hit for wanted, got in pairs for hit in agreeing(wanted, got)])),
        float(np.mean([bool(got) for wanted, got in pairs if not wanted])),
    )


def train() -> None:
    posts = [post for post in corpus.all_written() if post.source in TRUST]
    development = [post for post in posts if corpus.is_development(post)]
    others = [*corpus.technique_phrases(), *corpus.look_alikes(), *corpus.persuasion_memes()]
    training = corpus.distinct([*posts, *others], development)
    read, labels, file = readings(training), [NONE, *NAMES], head_file("techniques")
    features = np.vstack([clause_features(each) for each in read])
    wanted = [
        TRUST[example.source] * np.equal(labels, name)
        for example in training
        for name in clause_labels(example)
    ]
    scales = column_scales(read, features.shape[1])
    fit_softmax(file, features, scales, np.array(wanted, np.float32), labels, EPOCHS)
    head = Head(file)
    likely = [(e.text, head.probabilities(clause_features(e))) for e in readings(development)]
    for sure in sorted({0.3, 0.6, SURE}):
        found = [spans(text, each, sure) for text, each in likely]
        print(f"threshold {sure}, {len(found)} posts: {score(development, found)}")


if __name__ == "__main__":
    train()
