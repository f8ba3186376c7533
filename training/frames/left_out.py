"""Measures masked fine-tuning on a topic that was left out of training.

python -m training.frames.left_out [--topic health] [--minutes M]

One model is tuned without the topic, and then continued twice on the same examples: once masked,
and once not, so that the extra steps are not credited to the mask.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from scipy.stats import ttest_rel

from training.frames import corpus
from training.frames.adapter import MASKED_RATE, RANK, RATE, Course, losses, teach
from training.seq2seq import Tuner

CONTINUED_PACKS = 40
JUDGED = 160


def compare(backbone: str, topic: str, minutes: float, folder: Path) -> None:
    examples = [*corpus.mrf_training(), *corpus.written()]
    course = Course([each for each in examples if each.topic != topic])
    left_out = course.groups([each for each in examples if each.topic == topic][:JUDGED])
    tuner = Tuner(backbone, RANK, first_encoder_layer=2)
    teach(tuner, course.packs(0), folder / "first", minutes, RATE, epochs=3)
    results = {}
    for name in ("plain", "masked"):
        tuner.resume(folder / "first")
        packs = course.packs(1, masked=name == "masked")[:CONTINUED_PACKS]
        teach(tuner, packs, folder / name, float("inf"), MASKED_RATE, epochs=1)
        results[name] = losses(tuner, left_out)
        print(
            f"Continued {name}: loss {np.mean(results[name]):.3f} on {len(left_out)} {topic} posts"
        )
    low, high = ttest_rel(results["masked"], results["plain"]).confidence_interval()
    print(f"Masked less plain, 95% interval: {low:+.3f} to {high:+.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backbone", default="google/flan-t5-small")
    parser.add_argument("--topic", default="health")
    parser.add_argument("--minutes", type=float, default=1)
    with tempfile.TemporaryDirectory() as scratch:
        compare(**vars(parser.parse_args()), folder=Path(scratch))
