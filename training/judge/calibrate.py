"""Fits the judge's temperature on held-out pairs: python -m training.judge.calibrate"""

import random

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from assistant.settings import Settings
from assistant.wiring import Services
from tools.verdict.judge import LABELS, TEMPERATURE
from training.judge.pairs import dressed_pairs, first_pairs, hard_pairs

HARD_PAIRS = 700


def main() -> None:
    services = Services(Settings())
    services.library.fill()
    library, chance = services.library, random.Random(0)
    first, hard = (
        [pair for pair in pairs if pair.held_out]
        for pairs in (first_pairs(library), hard_pairs(library) + dressed_pairs(library, chance))
    )
    pairs = first + chance.sample(hard, HARD_PAIRS)
    judged = services.judge.judge([(pair.passage, pair.claim) for pair in pairs])
    found = np.array([[getattr(judgement, label) for label in LABELS] for judgement in judged])
    truth = np.array([LABELS.index(pair.label) for pair in pairs])

    def loss(temperature: float) -> float:
        scaled = log_softmax(np.log(found) * TEMPERATURE / temperature, axis=1)
        return float(-scaled[np.arange(len(pairs)), truth].mean())

    sure, right = found.max(axis=1), found.argmax(axis=1) == truth
    gaps = np.bincount((sure * 10).astype(int), weights=sure - right)
    print(f"{len(pairs)} pairs, {right.mean():.1%} right")
    print(f"Expected calibration error: {np.abs(gaps).sum() / len(pairs):.3f}")
    print(f"Best temperature: {minimize_scalar(loss, bounds=(0.5, 3)).x:.2f}")


if __name__ == "__main__":
    main()
