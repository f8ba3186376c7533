"""Trains the topic, spread, perceived-label and gold-label heads.

python -m training.frames.heads [--full-corpus train.tsv] [--out FOLDER]
"""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from sklearn.utils.class_weight import compute_sample_weight

from assistant.settings import Settings
from models.cache import WEIGHTS
from models.text_network import Floats
from models.word_encoder import WordEncoder
from tools.frames.estimates import CORPUS_TOPICS, DIMENSIONS, GENERAL, Estimator, head_file
from training.frames import corpus
from training.frames.corpus import Example
from training.frames.features import features
from training.head import save_head

# How far each source is trusted. The extra sets are labelled by origin more than by wording.
EXTRA = dict.fromkeys(["coaid", "rumours", "climate_fever"], 0.02)
WRITTEN = dict.fromkeys(["written", "takeaways", "hard"], 1.0)
FOR_TOPIC = {**WRITTEN, "mrf": 1.0}
FOR_GENERAL = {**WRITTEN, "mrf": 0.5, "mrf_labels": 0.25, **EXTRA}
FOR_CORPUS = {"mrf": 1.0, "mrf_labels": 0.5}
PENALTIES = {"topic": 1.0, "spread": 8.0, "perceived": 3.0, "gold": 4.0}
NEAR_DUPLICATE = 0.93
MEANING = slice(384, 768)  # The features from the encoder's last layer.


@dataclass(frozen=True)
class Fitted:
    weight: Floats
    bias: Floats
    labels: list[str]


def fit(
    dimension: str, trust: dict[str, float], examples: Sequence[Example], rows: sparse.csr_array
) -> Fitted:
    """Least squares on the examples that have this dimension; a label is a one-hot target."""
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
    return Fitted(np.atleast_2d(model.coef_).T, np.atleast_1d(model.intercept_), labels)


def fit_all(examples: Sequence[Example], rows: sparse.csr_array, out: Path) -> None:
    """A corpus topic's head is the sum of a part that both topics share and a part of its own."""
    own = [rows * np.array([[each.topic == topic] for each in examples]) for topic in CORPUS_TOPICS]
    scale = 0.5**0.5
    parted = sparse.hstack([rows, *own], format="csr") * scale
    heads = {"topic": fit("topic", FOR_TOPIC, examples, rows)}
    for dimension in DIMENSIONS:
        heads[f"{dimension}-{GENERAL}"] = fit(dimension, FOR_GENERAL, examples, rows)
        both = fit(dimension, FOR_CORPUS, examples, parted)
        shared, *parts = np.split(both.weight * scale, 1 + len(CORPUS_TOPICS))
        for topic, part in zip(CORPUS_TOPICS, parts, strict=True):
            heads[f"{dimension}-{topic}"] = Fitted(shared + part, both.bias, both.labels)
    for name, head in heads.items():
        save_head(head_file(name, out), [(head.weight, head.bias)], head.labels)


def measure(examples: Sequence[Example], folder: Path) -> str:
    estimator = Estimator(WordEncoder(Settings().cache), folder)
    found = estimator.estimate([example.passage for example in examples])

    def pairs(wanted: str, given: str) -> list[tuple[object, ...]]:
        both = [
            (getattr(a, wanted), getattr(b, given)) for a, b in zip(examples, found, strict=True)
        ]
        return list(zip(*(pair for pair in both if pair[0]), strict=True))

    fields = {"gold": "predicted_label", "perceived": "perceived_label"}
    right = np.equal(*np.array(pairs("topic", "topic"))).mean()
    scores = [f"{a} {f1_score(*pairs(a, b), average='macro'):.3f}" for a, b in fields.items()]
    spread = np.corrcoef(np.array(pairs("spread", "spread")))[0, 1]
    return f"topic right {right:.3f}; macro-F1 {', '.join(scores)}; spread r {spread:.3f}"


def lend_spread(examples: Sequence[Example], rated: Sequence[Example]) -> None:
    """Give the corpus's unrated headlines the mean spread of their topic and gold label."""
    spreads = corpus.mean_spreads(rated)
    for example in examples:
        if example.source == "mrf_labels":
            example.spread = spreads[example.topic, example.gold]


def train(full_corpus: Path | None, out: Path) -> None:
    mrf, test, posts = corpus.mrf_training(full_corpus), corpus.mrf_test(), corpus.all_written()
    examples = corpus.distinct([*mrf, *corpus.labelled_headlines(), *posts], test)
    lend_spread(examples, mrf)
    rows = features(examples)
    nearest = (rows[:, MEANING].toarray() @ features(test)[:, MEANING].toarray().T).max(axis=1)
    kept = [p for p, e in enumerate(examples) if e.source == "mrf" or nearest[p] < NEAR_DUPLICATE]
    print(f"{len(kept)} examples; {len(examples) - len(kept)} too like a test row are left out.")
    development = {
        "The newest training rows": corpus.split_by_date(corpus.mrf_training())[1],
        "Written posts": [post for post in posts if corpus.is_development(post)],
    }
    held = {example.key for each in development.values() for example in each}
    rest = [place for place in kept if examples[place].key not in held]
    with tempfile.TemporaryDirectory() as trial:
        fit_all([examples[place] for place in rest], rows[rest], Path(trial))
        for title, each in development.items():
            print(f"{title}, held out: {measure(each, Path(trial))}")
    fit_all([examples[place] for place in kept], rows[kept], out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full-corpus", type=Path, help="the MRF corpus's train.tsv")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    train(**vars(parser.parse_args()))
