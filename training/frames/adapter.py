"""Tunes T5 to write the three free-text dimensions, then continues on masked examples.

python -m training.frames.adapter [--minutes M] [--full-corpus train.tsv]
"""

import argparse
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from models.seq2seq import FLAN_T5
from tools.frames.implications import ADAPTER
from training.frames import corpus, keyphrases, lessons
from training.frames.corpus import Example
from training.seq2seq import Group, Tuner

RANK = 16
EPOCHS = 3
RATE = 2e-3
MASKED_RATE = 3e-4
MASKED_SHARE = 0.08  # Of the time.


class Course:
    """The examples as packs of groups, plain or masked."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._capitals = lessons.names(examples)

    def groups(self, examples: Sequence[Example], seed: int = 0) -> list[Group]:
        chance = random.Random(seed)
        return [lessons.group(each, self._capitals, chance) for each in examples]

    def packs(self, seed: int, masked: bool = False) -> list[list[Group]]:
        examples = random.Random(seed).sample(self._examples, len(self._examples))
        groups = self.groups(examples, seed)
        if masked:
            phrases = keyphrases.topic_phrases(self._examples)
            groups = [
                _masked(group, example, phrases[example.topic])
                for group, example in zip(groups, examples, strict=True)
            ]
        return lessons.packed(groups)


def _masked(group: Group, example: Example, phrases: list[str]) -> Group:
    """Targets are masked too, or the model would learn to guess at words that it cannot see."""
    text = example.passage.spoken
    return Group(
        group.source.replace(text, keyphrases.masked(text, phrases)),
        [(control, keyphrases.masked(target, phrases)) for control, target in group.targets],
    )


def teach(
    tuner: Tuner, packs: list[list[Group]], out: Path, minutes: float, rate: float, epochs: float
) -> None:
    seen = tuner.fit(packs, partial(lessons.packed_loss, tuner), out, epochs, minutes, rate)
    print(f"{seen * lessons.PACK} examples seen.", flush=True)


@torch.no_grad()
def losses(tuner: Tuner, groups: Sequence[Group]) -> list[float]:
    """The loss per token of each pack."""
    return [lessons.packed_loss(tuner, pack).item() for pack in lessons.packed(groups)]


def train(backbone: str, minutes: float, full_corpus: Path | None, out: Path) -> None:
    examples = [*corpus.mrf_training(full_corpus), *corpus.written()]
    development = [each for each in corpus.written() if corpus.is_development(each)]
    course = Course(corpus.distinct(examples, development))
    sample = course.groups(random.Random(0).sample(development, 48))
    tuner = Tuner(backbone, RANK, first_encoder_layer=6 if backbone == FLAN_T5 else 2)
    stages = [
        ("plain", course.packs(0), 1 - MASKED_SHARE, RATE, EPOCHS),
        ("masked", course.packs(1, masked=True), MASKED_SHARE, MASKED_RATE, 1),
    ]
    for name, packs, share, rate, epochs in stages:
        teach(tuner, packs, out, minutes * share, rate, epochs)
        loss = torch.tensor(losses(tuner, sample)).mean()
        print(f"After the {name} stage, development loss is {loss:.3f}.", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backbone", default=FLAN_T5)
    parser.add_argument("--minutes", type=float, default=float("inf"))
    parser.add_argument("--full-corpus", type=Path, help="the MRF corpus's train.tsv")
    parser.add_argument("--out", type=Path, default=ADAPTER)
    train(**vars(parser.parse_args()))
