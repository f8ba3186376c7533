"""Measures masked fine-tuning on a topic that was left out of training.

python -m training.frames.left_out [--topic health] [--examples N]

One model is tuned without the topic, and then continued twice on the same examples: once masked,
and once not, so that the extra steps are not credited to the mask.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from scipy.stats import ttest_rel

from training.frames import corpus
from training.frames.adapter import MASKED_RATE, RATE, Course, Stage, losses, new_tuner, teach

CONTINUED = 160
JUDGED = 160


def compare(backbone: str, topic: str, examples: int, folder: Path) -> None:
    annotated = [*corpus.mrf_training(), *corpus.written()]
    course = Course([each for each in annotated if each.topic != topic])
    left_out = course.groups([each for each in annotated if each.topic == topic][:JUDGED])
    tuner = new_tuner(backbone)
    teach(tuner, Stage(course.drawn(examples, 0), RATE), folder / "first")
    results = {}
    for name in ("plain", "masked"):
        tuner.resume(folder / "first")
        groups = course.drawn(CONTINUED, 1, masked=name == "masked")
        teach(tuner, Stage(groups, MASKED_RATE), folder / name)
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
    parser.add_argument("--examples", type=int, default=600)
    with tempfile.TemporaryDirectory() as scratch:
        compare(**vars(parser.parse_args()), folder=Path(scratch))
