"""Tunes T5 to write the three free-text dimensions.

python -m training.frames.adapter [--full-corpus train.tsv] [--stages NAME… --resume FILE]
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import torch

from models.seq2seq import FLAN_T5
from tools.frames.implications import ADAPTER
from training.frames import corpus, keyphrases, lessons
from training.frames.corpus import Example
from training.seq2seq import Group, Tuner

RANK = 16
RATE = 2e-3
MASKED_RATE = 3e-4
# Examples in each part of the plan. With the full corpus, the broad stage reads all that there are.
BROAD, MASKED, REHEARSED, REVISED = 1440, 120, 240, 1000
POINTS = 2800
STAGES = ("broad", "masked", "takeaways", "revision", "points")


@dataclass(frozen=True)
class Stage:
    groups: list[Group]
    rate: float


class Course:
    """Examples as shuffled groups, plain or masked."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._capitals = lessons.names(examples)

    def groups(self, examples: Sequence[Example], seed: int = 0) -> list[Group]:
        chance = random.Random(seed)
        return [lessons.group(each, self._capitals, chance) for each in examples]

    def drawn(self, count: int, seed: int, masked: bool = False) -> list[Group]:
        examples = _sample(self._examples, count, seed)
        groups = self.groups(examples, seed)
        if not masked:
            return groups
        phrases = keyphrases.topic_phrases(self._examples)
        return [
            _masked(group, example, phrases[example.topic])
            for group, example in zip(groups, examples, strict=True)
        ]


def _sample(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    return random.Random(seed).sample(examples, min(count, len(examples)))


def _masked(group: Group, example: Example, phrases: list[str]) -> Group:
    """Targets are masked too, or the model would learn to guess at words that it cannot see."""
    text = example.passage.spoken
    return Group(
        group.source.replace(text, keyphrases.masked(text, phrases)),
        [(control, keyphrases.masked(target, phrases)) for control, target in group.targets],
    )


def pointed() -> list[Example]:
    return [replace(e, writer_intent=[e.point]) for e in corpus.all_written() if e.point]


def plan(full_corpus: Path | None) -> dict[str, Stage]:
    """Varied annotations first. Then ever plainer intents, which a small model can get right."""
    mrf = corpus.mrf_training(full_corpus)
    broad = corpus.distinct([*mrf, *corpus.for_training(corpus.written())])
    course = Course(broad)

    takeaways, hard = map(corpus.for_training, (corpus.takeaways(), corpus.hard_cases()))

    def with_corpus(examples: list[Example], seed: int) -> list[Group]:
        mixed = [*examples, *_sample(mrf, REHEARSED, seed)]
        return course.groups(_sample(mixed, len(mixed), seed), seed)

    revision = with_corpus([*_sample(takeaways, REVISED, 3), *hard, *hard], 3)
    points = [
        each if each.source == "points" and number % 2 else replace(each, reader_perception=[])
        for number, each in enumerate(_sample(corpus.for_training(pointed()), POINTS, 4))
    ]
    stages = (
        Stage(course.drawn(len(broad) if full_corpus else BROAD, 0), RATE),
        Stage(course.drawn(MASKED, 1, masked=True), MASKED_RATE),
        Stage(with_corpus(takeaways, 2), 1.5e-3),
        Stage([lessons.chained(group) for group in revision], 1e-3),
        Stage([lessons.chained(group) for group in with_corpus(points, 4)], 1.2e-3),
    )
    return dict(zip(STAGES, stages, strict=True))


def teach(tuner: Tuner, stage: Stage, out: Path) -> None:
    loss = partial(lessons.packed_loss, tuner)
    tuner.fit(lessons.packed(stage.groups), loss, out, rate=stage.rate)


@torch.no_grad()
def losses(tuner: Tuner, groups: Sequence[Group]) -> list[float]:
    """The loss per token of each pack."""
    return [lessons.packed_loss(tuner, pack).item() for pack in lessons.packed(groups)]


def new_tuner(backbone: str) -> Tuner:
    return Tuner(backbone, RANK, first_encoder_layer=6 if backbone == FLAN_T5 else 2)


def train(
    backbone: str, full_corpus: Path | None, stages: Sequence[str], resume: Path | None, out: Path
) -> None:
    planned, tuner = plan(full_corpus), new_tuner(backbone)
    held = [each for each in pointed() if corpus.is_development(each)]
    development = [lessons.chained(group) for group in Course(held).groups(held[::8])]
    if resume:
        tuner.resume(resume)
    for name in stages:
        teach(tuner, planned[name], out)
        loss = torch.tensor(losses(tuner, development)).mean()
        print(f"{name}: {len(planned[name].groups)} examples, development loss {loss:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backbone", default=FLAN_T5)
    parser.add_argument("--full-corpus", type=Path, help="the MRF corpus's train.tsv")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES)
    parser.add_argument("--resume", type=Path, help="the adapter that the earlier stages saved")
    parser.add_argument("--out", type=Path, default=ADAPTER)
    train(**vars(parser.parse_args()))
