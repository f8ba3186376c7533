"""Trains the heads that read one text: python -m training.sentences.train"""

import random
from collections.abc import Sequence
from pathlib import Path

from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.model_selection import cross_val_predict

from assistant.settings import Settings
from assistant.wiring import Services
from models.cache import WEIGHTS
from models.embedder import Embedder
from models.ngrams import with_ngrams
from retrieval.library import Library
from tools.verdict.sentences import plain
from training.examples import read_jsonl
from training.head import save_head
from training.judge.public_posts import public_posts

HERE = Path(__file__).parent


def train(embedder: Embedder, name: str, further: Sequence[tuple[str, str]] = ()) -> None:
    rows = [(row["text"], row["label"]) for row in read_jsonl(HERE / f"{name}.jsonl")]
    rows += further
    texts = [plain(text) for text, _ in rows]
    features = csr_array(with_ngrams(embedder.embed(texts), texts))
    labels = [label for _, label in rows]
    model = LogisticRegression(C=20, max_iter=300)
    print(name, classification_report(labels, cross_val_predict(model, features, labels)), sep="\n")
    model.fit(features, labels)
    layer = (model.coef_.T, model.intercept_)
    save_head(WEIGHTS / f"{name}.safetensors", [layer], model.classes_.tolist())


def small_talk(chance: random.Random) -> list[str]:
    """Runs of everyday sentences, so that a chatty message alone never reads as an emergency."""
    rows = read_jsonl(HERE / "sentence-kinds.jsonl")
    everyday = [row["text"] for row in rows if row["label"] in ("personal", "opinion", "joke")]
    personal = [row["text"] for row in rows if row["label"] == "personal"]
    runs = [[*chance.sample(personal, 2), chance.choice(everyday)] for _ in range(500)]
    return everyday + [" ".join(run) for run in runs]


def labelled_claims(library: Library) -> list[tuple[str, str]]:
    """Publishers' own wordings, which are what the age note reads."""
    claims = {check.id: check.claim for check in library.checks()}
    return [
        (claims[row["check"]], "changes" if row["changes"] else "settled")
        for row in read_jsonl(HERE / "check-labels.jsonl")
        if row["check"] in claims
    ]


if __name__ == "__main__":
    services = Services(Settings())
    services.library.fill()
    minilm = services.embedder
    train(minilm, "sentence-kinds")
    train(minilm, "claim-change", labelled_claims(services.library))
    train(minilm, "authorities")
    # Real health news, so that the subject alone does not raise a warning.
    health_news = random.Random(0).sample(sorted(set(public_posts()["coaid"])), 400)
    harmless = health_news + small_talk(random.Random(0))
    train(minilm, "harm", [(text, "none") for text in harmless])
