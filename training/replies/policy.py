"""Trains the reply policy (section 5.2): a warm start, then reward-weighted policy gradient.

python -m training.replies.policy all            every stage in turn, each kept as a checkpoint
python -m training.replies.policy warm --ship    one stage; --ship gives the app its result
"""

import argparse
import json
import random
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, pstdev

import torch

from assistant.settings import Settings
from assistant.wiring import Services
from models.seq2seq import Seq2Seq
from tools.misinfocorrect import words
from tools.misinfocorrect.gate import Gate
from tools.misinfocorrect.grounds import CHECKER, RATING, Grounds, tidy
from tools.misinfocorrect.policy import ADAPTER, Credit, Manner, Voice, state
from tools.misinfocorrect.record import Size
from tools.misinfocorrect.rewards import CLASSIFIERS, REWARD_WEIGHTS, total
from training.examples import read_jsonl
from training.replies import sources
from training.replies.examples import FOLDER, Case, Written, cases, checkpoint
from training.seq2seq import Group, Tuner

SHORT_WORDS, MEDIUM_WORDS = 19, 39
NOTE_CHARACTERS = 250
FRAMES_SHOWN = 0.6  # The app has no frames for some posts.
BARE_SHOWN = 0.65
SAMPLES = 4
CLIP = 0.2
KL_WEIGHT = 0.05


@dataclass
class Rollout:
    group: Group
    scores: list[dict[str, float]]


def manner_of(reply: Written) -> Manner:
    count = len(reply.text.split())
    size: Size = "short" if count <= SHORT_WORDS else "medium" if count <= MEDIUM_WORDS else "long"
    credit: Credit = (
        "none" if CHECKER not in reply.text else "rated" if RATING in reply.text else "said"
    )
    return Manner(reply.voice, reply.tone, size, credit)


def state_of(case: Case, grounds: Grounds, chance: random.Random) -> str:
    shown = chance.random() < FRAMES_SHOWN
    return state(grounds, case.implied if shown else None, case.worry if shown else None)


def training_cases(services: Services) -> list[Case]:
    """With the publishers' own wording of each claim, which the library holds."""
    services.library.fill()
    claims = {check.url: check.claim for check in services.library.checks()}
    return [
        case.model_copy(update={"claim": case.claim or claims.get(case.url)})
        for case in cases()
        if not case.held_out
    ]


def public_groups() -> list[Group]:
    """The crowd's replies that neither scold nor err, and short notes that people found helpful."""
    crowd = sources.crowd_replies()
    found: list[tuple[str, str, str, Voice]] = [
        (row["post"], row["reason"], crowd[row["row"]], "public")
        for row in read_jsonl(FOLDER / "crowd-posts.jsonl")
    ]
    for row in sources.muse(held_out=False):
        note = tidy(row["response_text"])
        sentences = words.sentences(note)
        while len(" ".join(sentences)) > NOTE_CHARACTERS:
            sentences.pop()
        if row["response_type"] == "human-high" and sentences and sentences[-1].endswith("."):
            found.append((row["post_text"], tidy(note, 70), " ".join(sentences), "note"))
    groups = []
    for post, reason, text, voice in found:
        manner = manner_of(Written(voice=voice, tone="plain", uses_reason=True, text=text))
        source = state(Grounds(post, post, "false", reason), None, None)
        groups.append(Group(source, [(manner.prefix, text)]))
    return groups


def warm_start(services: Services, minutes: float, resume: bool) -> None:
    chance = random.Random(0)
    groups = public_groups()
    for case in training_cases(services):
        # Replies with no reason are the easier kind, so fewer of them are needed.
        for with_reason in (True, False) if chance.random() < BARE_SHOWN else (True,):
            grounds = case.grounds(with_reason)
            given = [case.post, grounds.claim, grounds.reason or ""]
            targets = [
                (manner_of(reply).prefix, reply.text)
                for reply in case.replies
                if reply.uses_reason == with_reason
                and not any(words.strangers(each, given) for each in words.sentences(reply.text))
            ]
            if targets:
                groups.append(Group(state_of(case, grounds, chance), targets))
    tuner = Tuner()
    if resume:
        tuner.resume(checkpoint("warm"))
        groups.reverse()  # Another order, so that a short run reaches examples it has not seen.
    seen = tuner.fit(groups, tuner.likelihood_loss, checkpoint("warm"), 3, minutes)
    replies = sum(len(group.targets) for group in groups)
    print(f"{seen / len(groups):.2f} passes over {replies} replies")


