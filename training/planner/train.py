"""Trains the planner: its adapter and action head, then the heads for pasted text and for tags.

python -m training.planner.train [--epochs 10] [--minutes 20] [--only tune|heads] [--resume]
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from assistant.conversation.message import (
    Split,
    best_split,
    segment_features,
    segments,
    tag_features,
)
from assistant.conversation.plan import INTENT_OF
from assistant.conversation.planner import ADAPTER, PASTED_HEAD, TAG_HEAD, Planner
from assistant.settings import Settings
from models.embedder import Embedder
from models.tuned_embedder import TunedEmbedder
from training.head import save_head
from training.planner.examples import Example, likely_situation, other_posts, read_examples, varied


def save(file: Path, models: Sequence[LogisticRegression], labels: Sequence[str]) -> None:
    weight = np.vstack([model.coef_ for model in models]).T
    save_head(file, [(weight, np.hstack([model.intercept_ for model in models]))], labels)


def pasted_segments(example: Example) -> list[bool]:
    start, end = len(example.before), len(example.before + example.pasted)
    return [min(each.end, end) - max(each.start, start) > 2 for each in segments(example.message)]


def true_split(example: Example) -> Split:
    return best_split(example.message, [1 if each else -1 for each in pasted_segments(example)])


def train_splitter(embedder: Embedder, examples: list[Example]) -> None:
    features = csr_matrix(segment_features(embedder, [each.message for each in examples]))
    pasted = [each for example in examples for each in pasted_segments(example)]
    save(PASTED_HEAD, [LogisticRegression(C=10, max_iter=300).fit(features, pasted)], ["pasted"])


def train_tags(features: csr_matrix, examples: list[Example]) -> None:
    """Each tag is learnt among the actions that can carry it, which its label then lists."""
    models, labels = [], []
    for tag in sorted({tag for example in examples for tag in example.tags}):
        has = np.array([tag in example.tags for example in examples])
        carriers = sorted({example.action for example in examples if tag in example.tags})
        rows = np.array([example.action in carriers for example in examples])
        model = LogisticRegression(C=30, class_weight="balanced", solver="liblinear")
        models.append(model.fit(features[rows], has[rows]))
        labels.append(" ".join([tag, *carriers]))
    save(TAG_HEAD, models, labels)


def report(planner: Planner, held_out: list[Example]) -> None:
    chance = random.Random(0)
    pairs = [
        (each, planner.plan(each.message, likely_situation(each, chance))) for each in held_out
    ]
    measures = {
        "intent": [INTENT_OF[each.action] == INTENT_OF[plan.action] for each, plan in pairs],
        "action": [each.action == plan.action for each, plan in pairs],
        "every tag": [each.tags == plan.tags for each, plan in pairs if each.tags],
        "pasted text": [
            true_split(each).material == plan.material for each, plan in pairs if each.pasted
        ],
    }
    for name, right in measures.items():
        print(f"{name} right: {np.mean(right):.1%} of {len(right)} held-out turns")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--only", choices=["tune", "heads"])
    parser.add_argument("--resume", action="store_true", help="Go on from the saved adapter.")
    options = parser.parse_args()
    cache = Settings().cache
    examples, posts = read_examples(), other_posts()
    kept = [example for example in examples if not example.is_held_out]
    if options.only != "heads":
        from training.planner.tune import tune

        start = TunedEmbedder(cache, ADAPTER) if options.resume else Embedder(cache)
        tune(kept, posts, start, options.epochs, options.minutes)
    if options.only != "tune":
        embedder = TunedEmbedder(cache, ADAPTER)
        variants = varied(kept, posts, random.Random(1))
        train_splitter(embedder, variants)
        held_out = [example for example in examples if example.is_held_out]
        tagged = {example.action for example in examples if example.tags}
        seen = [example for example in variants if example.action in tagged]
        every = seen + [example for example in held_out if example.action in tagged]
        splits = [true_split(example) for example in every]
        features = csr_matrix(tag_features([embedder, Embedder(cache)], splits))
        train_tags(features[: len(seen)], seen)
        report(Planner(cache, Embedder(cache)), held_out)
        train_tags(features, every)  # A tag has too few examples to ship without any of them.


if __name__ == "__main__":
    main()
