"""Trains the topic, spread, perceived-label and gold-label heads.

python -m training.frames.heads [--full-corpus train.tsv] [--trial] [--out FOLDER]
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from sklearn.utils.class_weight import compute_sample_weight

from models.cache import WEIGHTS
from models.text_network import Floats
from tools.frames.estimates import CORPUS_TOPICS, DIMENSIONS, GENERAL, Estimator, head_file
from tools.frames.reading import MEANING, Reading, passage_features
from training.examples import is_held_out
from training.frames import corpus
from training.frames.corpus import Example
from training.frames.features import CHUNK, column_scales, readings
from training.head import save_head

# How far each source is trusted. The extra sets are labelled by origin more than by wording.
EXTRA = dict.fromkeys(["coaid", "rumours", "climate_fever"], 0.1)
EXTRA_ONE_IN = 8
WRITTEN = dict.fromkeys(["written", "takeaways", "hard", "points"], 1.0)
FOR_TOPIC = {**WRITTEN, "mrf": 1.0}
FOR_GENERAL = {**WRITTEN, "mrf": 0.5, "mrf_labels": 0.25, **EXTRA}
FOR_CORPUS = {"mrf": 1.0, "mrf_labels": 0.5}
PENALTIES = {"topic": 1.0, "spread": 16.0, "perceived": 4.0, "gold": 4.0}
NEAR_DUPLICATE = 0.93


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


def fit_all(examples: Sequence[Example], read: Sequence[Reading], out: Path) -> None:
    """A corpus topic's head is the sum of a part that both topics share and a part of its own."""
    scales = column_scales(read, passage_features(read[:1]).shape[1])
    chunks = (read[start : start + CHUNK] for start in range(0, len(read), CHUNK))
    rows = sparse.vstack([sparse.csr_array(passage_features(each) * scales) for each in chunks])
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
        save_head(head_file(name, out), [(head.weight * scales[:, None], head.bias)], head.labels)


def measure(examples: Sequence[Example], folder: Path) -> str:
    found = Estimator(folder).estimate(readings(examples))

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


def unlike(examples: Sequence[Example], test: Sequence[Example]) -> list[Example]:
    """Without the near copies of a test headline."""
    ours, theirs = (np.array([r.whole[MEANING] for r in readings(e)]) for e in (examples, test))
    nearest = (ours @ theirs.T).max(axis=1)
    return [each for each, like in zip(examples, nearest, strict=True) if like < NEAR_DUPLICATE]


def train(full_corpus: Path | None, trial: bool, out: Path) -> None:
    mrf, test, posts = corpus.mrf_training(full_corpus), corpus.mrf_test(), corpus.all_written()
    headlines = [
        each
        for each in corpus.labelled_headlines()
        if each.source not in EXTRA or is_held_out(each.key, EXTRA_ONE_IN)
    ]
    examples = unlike(corpus.distinct([*mrf, *headlines, *posts], test), test)
    lend_spread(examples, mrf)
    development = {
        "The newest training rows": corpus.split_by_date(corpus.mrf_training())[1],
        "Written posts": [post for post in posts if corpus.is_development(post)],
    }
    held = development if trial else {}
    examples = corpus.distinct(examples, [example for each in held.values() for example in each])
    print(f"{len(examples)} examples")
    out.mkdir(parents=True, exist_ok=True)
    fit_all(examples, readings(examples), out)
    for title, each in held.items():
        print(f"{title}, held out: {measure(each, out)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full-corpus", type=Path, help="the MRF corpus's train.tsv")
    parser.add_argument("--trial", action="store_true", help="hold some examples out, and score")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    train(**vars(parser.parse_args()))
