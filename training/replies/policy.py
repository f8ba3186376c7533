"""Trains the reply policy (section 5.2): a warm start, then reward-weighted policy gradient.

python -m training.replies.policy all --ship    every stage in turn, each kept as a checkpoint
python -m training.replies.policy STAGE ...     some stages, from the checkpoints before them
"""

import argparse
import json
import random
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, pstdev

import ctranslate2
import torch

from assistant.settings import Settings
from assistant.wiring import Services
from models.seq2seq import Seq2Seq
from tools.misinfocorrect import gate, words
from tools.misinfocorrect.grounds import Grounds, tidy
from tools.misinfocorrect.naming import Namer
from tools.misinfocorrect.policy import ADAPTER, from_marks, state, to_marks
from tools.misinfocorrect.rewards import CLASSIFIERS, REWARD_WEIGHTS, total
from tools.misinfocorrect.wording import Wording, as_written
from training.examples import read_jsonl
from training.replies import sources
from training.replies.corrections import Correction, corrections
from training.replies.examples import FOLDER, checkpoint
from training.replies.mending import mended
from training.seq2seq import Group, Tuner

STAGES = ("warm-first", "warm-second", "warm-whole", "rollouts", "reinforce", "ablate")
FIRST_HALF = 462  # Posts; the public replies join them.
WHOLE_POSTS, WHOLE_WORDS = 200, 22
NOTE_WORDS = 22
PROMPTS, SAMPLES, TEMPERATURE = 100, 4, 0.8
REINFORCED_GROUPS, ABLATED_GROUPS = 64, 20
CLIP = 0.2
KL_WEIGHT = 0.05


@dataclass
class Rollout:
    group: Group
    scores: list[dict[str, float]]


def taught(services: Services) -> list[Correction]:
    return [each for each in corrections(services.library) if not each.held_out]


def public_groups() -> list[Group]:
    """The crowd's replies that neither scold nor err, and short notes that people found helpful.

    They name no story, so they have prefixes of their own.
    """
    crowd = sources.crowd_replies()
    found = [
        (row["post"], row["reason"], "public crowd", crowd[row["row"]])
        for row in read_jsonl(FOLDER / "crowd-posts.jsonl")
    ]
    for row in sources.muse(held_out=False):
        note = " ".join(words.sentences(tidy(row["response_text"])))
        if row["response_type"] == "human-high" and len(note.split()) <= NOTE_WORDS:
            found.append((row["post_text"], note, "note crowd", note))
    return [
        Group(state(Grounds(post, tidy(post, 15), "false", reason)), [(prefix, text)])
        for post, reason, prefix, text in found
    ]


def warm_start(services: Services, half: int) -> None:
    """One pass, made in two halves so that it can be paused."""
    examples = taught(services)[:-PROMPTS]
    groups = [
        Group(state(each.grounds), [(way.prefix, to_marks(text)) for way, text in each.replies])
        for each in (examples[FIRST_HALF:] if half else examples[:FIRST_HALF])
    ]
    groups += [] if half else public_groups()
    tuner = Tuner()
    if half:
        tuner.resume(checkpoint("half-warm"))
    out = checkpoint("loose" if half else "half-warm")
    tuner.fit(groups, tuner.likelihood_loss, out, rate=2e-3, span=(half / 2, (half + 1) / 2))
    print(f"{sum(len(group.targets) for group in groups)} replies to {len(groups)} posts")


def whole_groups(services: Services) -> list[Group]:
    """Posts whose checked claim is a plain statement, the shortest claims first."""
    namer, groups = Namer(services.perplexity), []
    for each in sorted(taught(services)[:-PROMPTS], key=lambda each: len(each.grounds.claim)):
        name = namer.of(each.grounds)
        if name and len(name.text.split()) <= WHOLE_WORDS:
            texts = [(way, mended(text, way, each.grounds, name)) for way, text in each.replies]
            if targets := [(way.prefix, to_marks(text)) for way, text in texts if text]:
                groups.append(Group(state(each.grounds), targets))
    gerunds = [each for each in groups if any(" about " in text for _, text in each.targets)]
    others = [each for each in groups if each not in gerunds]
    half = WHOLE_POSTS // 2
    return gerunds[:half] + random.Random(0).sample(others, WHOLE_POSTS - len(gerunds[:half]))


