"""Trains the topic, spread, perceived-label and gold-label heads.

python -m training.frames.heads [--full-corpus train.tsv]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from sklearn.utils.class_weight import compute_sample_weight

from models.head import Head
from tools.frames.estimates import DIMENSIONS, DOMAINS, head_file
from training.frames import corpus
from training.frames.corpus import Example
from training.frames.features import features
from training.head import save_head

# These sets are large, and are labelled by their origin more than by their wording.
EXTRA = dict.fromkeys(["coaid", "rumours", "climate_fever"], 0.02)
SOURCE_WEIGHTS = {
    "corpus": {"mrf": 1.0, "mrf_labels": 0.5},
    "general": {"written": 1.0, "mrf": 0.5, "mrf_labels": 0.25, **EXTRA},
    "": {"written": 1.0, "mrf": 1.0},  # For the topic.
}
PENALTIES = {"topic": 1.0, "spread": 8.0, "perceived": 3.0, "gold": 2.0}
NEAR_DUPLICATE = 0.93
MEANING = slice(384, 768)  # The features from the encoder's last layer.


def fit(name: str, examples: Sequence[Example], rows: sparse.csr_array) -> None:
    """Least squares on the examples that have this dimension; a label is a one-hot target."""
    dimension, _, domain = name.partition("-")
    trust = SOURCE_WEIGHTS[domain]
    known = [
        p for p, each in enumerate(examples) if getattr(each, dimension) and each.source in trust
    ]
    values = np.array([getattr(examples[place], dimension) for place in known])
    weights = np.array([trust[examples[place].source] for place in known])
    if dimension == "spread":
        labels, targets = [dimension], values[:, None]
    else:
        labels = sorted(set(values.tolist()))
        targets = (values[:, None] == labels).astype(float)
    if dimension in ("topic", "perceived"):  # Their rarer labels would seldom be chosen.
        weights *= compute_sample_weight("balanced", values)
    model = Ridge(PENALTIES[dimension], solver="lsqr", tol=1e-3).fit(rows[known], targets, weights)
    layer = (np.atleast_2d(model.coef_).T, np.atleast_1d(model.intercept_))
    save_head(head_file(name), [layer], labels)


def measure(name: str, examples: Sequence[Example]) -> str:
    head, dimension = Head(head_file(name)), name.partition("-")[0]
    known = [example for example in examples if getattr(example, dimension)]
    wanted = [getattr(example, dimension) for example in known]
    outputs = head.outputs(features(known).toarray())
    if dimension == "spread":
        return f"r {np.corrcoef(wanted, outputs[:, 0])[0, 1]:.3f}"
    found = [head.labels[best] for best in outputs.argmax(axis=1)]
    return f"macro-F1 {f1_score(wanted, found, average='macro'):.3f}"


def lend_spread(examples: Sequence[Example], rated: Sequence[Example]) -> None:
    """Give the corpus's unrated headlines the mean spread of their topic and gold label."""
    spreads = corpus.mean_spreads(rated)
    for example in examples:
        if example.source == "mrf_labels":
            example.spread = spreads[example.topic, example.gold]


def train(full_corpus: Path | None) -> None:
    mrf, test, posts = corpus.mrf_training(full_corpus), corpus.mrf_test(), corpus.written()
    examples = corpus.distinct([*mrf, *corpus.labelled_headlines(), *posts], test)
    lend_spread(examples, mrf)
    rows = features(examples)
    nearest = (rows[:, MEANING].toarray() @ features(test)[:, MEANING].toarray().T).max(axis=1)
    kept = [p for p, e in enumerate(examples) if e.source == "mrf" or nearest[p] < NEAR_DUPLICATE]
    print(f"{len(kept)} examples; {len(examples) - len(kept)} too like a test row are left out.")
    newest = corpus.split_by_date(mrf)[1]
    held_posts = [post for post in posts if corpus.is_development(post)]
    held = {example.key for example in [*newest, *held_posts]}
    rest = [place for place in kept if examples[place].key not in held]
    for name in ["topic", *(f"{each}-{domain}" for each in DIMENSIONS for domain in DOMAINS)]:
        fit(name, [examples[place] for place in rest], rows[rest])
        development = newest if name.endswith("corpus") else held_posts
        print(f"{name}, on development examples: {measure(name, development)}")
        fit(name, [examples[place] for place in kept], rows[kept])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full-corpus", type=Path, help="the MRF corpus's train.tsv")
    train(parser.parse_args().full_corpus)
