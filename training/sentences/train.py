"""Trains the sentence-kind and harm heads: python -m training.sentences.train"""

from pathlib import Path

from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.model_selection import cross_val_predict

from assistant.settings import Settings
from models.cache import WEIGHTS
from models.embedder import Embedder
from models.ngrams import with_ngrams
from tools.verdict.sentences import plain
from training.examples import read_jsonl
from training.head import save_head

HERE = Path(__file__).parent


def train(embedder: Embedder, name: str) -> None:
    rows = read_jsonl(HERE / f"{name}.jsonl")
    texts = [plain(row["text"]) for row in rows]
    features = csr_array(with_ngrams(embedder.embed(texts), texts))
    labels = [row["label"] for row in rows]
    model = LogisticRegression(C=20, max_iter=300)
    print(name, classification_report(labels, cross_val_predict(model, features, labels)), sep="\n")
    model.fit(features, labels)
    layer = (model.coef_.T, model.intercept_)
    save_head(WEIGHTS / f"{name}.safetensors", [layer], model.classes_.tolist())


if __name__ == "__main__":
    minilm = Embedder(Settings().cache)
    train(minilm, "sentence-kinds")
    train(minilm, "harm")