def keep_whole(services: Services) -> None:
    """The warm start's last part, on examples that lose nothing of the claim or the reason."""
    groups, tuner = whole_groups(services), Tuner()
    tuner.resume(checkpoint("loose"))
    tuner.fit(groups, tuner.likelihood_loss, checkpoint("warm"), rate=1.5e-3)
    print(f"{sum(len(group.targets) for group in groups)} replies to {len(groups)} posts")


def roll_out(services: Services, start: str) -> None:
    """Sample from the warm policy in int8, and score once: every run and ablation reuses these."""
    chance = random.Random(1)
    ctranslate2.set_random_seed(1)
    policy = Seq2Seq(services.settings.cache, checkpoint(start))
    examples = taught(services)[-PROMPTS:]  # Which the warm start has not seen.
    states = [state(each.grounds) for each in examples]
    prefixes = [chance.choice(each.replies)[0].prefix for each in examples]
    samples = policy.sample(states, prefixes, SAMPLES, TEMPERATURE)
    with _rollouts_file().open("w", encoding="utf-8") as out:
        for example, source, prefix, drawn in zip(examples, states, prefixes, samples, strict=True):
            grounds = example.grounds
            texts = list(dict.fromkeys(each.text for each in drawn if each.finished))
            written = [from_marks(text) for text in texts]
            filled = [as_written(text, grounds) for text in written]
            scores = services.reply_rewards.score(grounds.post, filled)
            for text, each in zip(written, scores, strict=True):
                each["faithfulness"] = float(gate.fault(Wording.parse(text), grounds) is None)
            row = {"source": source, "prefix": prefix, "texts": texts, "scores": scores}
            print(json.dumps(row), file=out, flush=True)


def reinforce(name: str, weights: Mapping[str, float], groups: int, start: str) -> None:
    """The paper's loss, -r log p, with r less the mean of its group, and held near the warm start.

    The samples are the warm policy's, so each token is weighted by its clipped probability ratio.
    """
    tuner, warm = Tuner(), Tuner()
    for each in (tuner, warm):
        each.resume(checkpoint(start))
    rollouts = [
        Rollout(Group(row["source"], [(row["prefix"], t) for t in row["texts"]]), row["scores"])
        for row in read_jsonl(_rollouts_file())
        if len(row["texts"]) > 1
    ]

    def advantages(rollout: Rollout) -> list[float]:
        rewards = [total(scores, weights) for scores in rollout.scores]
        return [reward - fmean(rewards) for reward in rewards]

    # A group whose samples all score alike teaches nothing, and would cost as much as any other.
    telling = sorted(rollouts, key=lambda rollout: -pstdev(advantages(rollout)))[:groups]
    spread = pstdev(value for rollout in telling for value in advantages(rollout))

    def loss(rollout: Rollout) -> torch.Tensor:
        with torch.no_grad():
            before = warm.log_probabilities(rollout.group)
        now = tuner.log_probabilities(rollout.group)
        terms = []
        for new, old, advantage in zip(now, before, advantages(rollout), strict=True):
            ratio, gain = (new - old).exp(), max(-2, min(2, advantage / spread))
            gained = torch.minimum(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain)
            divergence = ratio * (new - old) - ratio + 1
            terms.append(KL_WEIGHT * divergence - gained)
        return torch.cat(terms).mean()

    seen = tuner.fit(telling, loss, checkpoint(name), rate=3e-4)
    print(f"{name}: {seen} groups, whose advantages have a standard deviation of {spread:.3f}")


def _rollouts_file() -> Path:
    return checkpoint("rollouts").with_suffix(".jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="+", choices=["all", *STAGES])
    parser.add_argument("--ship", action="store_true", help="give the app the warm start")
    parser.add_argument(
        "--start",
        choices=["warm", "loose"],
        default="warm",
        help='where policy gradient starts; "loose" is the warm start before "warm-whole"',
    )
    options = parser.parse_args()
    stages = STAGES if "all" in options.stages else options.stages
    services = Services(Settings())
    for half, stage in enumerate(STAGES[:2]):
        if stage in stages:
            warm_start(services, half)
    if "warm-whole" in stages:
        keep_whole(services)
    if "rollouts" in stages:
        roll_out(services, options.start)
    if "reinforce" in stages:
        reinforce("reinforced", REWARD_WEIGHTS, REINFORCED_GROUPS, options.start)
    if "ablate" in stages:
        for reward in CLASSIFIERS:
            reinforce(f"{reward}-only", {reward: 1}, ABLATED_GROUPS, options.start)
    if options.ship:
        shutil.copyfile(checkpoint("warm"), ADAPTER)


if __name__ == "__main__":
    main()
