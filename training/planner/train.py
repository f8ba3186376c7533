"""Trains the planner: the adapter with its heads, then the heads that read the wording.

python -m training.planner.train [--epochs 7] [--minutes 60] [--only tune|heads|report] [--resume]
"""

import argparse
import random
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from assistant.conversation.message import GAP_BUCKETS, Situation, gap_features
from assistant.conversation.plan import INTENT_OF, TAKE_PASTED_TEXT
from assistant.conversation.planner import (
    GAP_HEAD,
    TAG_HEAD,
    Planner,
    tag_features,
)
from assistant.settings import Settings
from models.embedder import Embedder
from training.head import save_head
from training.planner.examples import (
    BARE_POSTS,
    Example,
    carriers,
    likely_situation,
    other_posts,
    read_examples,
)

POSTS_REPORTED = 200


def save(file: Path, models: Sequence[LogisticRegression], labels: Sequence[str]) -> None:
    weight = np.vstack([model.coef_ for model in models]).T
    save_head(file, [(weight, np.hstack([model.intercept_ for model in models]))], labels)


def train_tags(embedder: Embedder, examples: list[Example]) -> None:
    """Each tag is learnt among the actions that can carry it, which its label then lists."""
    tagged = {example.action for example in examples if example.tags}
    examples = [example for example in examples if example.action in tagged]
    sparse = csr_matrix(tag_features(embedder, [example.split for example in examples]))
    models, labels = [], []
    for tag, actions in carriers(examples).items():
        has = np.array([tag in example.tags for example in examples])
        rows = np.array([example.action in actions for example in examples])
        model = LogisticRegression(C=10, class_weight="balanced", solver="liblinear", dual=True)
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


def report(planner: Planner, turns: list[Example], posts: list[Example]) -> None:
    chance = random.Random(0)
    pairs = [(each, planner.plan(each.message, likely_situation(each, chance))) for each in turns]
    bare = [(each, planner.plan(each.message, Situation())) for each in posts]
    measures = {
        "intent": [INTENT_OF[each.action] == INTENT_OF[plan.action] for each, plan in pairs],
        "action": [each.action == plan.action for each, plan in pairs],
        "every tag": [each.tags == plan.tags for each, plan in pairs if each.tags],
        "pasted text": [_same(each, plan.material) for each, plan in pairs if each.pasted],
        "bare posts, whole": [
            plan.action == "post" and _same(each, plan.material) for each, plan in bare
        ],
    }
    for name, right in measures.items():
        print(f"{name}: {np.mean(right):.1%} right of {len(right)} held out")


def _same(example: Example, material: str) -> bool:
    return [*filter(str.isalnum, example.pasted)] == [*filter(str.isalnum, material)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=7)
    parser.add_argument("--minutes", type=float, default=70)
    parser.add_argument("--only", choices=["tune", "heads", "report"])
    parser.add_argument("--resume", action="store_true", help="Go on from the saved weights.")
    options = parser.parse_args()
    cache = Settings().cache
    every_turn, every_post = read_examples(), other_posts()
    turns, posts = ([e for e in each if not e.is_held_out] for each in (every_turn, every_post))
    if options.only in (None, "tune"):
        from training.planner.tune import tune

        tune(turns, posts, options.epochs, options.minutes, options.resume)
    if options.only in (None, "heads"):
        examples = turns + random.Random(0).sample(posts, BARE_POSTS)
        train_gaps(examples)
        train_tags(Embedder(cache), examples)
    if options.only in (None, "report"):
        held_posts = [each for each in every_post if each.is_held_out]
        report(
            Planner(cache, Embedder(cache)),
            [each for each in every_turn if each.is_held_out],
            random.Random(0).sample(held_posts, POSTS_REPORTED),
        )


if __name__ == "__main__":
    main()
