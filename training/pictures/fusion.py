"""Trains the fusion network and its head with the CE, L1 and GIoU losses (section 4.3).

python -m training.pictures.fusion
"""

from collections.abc import Sequence

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional
from torchvision.ops import generalized_box_iou_loss

from models.fusion import FUSION_WEIGHTS, LANDMARKS, FusionNetwork, Inputs, Prediction
from training.pictures import features, hffn
from training.pictures.sources import load_pixels

PHOTOS, STEPS, BATCH = 520, 400, 64
PARTS = {"image": ("patches", "image"), "text": ("text",), "face": ("face", "face_box")}


def training_samples() -> list[hffn.Sample]:
    """The summarised photos and the first of the rest: each further one costs an encoding."""
    samples = hffn.samples("train")
    first = set(list(dict.fromkeys(sample.source for sample in samples))[:PHOTOS])
    return [sample for sample in samples if sample.summary or sample.source in first]


def labels(samples: Sequence[hffn.Sample]) -> Tensor:
    changes = ("out_of_context", "reversed_headline", "replaced_entity")
    rows = [
        [sample.fake, bool(sample.forgery), *(sample.text_change == way for way in changes)]
        for sample in samples
    ]
    return torch.tensor(rows).float()


def boxes(samples: Sequence[hffn.Sample]) -> Tensor:
    rows = torch.zeros(len(samples), 4)
    for row, sample in enumerate(samples):
        if sample.box:
            height, width, _ = load_pixels(hffn.pairs_by_id()[sample.source].file).shape
            rows[row] = torch.tensor(sample.box) / torch.tensor([width, height] * 2)
    return rows


def without(inputs: Inputs, part: str | None) -> Inputs:
    """The paper's ablation: one modality is blanked."""
    names = PARTS[part] if part else ()
    return inputs._replace(**{name: torch.zeros_like(getattr(inputs, name)) for name in names})


def detection_loss(prediction: Prediction, wanted: Tensor, box: Tensor) -> Tensor:
    # Real pairs are a quarter of the samples; weighting them puts an even chance at zero.
    weights = torch.ones_like(wanted)
    weights[:, 0] += 2 * (1 - wanted[:, 0])
    # Wrong names and wrong headlines shade into each other, so neither counts against the other.
    weights[:, 2] -= wanted[:, 4]
    weights[:, 4] -= wanted[:, 2]
    loss = functional.binary_cross_entropy_with_logits(prediction.logits, wanted, weights) * 5
    if (forged := wanted[:, 1] > 0).any():
        found, box = prediction.box[forged], box[forged]
        loss += functional.l1_loss(found, box) + generalized_box_iou_loss(found, box, "mean")
    return loss


def train(samples: Sequence[hffn.Sample], inputs: Inputs) -> FusionNetwork:
    torch.manual_seed(0)
    wanted, box = labels(samples), boxes(samples)
    network = FusionNetwork()
    real = (wanted[:, 0] == 0).nonzero()[:, 0]
    network.photos[:], network.headlines[:] = (
        inputs.image[real[:LANDMARKS]],
        inputs.text[real[:LANDMARKS]],
    )
    groups = [
        {"params": [*network.head.parameters(), *network.face.parameters()], "lr": 5e-3},
        # A thousand photos are soon learned by heart, so the attention moves slowly.
        {"params": [network.rectify, *network.query.parameters()], "lr": 1e-4},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        rows = torch.randint(len(samples), (BATCH,))
        batch = Inputs(*(part[rows] for part in inputs))
        # A fresh stranger's headline each time, so that none can be learned as "the fake one".
        swapped = wanted[rows, 2] > 0
        batch.text[swapped] = inputs.text[real[torch.randint(len(real), (int(swapped.sum()),))]]
        detection_loss(network(batch), wanted[rows], box[rows]).backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return network.eval()


if __name__ == "__main__":
    training = training_samples()
    tensors = train(training, features.inputs(training)).state_dict()
    save_file({name: tensor.half() for name, tensor in tensors.items()}, FUSION_WEIGHTS)
