"""Fits a linear classifier with dropout, for heads with many labels and few examples of each."""

from collections.abc import Sequence
from pathlib import Path

import torch

from models.text_network import Floats
from training.head import save_head

BATCH = 128
RATE = 0.03
DROPOUT = 0.15


def fit_softmax(
    file: Path, features: Floats, scales: Floats, wanted: Floats, labels: Sequence[str], epochs: int
) -> None:
    """Each row of `wanted` shares that example's weight among its labels.

    The features are multiplied by `scales` to learn from; the saved head takes them as they are.
    """
    torch.manual_seed(0)
    centre = features.mean(axis=0)
    rows, targets = torch.from_numpy((features - centre) * scales), torch.from_numpy(wanted)
    layer = torch.nn.Linear(len(centre), len(labels))
    optimiser = torch.optim.AdamW(layer.parameters(), fused=True)
    batches = [each for _ in range(epochs) for each in torch.randperm(len(rows)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(batches))
    for batch in batches:
        logits = layer(torch.dropout(rows[batch], DROPOUT, train=True))
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(logits, targets[batch]).backward()
        optimiser.step()
        schedule.step()
    weight = layer.weight.detach().numpy().T * scales[:, None]
    save_head(file, [(weight, layer.bias.detach().numpy() - centre @ weight)], labels)
