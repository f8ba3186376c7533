"""Trains the technique marker: python -m training.frames.techniques"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from assistant.settings import Settings
from models.word_encoder import WordEncoder
from tools.frames.estimates import head_file
from tools.frames.passage import word_features
from tools.frames.techniques import NONE, SURE, Span, spans
from training.frames import corpus
from training.frames.corpus import Example
from training.head import save_head

EPOCHS = 8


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
    posts = corpus.written()
    development = [post for post in posts if corpus.is_development(post)]
    training = corpus.distinct([*posts, *corpus.persuasion_memes()], development)
    encoder = WordEncoder(Settings().cache)
    vectors = encoder.encode([each.passage.plain_words for each in [*training, *development]])
    features = [word_features(each) for each in vectors]
    network = MLPClassifier(
        (192,), alpha=0.03, learning_rate_init=1e-3, max_iter=EPOCHS, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        labels = [label for example in training for label in word_labels(example)]
        network.fit(np.vstack(features[: len(training)]), labels)
    names = network.classes_.tolist()
    layers = list(zip(network.coefs_, network.intercepts_, strict=True))
    save_head(head_file("techniques"), layers, names)
    probabilities = [network.predict_proba(each) for each in features[len(training) :]]
    for sure in sorted({0.5, 0.6, 0.7, 0.8, 0.9, SURE}):
        found = [
            spans(example.passage, each, names, sure)
            for example, each in zip(development, probabilities, strict=True)
        ]
        print(f"threshold {sure}, {len(development)} posts: {score(development, found)}")


if __name__ == "__main__":
    train()
