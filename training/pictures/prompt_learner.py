"""Trains the prompt learner against the frozen SmolVLM, in the paper's two stages (section 4.4).

python -m training.pictures.prompt_learner [--detection-steps 10] [--reasoning-steps 86]
"""

import argparse
import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL import Image
from safetensors.torch import save_file
from torch import Tensor

import prompts
from assistant.settings import Settings
from models.fusion import FUSION_WIDTH, FusionNetwork, Prediction
from models.prompt_learner import PROMPT_WEIGHTS, TOKEN_WIDTH, PromptLearner
from models.smolvlm import SmolVlm
from models.text_network import Floats
from tools.mdrum.reasoner import ANSWERS, OPENING
from training.pictures import features, hffn
from training.pictures.frozen_lvlm import FrozenLvlm
from training.pictures.sources import kept

PHOTOS, HELD_OUT = 96, 12
IGNORED = -100
smolvlm = SmolVlm(Settings().cache)


def reasoning(sample: hffn.Sample) -> str:
    """The paper's three steps: authenticity, summary, clues."""
    return f"{ANSWERS[sample.fake]} {OPENING} {sample.summary}. {sample.clue}"


def view(sample: hffn.Sample) -> Floats:
    shown = features.encoded_as(sample)
    return kept(f"view-{shown.picture}", lambda: smolvlm.view(Image.fromarray(hffn.render(shown))))


def question(sample: hffn.Sample) -> Floats:
    return smolvlm.question(view(sample), prompts.render("picture_question"))


def language_loss(lvlm: FrozenLvlm, past: Any, learned: Tensor, targets: Sequence[str]) -> Tensor:
    """Equation 5, for several answers about one photo, whose turn is already in `past`."""
    rows = [torch.tensor(smolvlm.ids(target)) for target in targets]
    ids = torch.nn.utils.rnn.pad_sequence(rows, True, IGNORED)
    given = [
        np.vstack([smolvlm.answer(""), smolvlm.embed(row)])
        for row in ids[:, :-1].clamp(min=0).tolist()
    ]
    past = copy.deepcopy(past)
    past.batch_repeat_interleave(len(ids))
    turn = torch.cat([learned, torch.from_numpy(np.stack(given))], 1)
    logits, _ = lvlm.read(turn, past, last=ids.shape[1])
    losses = torch.nn.functional.cross_entropy(
        logits.flatten(0, 1), ids.flatten(), reduction="none"
    ).view_as(ids)
    # The first word is the whole verdict, and would drown among the rest.
    return losses.sum() / (ids != IGNORED).sum() + 0.3 * losses[:, 0].mean()


@torch.no_grad()
def untrained_learner() -> PromptLearner:
    """Prompts that start as the words "Answer yes" or "Answer no", as the head has judged."""
    learner = PromptLearner()
    yes, no = (
        torch.from_numpy(smolvlm.embed(smolvlm.ids(f" Answer {word}, then describe it briefly.")))
        for word in ("yes", "no")
    )
    middle = (yes + no) / 2
    for layer, rows in ((learner.converter, middle[:2]), (learner.semantic[1], middle[2:3])):
        layer.weight.mul_(0.05)
        layer.bias.copy_(rows.flatten())
    learner.converter.weight[TOKEN_WIDTH:, FUSION_WIDTH] = (no - middle)[1]
    learner.adaptive.copy_(middle[3:])
    return learner


class Lessons:
    """For each summarised photo, its real pair and one of its fakes."""

    def __init__(self, lvlm: FrozenLvlm) -> None:
        self._lvlm = lvlm
        self._samples = [sample for sample in hffn.samples("train") if sample.summary]
        self._inputs = features.inputs(self._samples)
        with torch.no_grad():
            self._predicted = FusionNetwork.load()(self._inputs)
        self._real = [row for row, sample in enumerate(self._samples) if not sample.fake]
        self._pasts: dict[int, Any] = {}

    def loss(self, learner: PromptLearner, photo: int, seed: int, reasons: bool) -> Tensor:
        lvlm, samples, real = self._lvlm, self._samples, self._real[photo]
        source = samples[real].source
        fakes = [row for row, one in enumerate(samples) if one.source == source and one.fake]
        rows = [real, int(np.random.default_rng([seed, photo]).choice(fakes))]
        if photo not in self._pasts:
            with torch.no_grad():
                _, self._pasts[photo] = lvlm.read(torch.from_numpy(question(samples[real]))[None])
        targets = [
            reasoning(samples[row]) if reasons else ANSWERS[samples[row].fake] for row in rows
        ]
        predicted = Prediction(*(part[rows] for part in self._predicted))
        learned = learner(predicted, self._inputs.image[rows])
        return language_loss(lvlm, self._pasts[photo], learned, targets)

    @torch.no_grad()
    def held_out_loss(self, learner: PromptLearner) -> float:
        photos = range(PHOTOS, PHOTOS + HELD_OUT)
        return float(np.mean([self.loss(learner, photo, 0, reasons=True) for photo in photos]))


def train(detection_steps: int, reasoning_steps: int) -> None:
    torch.manual_seed(0)
    lvlm = FrozenLvlm(torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32)
    learner, lessons = untrained_learner(), Lessons(lvlm)
    print(f"Held-out loss before: {lessons.held_out_loss(learner):.3f}", flush=True)
    optimiser = torch.optim.AdamW(learner.parameters(), lr=6e-3, betas=(0.8, 0.95))
    steps = detection_steps + reasoning_steps
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.15, steps)
    for step in range(steps):
        for photo in (2 * step, 2 * step + 1):
            loss = lessons.loss(learner, photo % PHOTOS, step, reasons=step >= detection_steps)
            loss.backward()
        torch.nn.utils.clip_grad_norm_(learner.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        print(f"step {step + 1} of {steps}: loss {loss.item():.3f}", flush=True)
        tensors = learner.state_dict().items()
        save_file({name: tensor.half() for name, tensor in tensors}, PROMPT_WEIGHTS)
    print(f"Held-out loss after: {lessons.held_out_loss(learner):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--detection-steps", type=int, default=10)
    parser.add_argument("--reasoning-steps", type=int, default=86)
    train(**vars(parser.parse_args()))
