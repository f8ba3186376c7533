"""Trains the forensic face encoder on DFDC pairs and on real faces forged as they are drawn.

python -m training.pictures.face_encoder [--minutes 10] [--resume]
"""

import argparse
import math
import time
from collections import defaultdict

import numpy as np
import torch
from numpy.random import Generator
from safetensors.torch import save_file
from sklearn.metrics import roc_auc_score
from transformers import ResNetModel

from models.face_encoder import FACE_WEIGHTS, FaceEncoder
from models.faces import Pixels, aligned_crop
from training.pictures import forgeries
from training.pictures.sources import Portrait, Split, dfdc_portraits, news_portraits

BACKBONE = "microsoft/resnet-18"
PAIRS_IN_BATCH = 16
FORGERIES = [forgeries.self_blend, forgeries.self_blend, forgeries.blend_swap, forgeries.part_edit]


class Pairs:
    """Draws a real face and its forged twin, worn alike, so that only the forgery differs."""

    def __init__(self, split: Split, rng: Generator) -> None:
        self._rng = rng
        self._news = [face for face in news_portraits(smallest=34) if face.split == split]
        by_source: dict[str, dict[bool, Portrait]] = defaultdict(dict)
        for face in dfdc_portraits():
            if face.split == split:
                by_source[face.source][face.fake] = face
        self._dfdc = [(pair[False], pair[True]) for pair in by_source.values() if len(pair) == 2]

    def deepfake(self) -> list[Pixels]:
        return self._wear(*self._dfdc[self._rng.integers(len(self._dfdc))])

    def forged(self) -> list[Pixels]:
        rng = self._rng
        real, donor = (self._news[row] for row in rng.integers(len(self._news), size=2))
        if rng.random() < 0.25:
            real = self._dfdc[rng.integers(len(self._dfdc))][0]
        pixels = FORGERIES[rng.integers(len(FORGERIES))](real.pixels, real.face, donor, rng)
        return self._wear(real, Portrait(pixels, real.face, real.split))

    def _wear(self, *twins: Portrait) -> list[Pixels]:
        rng = self._rng
        scale = min(1, rng.uniform(45, 170) / twins[0].face.width)
        quality, seed, mirrored = int(rng.integers(25, 100)), rng.integers(2**32), rng.integers(2)
        jitter = rng.normal(0, 0.015, (5, 2)) * twins[0].face.width
        crops = []
        for twin in twins:
            pixels = forgeries.recolour(twin.pixels, np.random.default_rng(seed))
            pixels = forgeries.compress(pixels, quality, scale)
            crop = aligned_crop(pixels, (twin.face.landmarks + jitter) * scale)
            crops.append(crop[:, ::-1] if mirrored else crop)
        return crops


def _auc(encoder: FaceEncoder, pairs: list[list[Pixels]]) -> float:
    logits = np.concatenate([encoder.encode(pair)[1] for pair in pairs])
    return float(roc_auc_score([0, 1] * len(pairs), logits))


def _save(encoder: FaceEncoder) -> None:
    tensors = encoder.state_dict().items()
    FACE_WEIGHTS.parent.mkdir(exist_ok=True)
    save_file(
        {name: tensor.half().contiguous() for name, tensor in tensors if tensor.ndim}
        | {name: tensor * 0 for name, tensor in tensors if not tensor.ndim},
        FACE_WEIGHTS,
    )


def train(minutes: float, resume: bool) -> None:
    torch.manual_seed(0)
    pairs = Pairs("train", np.random.default_rng(int(resume)))
    encoder = FaceEncoder.load() if resume else FaceEncoder()
    if not resume:
        pretrained = ResNetModel.from_pretrained(BACKBONE).state_dict()
        encoder.resnet.load_state_dict(pretrained, strict=False)
    encoder.train().to(memory_format=torch.channels_last)
    encoder.resnet.embedder.requires_grad_(False)
    optimiser = torch.optim.AdamW(encoder.parameters(), weight_decay=0.05, fused=False)
    labels = torch.tensor([0.02, 0.98] * PAIRS_IN_BATCH)
    start, losses = time.monotonic(), []
    while (done := (time.monotonic() - start) / (60 * minutes)) < 1:
        rate = 6e-4 * min(1, 0.05 + done / 0.04) * (1 + math.cos(math.pi * done)) / 2
        optimiser.param_groups[0]["lr"] = rate
        drawn = [pairs.deepfake() if row < 7 else pairs.forged() for row in range(PAIRS_IN_BATCH)]
        _, logits = encoder(torch.from_numpy(np.concatenate(drawn)))
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, labels)
        # Twins share identity and lighting, so their difference is the cleanest signal there is.
        ranking = torch.nn.functional.softplus(logits[0::2] - logits[1::2]).mean()
        (loss + 0.5 * ranking).backward()
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if len(losses) % 50 == 0:
            print(f"{done:.0%} step {len(losses)} loss {np.mean(losses[-50:]):.3f}", flush=True)
            _save(encoder)
    _save(encoder.eval())
    held_out = Pairs("validation", np.random.default_rng(0))
    for draw in (held_out.deepfake, held_out.forged):
        print(f"validation AUC, {draw.__name__}: {_auc(encoder, [draw() for _ in range(200)]):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--resume", action="store_true", help="go on from the saved weights")
    train(**vars(parser.parse_args()))
