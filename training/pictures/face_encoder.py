"""Trains the forensic face encoder on DFDC pairs and on real faces forged as they are drawn.

python -m training.pictures.face_encoder [--steps 2200]    goes on from its last checkpoint
"""

import argparse
import math
from collections import defaultdict
from typing import NamedTuple

import cv2
import numpy as np
import torch
from safetensors.torch import save_file
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn import functional
from transformers import ResNetModel

from models.face_encoder import FACE_GRID, FACE_WEIGHTS, FaceEncoder
from models.faces import TEMPLATE, Pixels, aligned_crop, similarity_transform
from models.text_network import Floats
from training.pictures import forgeries
from training.pictures.sources import WORK, Portrait, Split, dfdc_portraits, news_portraits

BACKBONE = "microsoft/resnet-18"
CHECKPOINT = WORK / "face-encoder.pt"
CELLS = (FACE_GRID, FACE_GRID)
DEEPFAKES, FORGED = 7, 9  # Pairs in a batch.
FORGERIES = [
    *[forgeries.self_blend, forgeries.relit_graft] * 2,
    forgeries.blend_swap,
    forgeries.part_edit,
]


class Twins(NamedTuple):
    crops: list[Pixels]  # The real face, then the forged one.
    changed: Floats  # How far each cell of the forged one was changed, from 0 to 1.


def _pose(portrait: Portrait) -> Floats:
    matrix = similarity_transform(portrait.face.landmarks, TEMPLATE)
    return (portrait.face.landmarks @ matrix[:, :2].T + matrix[:, 2]).ravel()


class Pairs:
    """Draws a real face and its forged twin, worn alike, so that only the forgery differs."""

    def __init__(self, split: Split) -> None:
        self.rng = np.random.default_rng(0)
        self._news = [face for face in news_portraits(smallest=34) if face.split == split]
        self._donors = [face for face in self._news if face.face.width >= 55]
        self._poses = np.array([*map(_pose, self._donors)])
        by_source: dict[str, dict[bool, Portrait]] = defaultdict(dict)
        for face in dfdc_portraits():
            if face.split == split:
                by_source[face.source][face.fake] = face
        self._dfdc = [(pair[False], pair[True]) for pair in by_source.values() if len(pair) == 2]

    def deepfake(self) -> Twins:
        return self._wear(*self._dfdc[self.rng.integers(len(self._dfdc))])

    def forged(self) -> Twins:
        rng = self.rng
        real = self._news[rng.integers(len(self._news))]
        if rng.random() < 0.25:
            real = self._dfdc[rng.integers(len(self._dfdc))][0]
        # A donor who looks the other way would make the task too easy. The nearest may be itself.
        nearest = np.argsort(np.abs(self._poses - _pose(real)).sum(1))
        donor = self._donors[rng.choice(nearest[1 : len(nearest) // 4])]
        pixels = FORGERIES[rng.integers(len(FORGERIES))](real.pixels, real.face, donor, rng)
        return self._wear(real, Portrait(pixels, real.face, real.split))

    def _wear(self, real: Portrait, fake: Portrait) -> Twins:
        rng = self.rng
        scale = min(1, rng.uniform(45, 200) / real.face.width)
        quality, seed, mirrored = int(rng.integers(25, 100)), rng.integers(2**32), rng.integers(2)
        jitter = rng.normal(0, 0.015, (5, 2)) * real.face.width
        crops = []
        for twin in (real, fake):
            pixels = forgeries.recolour(twin.pixels, np.random.default_rng(seed))
            pixels = forgeries.compress(pixels, quality, scale)
            crop = aligned_crop(pixels, (twin.face.landmarks + jitter) * scale)
            crops.append(np.ascontiguousarray(crop[:, ::-1]) if mirrored else crop)
        change = cv2.absdiff(*crops).mean(-1, np.float32)
        change = cv2.resize(change, CELLS, interpolation=cv2.INTER_AREA).ravel()
        return Twins(crops, (2 * change / (change.max() + 1e-3) - 0.3).clip(0, 1))


def _loss(encoder: FaceEncoder, drawn: list[Twins]) -> Tensor:
    _, logits, cells = encoder(torch.from_numpy(np.concatenate([one.crops for one in drawn])))
    labels = torch.tensor([0.02, 0.98] * len(drawn))
    # Twins share identity and lighting, so their difference is the cleanest signal there is.
    ranking = functional.softplus(logits[0::2] - logits[1::2]).mean()
    # DFDC's twins are cropped apart, so only our own forgeries show where the change is.
    changed = np.array([(0 * one.changed, one.changed) for one in drawn[DEEPFAKES:]])
    where = functional.binary_cross_entropy_with_logits(
        cells[2 * DEEPFAKES :], torch.from_numpy(changed).flatten(0, 1)
    )
    return functional.binary_cross_entropy_with_logits(logits, labels) + 0.5 * ranking + 2 * where


def report(encoder: FaceEncoder) -> None:
    held_out = Pairs("validation")
    for draw in (held_out.deepfake, held_out.forged):
        logits = np.concatenate([encoder.encode(draw().crops)[1] for _ in range(200)])
        print(f"validation AUC, {draw.__name__}: {roc_auc_score([0, 1] * 200, logits):.3f}")


def train(steps: int) -> None:
    torch.manual_seed(0)
    pairs, encoder, done = Pairs("train"), FaceEncoder(), 0
    encoder.resnet.load_state_dict(ResNetModel.from_pretrained(BACKBONE).state_dict(), strict=False)
    encoder.train().to(memory_format=torch.channels_last)
    encoder.resnet.embedder.requires_grad_(False)
    optimiser = torch.optim.AdamW(encoder.parameters(), weight_decay=0.05, foreach=True)
    if CHECKPOINT.exists():
        done, weights, moments = torch.load(CHECKPOINT)
        encoder.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    losses = []
    for step in range(done + 1, steps + 1):
        pairs.rng = np.random.default_rng(step)
        rate = 7e-4 * min(1, step / 40) * (1 + math.cos(math.pi * step / steps)) / 2
        optimiser.param_groups[0]["lr"] = rate
        draws = [pairs.deepfake] * DEEPFAKES + [pairs.forged] * FORGED
        loss = _loss(encoder, [draw() for draw in draws])
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % 25 == 0:
            print(f"step {step}: loss {np.mean(losses[-25:]):.3f}", flush=True)
            unfinished = CHECKPOINT.with_suffix(".unfinished")
            torch.save((step, encoder.state_dict(), optimiser.state_dict()), unfinished)
            unfinished.replace(CHECKPOINT)
    tensors = encoder.eval().state_dict().items()
    save_file(
        {name: (one.half() if one.ndim else one).contiguous() for name, one in tensors},
        FACE_WEIGHTS,
    )
    report(encoder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2200)
    train(parser.parse_args().steps)
