"""Makes the heads that name a headline's subject, and the sights in a photo or a headline.

python -m training.pictures.themes
"""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from models.text_network import Floats
from tools.mdrum.themes import IMPLIED, SHOWN, SUBJECTS, SURE, UNNAMED
from training.head import save_head
from training.pictures import features, hffn


def train_subjects(headlines: Floats, labels: list[str | None]) -> None:
    model = LogisticRegression(C=40, max_iter=300)
    chances = cross_val_predict(model, headlines, labels, method="predict_proba")
    model.fit(headlines, labels)
    guesses = model.classes_[chances.argmax(1)]
    named = (chances.max(1) > SURE) & (guesses != UNNAMED)
    right = (guesses == labels)[named].mean()
    print(f"Subjects, cross-validated: {named.mean():.0%} named, {right:.0%} of those rightly")
    save_head(SUBJECTS, [(model.coef_.T, model.intercept_)], model.classes_.tolist())


def save_sights(file: Path, usual: Floats) -> None:
    """Zero-shot similarities, less what each sight scores on any news."""
    names = Path(__file__).with_name("sights.txt").read_text("utf-8").splitlines()
    sights = np.stack([features.read(n) + features.read(f"a news photo of {n}") for n in names], 1)
    sights -= sights.mean(1, keepdims=True)
    sights /= (usual @ sights).std(0).mean()
    save_head(file, [(sights, -(usual @ sights).mean(0))], names)


if __name__ == "__main__":
    pairs = [sample for sample in hffn.samples("train") if not sample.fake]
    read = np.stack([features.read(pair.headline) for pair in pairs])
    train_subjects(read, [hffn.annotations()[pair.source].subject for pair in pairs])
    save_sights(IMPLIED, read)
    save_sights(SHOWN, np.stack([features.seen_sample(pair).embedding for pair in pairs]))
