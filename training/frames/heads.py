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

from models.head import Head
from models.text_network import Floats
from tools.frames.estimates import head_file
from training.frames import corpus
from training.frames.corpus import Example
from training.frames.features import features
from training.head import save_head

# The extra COVID and climate sets are large, and labelled by their origin more than their wording.
SOURCE_WEIGHTS = {"mrf": 1.0, "written": 1.0, "mrf_labels": 0.5}
OTHER_SOURCES = 0.05
PENALTIES = {"topic": 1.0, "spread": 5.0, "perceived": 3.0, "gold": 2.0}
NEAR_DUPLICATE = 0.93
MEANING = slice(384, 768)  # The features from the encoder's last layer.


def fit(name: str, examples: Sequence[Example], rows: sparse.csr_array) -> None:
    """Least squares on the examples that have this dimension; a label is a one-hot target."""
    known = [place for place, example in enumerate(examples) if getattr(example, name)]
    values = np.array([getattr(examples[place], name) for place in known])
    labels = [name] if name == "spread" else sorted(set(values.tolist()))
    targets = values[:, None] if name == "spread" else (values[:, None] == labels).astype(float)
    weights = np.array([SOURCE_WEIGHTS.get(examples[p].source, OTHER_SOURCES) for p in known])
    if name == "perceived":
        # Readers believe most headlines; unbalanced, the head would seldom say otherwise.
        weights *= targets @ (0.5 / targets.mean(axis=0))
    model = Ridge(PENALTIES[name], solver="lsqr", tol=1e-3)
    model.fit(rows[known], targets, weights)
    layer = (np.atleast_2d(model.coef_).T, np.atleast_1d(model.intercept_))
    save_head(head_file(name), [layer], labels)


def measure(name: str, examples: Sequence[Example], rows: Floats) -> float:
    """Pearson's r for spread, and macro-F1 for a label."""
    head = Head(head_file(name))
    known = [place for place, example in enumerate(examples) if getattr(example, name)]
    wanted, outputs = [getattr(examples[place], name) for place in known], head.outputs(rows[known])
    if name == "spread":
        return float(np.corrcoef(wanted, outputs[:, 0])[0, 1])
    found = [head.labels[best] for best in outputs.argmax(axis=1)]
    return float(f1_score(wanted, found, labels=sorted(set(wanted)), average="macro"))


def unlike(rows: sparse.csr_array, others: Sequence[Example]) -> list[int]:
    """The rows that are not a light rewording of any of `others`."""
    theirs = features(others)[:, MEANING].toarray()
    nearest = (rows[:, MEANING].toarray() @ theirs.T).max(axis=1)
    return [int(place) for place in np.flatnonzero(nearest < NEAR_DUPLICATE)]


def train(full_corpus: Path | None) -> None:
    mrf, test, posts = corpus.mrf_training(full_corpus), corpus.mrf_test(), corpus.written()
    examples = corpus.distinct([*mrf, *corpus.labelled_headlines(), *posts], test)
    rows = features(examples)
    apart = set(unlike(rows, test))
    kept = [p for p, each in enumerate(examples) if p in apart or each.source == "mrf"]
    print(f"{len(kept)} examples; {len(examples) - len(kept)} too like a test row are left out.")
    development = {
        "newest MRF training rows": corpus.split_by_date(mrf)[1],
        "written posts": [post for post in posts if corpus.is_development(post)],
    }
    held = {example.key for each in development.values() for example in each}
    rest = [place for place in kept if examples[place].key not in held]
    held_rows = {title: features(each).toarray() for title, each in development.items()}
    for name in PENALTIES:
        fit(name, [examples[place] for place in rest], rows[rest])
        for title, each in development.items():
            print(f"{name}, {title}: {measure(name, each, held_rows[title]):.3f}")
        fit(name, [examples[place] for place in kept], rows[kept])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full-corpus", type=Path, help="the MRF corpus's train.tsv")
    train(parser.parse_args().full_corpus)
