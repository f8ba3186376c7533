"""Trains the planner: the adapter with its heads, then the heads that read the wording.

python -m training.planner.train [--epochs 3] [--minutes 70] [--only tune|heads|report] [--float32]
"""

import argparse
import json
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from assistant.conversation.message import GAP_BUCKETS, Situation, abridged, gap_features
from assistant.conversation.plan import INTENT_OF, TAKE_PASTED_TEXT
from assistant.conversation.planner import (
    ACTION_HEAD,
    GAP_HEAD,
    TAG_HEAD,
    Planner,
    action_features,
    tag_features,
)
from assistant.settings import Settings
from models.embedder import Embedder
from models.text_network import Floats
from training.planner.examples import (
    BARE_POSTS,
    Example,
    Situations,
    carriers,
    other_posts,
    read_examples,
)

POSTS_REPORTED = 200
ROWS_AT_ONCE = 1000  # The features are dense until they are stacked.


def save(file: Path, models: Sequence[LogisticRegression], labels: Sequence[str]) -> None:
    """In half precision, since these heads are wide."""
    tensors = {
        "0.weight": np.vstack([model.coef_ for model in models]).T,
        "0.bias": np.hstack([model.intercept_ for model in models]),
    }
    halved = {name: np.ascontiguousarray(each, np.float16) for name, each in tensors.items()}
    save_file(halved, file, metadata={"labels": json.dumps(list(labels))})


def train_actions(meanings: Floats, examples: list[Example]) -> None:
    messages = [example.message for example in examples]
    pieces = (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(messages), ROWS_AT_ONCE))
    sparse = vstack(
        [csr_matrix(action_features(meanings[rows], messages[rows])) for rows in pieces]
    )
    model = LinearSVC(C=1, tol=0.1, dual=True, random_state=0)
    model.fit(sparse, [example.action for example in examples])
    save(ACTION_HEAD, [model], model.classes_.tolist())


def train_tags(meanings: Floats, examples: list[Example]) -> None:
    """Each tag is learnt among the actions that can carry it, which its label then lists."""
    sparse = csr_matrix(tag_features(meanings, [example.split for example in examples]))
    models, labels = [], []
    for tag, actions in carriers(examples).items():
        has = np.array([tag in example.tags for example in examples])
        rows = np.array([example.action in actions for example in examples])
        model = LogisticRegression(
            C=10, tol=0.1, class_weight="balanced", solver="liblinear", dual=True, random_state=0
        )
        models.append(model.fit(sparse[rows], has[rows]))
        labels.append(" ".join([tag, *actions]))
    save(TAG_HEAD, models, labels)


def train_gaps(examples: list[Example]) -> None:
    """Where a paste starts and ends, learnt among the actions that can have one."""
    rows, starts, ends = [], [], []
    for example in (each for each in examples if each.action in TAKE_PASTED_TEXT):
        rows += gap_features(example.message, example.action)
        pairs = list(pairwise([False, *example.pasted_words, False]))
        starts += [after and not before for before, after in pairs]
        ends += [before and not after for before, after in pairs]
    columns = np.array(rows)
    row_starts = np.arange(0, columns.size + 1, columns.shape[1])
    features = csr_matrix(
        (np.ones(columns.size), columns.ravel(), row_starts), shape=(len(rows), GAP_BUCKETS)
    )
    models = [LogisticRegression(C=2, solver="liblinear").fit(features, y) for y in (starts, ends)]
    save(GAP_HEAD, models, ["start", "end"])


def report(planner: Planner, turns: list[Example], situations: Situations) -> None:
    chance = random.Random(0)
    pairs = [
        (each, planner.plan(each.message, each.situation or situations.likely(each, chance)))
        for each in turns
    ]
    measures = {
        "intent": [INTENT_OF[each.action] == INTENT_OF[plan.action] for each, plan in pairs],
        "action": [each.action == plan.action for each, plan in pairs],
        "every tag": [each.tags == plan.tags for each, plan in pairs if each.tags],
        "pasted text": [_same(each, plan.material) for each, plan in pairs if each.pasted],
    }
    for name, right in measures.items():
        if right:
            print(f"  {name}: {np.mean(right):.1%} right of {len(right)}")


def _same(example: Example, material: str) -> bool:
    return [*filter(str.isalnum, example.pasted)] == [*filter(str.isalnum, material)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--minutes", type=float, default=70)
    parser.add_argument("--only", choices=["tune", "heads", "report"])
    parser.add_argument("--float32", action="store_true", help="report without quantising")
    options = parser.parse_args()
    cache = Settings().cache
    every_turn, every_post = read_examples(), other_posts()
    turns, posts = ([e for e in each if not e.is_held_out] for each in (every_turn, every_post))
    if options.only in (None, "tune"):
        from training.planner.tune import tune

        tune(turns, posts, options.epochs, options.minutes)
    if options.only in (None, "heads"):
        examples = turns + random.Random(0).sample(posts, BARE_POSTS)
        train_gaps(examples)
        meanings = Embedder(cache).embed([abridged(example.message) for example in examples])
        train_actions(meanings, examples)
        train_tags(meanings, examples)
    if options.only in (None, "report"):
        held_turns = [each for each in every_turn if each.is_held_out]
        held_posts = [replace(e, situation=Situation()) for e in every_post if e.is_held_out]
        planner = Planner(cache, Embedder(cache), "float32" if options.float32 else "int8")
        situations = Situations(turns)
        for name, held_out in {
            "single turns": [each for each in held_turns if not each.situation],
            "turns of conversations": [each for each in held_turns if each.situation],
            "bare posts": random.Random(0).sample(held_posts, POSTS_REPORTED),
        }.items():
            print(f"Held-out {name}")
            report(planner, held_out, situations)


if __name__ == "__main__":
    main()
