"""The forensic face encoder (section 4.1): the first three stages of a ResNet-18, fine-tuned."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from transformers import ResNetConfig, ResNetModel

from models.cache import WEIGHTS
from models.faces import Pixels
from models.text_network import Floats

FACE_WEIGHTS = WEIGHTS / "face-encoder.safetensors"
FACE_WIDTH, FACE_GRID = 256, 8


class FaceEncoder(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        stages = ResNetConfig(hidden_sizes=[64, 128, 256], depths=[2, 2, 2], layer_type="basic")
        self.resnet = ResNetModel(stages)
        self.head = torch.nn.Linear(FACE_WIDTH, 1)

    @classmethod
    def load(cls, file: Path = FACE_WEIGHTS) -> "FaceEncoder":
        encoder = cls()
        encoder.load_state_dict(load_file(file))
        return encoder.eval()

    def forward(self, crops: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """For aligned RGB crops: the feature, and the logit of "edited", whole and by cell."""
        pixels = (crops.permute(0, 3, 1, 2).float() - 115) / 58
        cells = self.resnet(pixels).last_hidden_state.flatten(2).mT
        by_cell = self.head(cells)[..., 0]
        # A soft maximum, so that one edited eye is not averaged away.
        return cells.mean(1), by_cell.logsumexp(1) - np.log(by_cell.shape[1]), by_cell

    @torch.inference_mode()
    def encode(self, crops: Sequence[Pixels]) -> tuple[Floats, Floats, Floats]:
        """The feature, the whole logit and the grid of logits, averaged with the mirror image's."""
        batch = torch.from_numpy(np.stack(crops))
        features, logits, cells = self(torch.cat([batch, batch.flip(2)]))
        own, mirrored = cells.view(2, len(crops), FACE_GRID, FACE_GRID)
        return (
            features.view(2, len(crops), -1).mean(0).numpy(),
            logits.view(2, -1).mean(0).numpy(),
            ((own + mirrored.flip(-1)) / 2).numpy(),
        )
