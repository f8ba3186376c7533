"""Trains the planner's three linear heads: what was pasted, the action, and its tags.

python -m training.planner.train
"""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from assistant.conversation.message import (
    Split,
    best_split,
    segment_features,
    segments,
    turn_features,
)
from assistant.conversation.plan import INTENT_OF
from assistant.conversation.planner import ACTION_HEAD, PASTED_HEAD, TAG_BAR, TAG_HEAD
from assistant.settings import Settings
from models.embedder import Embedder
from training.examples import is_held_out
from training.head import save_head
from training.planner.examples import Example, likely_situation, read_examples, varied


def regression(strength: float = 30, balanced: bool = False) -> LogisticRegression:
    weights = "balanced" if balanced else None
    return LogisticRegression(C=strength, max_iter=300, class_weight=weights)


def save(file: Path, models: Sequence[LogisticRegression], labels: Sequence[str]) -> None:
    weight = np.vstack([model.coef_ for model in models]).T
    save_head(file, [(weight, np.hstack([model.intercept_ for model in models]))], labels)


def train_splitter(embedder: Embedder, examples: list[Example]) -> list[Split]:
    """Returns each message as split by a head that never saw it, errors included."""
    owners, pasted = [], []
    for place, example in enumerate(examples):
        start, end = len(example.before), len(example.before + example.pasted)
        for segment in segments(example.message):
            owners.append(place)
            pasted.append(min(segment.end, end) - max(segment.start, start) > 2)
    features = csr_matrix(segment_features(embedder, [each.message for each in examples]))
    groups = [examples[place].written for place in owners]
    odds = cross_val_predict(
        regression(10), features, pasted, groups=groups, cv=GroupKFold(), method="decision_function"
    )
    print(f"segments, pasted or not: {np.mean((odds > 0) == pasted):.1%} right, cross-validated")
    save(PASTED_HEAD, [regression(10).fit(features, pasted)], ["pasted"])
    owner = np.array(owners)
    return [
        best_split(example.message, odds[owner == place].tolist())
        for place, example in enumerate(examples)
    ]


def train_actions(features: csr_matrix, examples: list[Example], tested: np.ndarray) -> None:
    actions = np.array([example.action for example in examples])
    kept = np.array([not is_held_out(example.written) for example in examples])
    guesses = regression().fit(features[kept], actions[kept]).predict(features[tested])
    intents = [INTENT_OF[a] == INTENT_OF[b] for a, b in zip(guesses, actions[tested], strict=True)]
    print(
        f"{len(guesses)} held-out turns: action {np.mean(guesses == actions[tested]):.1%} right, "
        f"intent {np.mean(intents):.1%}"
    )
    model = regression().fit(features, actions)
    save(ACTION_HEAD, [model], model.classes_.tolist())


def train_tags(features: csr_matrix, examples: list[Example], tested: np.ndarray) -> None:
    """Each tag is learnt only among the actions that can carry it."""
    tags = sorted({tag for example in examples for tag in example.tags})
    kept = np.array([not is_held_out(example.written) for example in examples])
    models, wrong = [], np.zeros(len(examples), bool)
    for tag in tags:
        has = np.array([tag in example.tags for example in examples])
        carriers = {example.action for example in examples if tag in example.tags}
        rows = np.array([example.action in carriers for example in examples])
        trial = regression(balanced=True).fit(features[rows & kept], has[rows & kept])
        wrong |= rows & ((trial.decision_function(features) > TAG_BAR) != has)
        models.append(regression(balanced=True).fit(features[rows], has[rows]))
    tagged = np.array([bool(example.tags) for example in examples])
    print(f"held-out turns with tags: all tags right in {1 - wrong[tested & tagged].mean():.1%}")
    save(TAG_HEAD, models, tags)


def main() -> None:
    chance = random.Random(0)
    embedder = Embedder(Settings().cache)
    written = read_examples()
    examples = [each for each in varied(written, chance) if segments(each.message)]
    print(f"{len(written)} written turns, {len(examples)} with variants")
    splits = train_splitter(embedder, examples)
    situations = [likely_situation(example, chance) for example in examples]
    features = csr_matrix(turn_features(embedder, splits, situations))
    originals = set(written)
    tested = np.array([each in originals and is_held_out(each.written) for each in examples])
    train_actions(features, examples, tested)
    train_tags(features, examples, tested)


if __name__ == "__main__":
    main()