def roll_out(services: Services, prompts: int) -> None:
    """Sample from the warm policy in int8, and score once: every run and ablation reuses these."""
    chance = random.Random(1)
    policy = Seq2Seq(services.settings.cache, checkpoint("warm"))
    gate = Gate(services.faithfulness)
    with _rollouts_file().open("w", encoding="utf-8") as out:
        for case in chance.sample(training_cases(services), prompts):
            reply = chance.choice(case.replies)
            grounds = case.grounds(reply.uses_reason)
            source = state_of(case, grounds, chance)
            manner = manner_of(reply)
            prefix = replace(manner, size="medium" if manner.size == "long" else manner.size).prefix
            sampled = policy.sample([source], [prefix], SAMPLES, temperature=0.9)[0]
            texts = list(dict.fromkeys(each.text for each in sampled if each.finished))
            scores = services.reply_rewards.score(case.post, [grounds.fill(t) for t in texts])
            for text, each in zip(texts, scores, strict=True):
                each["faithfulness"] = float(gate.fault(text, grounds) is None)
            row = {"source": source, "prefix": prefix, "texts": texts, "scores": scores}
            print(json.dumps(row), file=out, flush=True)


def reinforce(name: str, weights: Mapping[str, float], minutes: float) -> None:
    """The paper's loss, -r log p, with r less the mean of its group, and held near the warm start.

    The samples are the warm policy's, so each token is weighted by its clipped probability ratio.
    """
    tuner, warm = Tuner(), Tuner()
    for each in (tuner, warm):
        each.resume(checkpoint("warm"))
    rollouts = [
        Rollout(Group(row["source"], [(row["prefix"], t) for t in row["texts"]]), row["scores"])
        for row in read_jsonl(_rollouts_file())
        if len(row["texts"]) > 1
    ]

    def advantages(rollout: Rollout) -> list[float]:
        rewards = [total(scores, weights) for scores in rollout.scores]
        return [reward - fmean(rewards) for reward in rewards]

    spread = pstdev(value for rollout in rollouts for value in advantages(rollout))
    # A group whose samples all score alike teaches nothing, and would cost as much as any other.
    telling = [rollout for rollout in rollouts if pstdev(advantages(rollout)) > spread / 3]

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

    seen = tuner.fit(telling, loss, checkpoint(name), 1, minutes, rate=3e-4)
    print(f"{name}: {seen} groups seen, of {len(telling)}")


def _rollouts_file() -> Path:
    return checkpoint("rollouts").with_suffix(".jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=["all", "warm", "rollouts", "reinforce", "ablate"])
    parser.add_argument("--minutes", type=float, help="the most that a stage may train for")
    parser.add_argument("--prompts", type=int, default=120, help="posts to sample replies for")
    parser.add_argument("--resume", action="store_true", help="go on from the last warm start")
    parser.add_argument("--ship", action="store_true")
    options = parser.parse_args()
    services = Services(Settings())
    if options.stage in ("all", "warm"):
        warm_start(services, options.minutes or 25, options.resume)
    if options.stage in ("all", "rollouts"):
        roll_out(services, options.prompts)
    if options.stage in ("all", "reinforce"):
        reinforce("reinforced", REWARD_WEIGHTS, options.minutes or 4)
    if options.stage in ("all", "ablate"):
        for reward in CLASSIFIERS:
            reinforce(f"{reward}-only", {reward: 1}, options.minutes or 1)
    if options.ship:
        shutil.copyfile(checkpoint("warm" if options.stage == "warm" else "reinforced"), ADAPTER)


if __name__ == "__main__":
    main()
