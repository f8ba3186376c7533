"""Trains the prompt learner against the frozen SmolVLM, in the paper's two stages (section 4.4).

python -m training.pictures.prompt_learner [--detection-steps 15] [--reasoning-steps 40]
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
from models.fusion import FusionNetwork, Prediction
from models.prompt_learner import PROMPT_WEIGHTS, FrozenLvlm, PromptLearner
from tools.mdrum.reasoner import ANSWERS, OPENING
from training.pictures import features, hffn
from training.pictures.sources import kept

FIRST_WORDS = " Answer yes or no, then describe briefly."
PHOTOS = 60  # Each costs a pass of the vision tower, which is dearer than a step.
IGNORED = -100


def reasoning(sample: hffn.Sample) -> str:
    """The paper's three steps: authenticity, summary, clues."""
    return f"{ANSWERS[sample.fake]} {OPENING} {sample.summary}. {sample.clue}"


def view(lvlm: FrozenLvlm, sample: hffn.Sample) -> Tensor:
    shown = features.encoded_as(sample)
    return kept(f"view-{shown.picture}", lambda: lvlm.view(Image.fromarray(hffn.render(shown))))


def question(lvlm: FrozenLvlm, sample: hffn.Sample) -> Tensor:
    return lvlm.question(view(lvlm, sample), prompts.render("picture_question"))


def language_loss(lvlm: FrozenLvlm, past: Any, learned: Tensor, targets: Sequence[str]) -> Tensor:
    """Equation 5, for several answers about one photo, whose turn is already in `past`."""
    ids = torch.nn.utils.rnn.pad_sequence([*map(lvlm.ids, targets)], True, IGNORED)
    given = lvlm.model.get_input_embeddings()(ids[:, :-1].clamp(min=0))
    turn = torch.cat([learned, lvlm.answer("").expand(len(ids), -1, -1), given], 1)
    past = copy.deepcopy(past)
    past.batch_repeat_interleave(len(ids))
    hidden = lvlm.run(turn, past).last_hidden_state[:, -ids.shape[1] :]
    losses = torch.nn.functional.cross_entropy(
        lvlm.model.lm_head(hidden).transpose(1, 2), ids, reduction="none"
    )
    # The first word is the whole verdict, and would drown among the rest.
    return losses.sum() / (ids != IGNORED).sum() + 0.3 * losses[:, 0].mean()


def train(detection_steps: int, reasoning_steps: int) -> None:
    torch.manual_seed(0)
    rng, lvlm, learner = np.random.default_rng(0), FrozenLvlm(), PromptLearner()
    samples = [sample for sample in hffn.samples("train") if sample.summary]
    inputs = features.inputs(samples)
    with torch.no_grad():
        predicted = FusionNetwork.load()(inputs)
        words = lvlm.embed(FIRST_WORDS)[-8:]
        for layer, rows in ((learner.converter, words[:2]), (learner.semantic[1], words[2:3])):
            layer.weight.mul_(0.05)
            layer.bias.copy_(rows.flatten())
        learner.adaptive.copy_(words[3:])
    optimiser = torch.optim.AdamW(learner.parameters(), lr=6e-3, betas=(0.8, 0.95))
    steps = detection_steps + reasoning_steps
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.15, steps)
    real_rows = [row for row, sample in enumerate(samples) if not sample.fake][:PHOTOS]
    pasts: dict[str, Any] = {}
    for step in range(steps):
        losses = []
        for turn in range(2):
            real = real_rows[(2 * step + turn) % len(real_rows)]
            source = samples[real].source
            fakes = [row for row, one in enumerate(samples) if one.source == source and one.fake]
            rows = [real, int(rng.choice(fakes))]
            if source not in pasts:
                with torch.no_grad():
                    pasts[source] = lvlm.run(question(lvlm, samples[real])[None]).cache
            targets = [
                ANSWERS[samples[row].fake] if step < detection_steps else reasoning(samples[row])
                for row in rows
            ]
            learned = learner(Prediction(*(part[rows] for part in predicted)), inputs.image[rows])
            loss = language_loss(lvlm, pasts[source], learned, targets)
            loss.backward()
            losses.append(loss.item())
        torch.nn.utils.clip_grad_norm_(learner.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        print(f"step {step + 1} of {steps}: loss {np.mean(losses):.3f}", flush=True)
        tensors = learner.state_dict().items()
        save_file({name: tensor.half() for name, tensor in tensors}, PROMPT_WEIGHTS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--detection-steps", type=int, default=15)
    parser.add_argument("--reasoning-steps", type=int, default=40)
    train(**vars(parser.parse_args()))
