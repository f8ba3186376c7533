"""M-DRUM's cross-modal fusion and prediction head (equations 1 and 2)."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from models.cache import WEIGHTS
from models.face_encoder import FACE_WIDTH
from models.siglip import DEPTHS, WIDTH

FUSION_WEIGHTS = WEIGHTS / "mdrum-fusion.safetensors"
OUTPUTS = ("fake", "face_edited", "mismatch", "text_altered", "entity_replaced")
RANK, FACE_RANK, AGREEMENTS, LANDMARKS = 16, 8, 3, 512
TYPICAL_SIMILARITY = 0.075
FUSION_WIDTH = 2 * len(DEPTHS) + AGREEMENTS + FACE_RANK + 1


class Inputs(NamedTuple):
    """A batch of frozen features. A missing headline or face is all zeros."""

    patches: Tensor
    image: Tensor
    text: Tensor
    face: Tensor  # The face encoder's feature of the most suspect face, then its logit.
    face_box: Tensor  # As shares of the photo's sides.


class Prediction(NamedTuple):
    fusion: Tensor
    logits: Tensor  # In the order of `OUTPUTS`.
    box: Tensor


class FusionNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.rectify = nn.Parameter(torch.randn(len(DEPTHS), WIDTH, RANK) / WIDTH)
        self.query = nn.Sequential(nn.Dropout(0.3), nn.Linear(WIDTH, RANK, bias=False))
        self.face = nn.Sequential(nn.Dropout(0.3), nn.Linear(FACE_WIDTH, FACE_RANK), nn.Tanh())
        self.dropout = nn.Dropout(0.5)
        self.head = nn.Sequential(
            nn.Linear(FUSION_WIDTH, 64), nn.GELU(), nn.Linear(64, len(OUTPUTS) + 4)
        )
        # Embeddings of typical news photos and headlines.
        self.register_buffer("photos", torch.zeros(LANDMARKS, WIDTH))
        self.register_buffer("headlines", torch.zeros(LANDMARKS, WIDTH))

    @classmethod
    def load(cls, file: Path = FUSION_WEIGHTS) -> "FusionNetwork":
        network = cls()
        network.load_state_dict(load_file(file))
        return network.eval()

    def agreement(self, image: Tensor, text: Tensor) -> Tensor:
        """SigLIP's similarity, and how well each side would suit any other story."""
        similarity = (image * text).sum(-1)
        # The nearest is left out: in training, it is often the pair's own other half.
        rivals = [
            (side @ others.T).topk(4).values[:, 1:].mean(-1)
            for side, others in ((image, self.headlines), (text, self.photos))
        ]
        return 60 * (torch.stack([similarity, *rivals], -1) - TYPICAL_SIMILARITY)

    def outmatched(self, inputs: Inputs) -> Tensor:
        """The share of typical headlines that are nearer to the photo than its own."""
        own = (inputs.image * inputs.text).sum(-1, keepdim=True)
        return (inputs.image @ self.get_buffer("headlines").T > own).float().mean(-1)

    def mismatch(self, inputs: Inputs) -> Tensor:
        """Judged without the face: in training, a forged face always has its own headline."""
        logits: Tensor = self(inputs._replace(face=torch.zeros_like(inputs.face))).logits
        return logits[:, OUTPUTS.index("mismatch")]

    def forward(self, inputs: Inputs) -> Prediction:
        # Softmax-free attention between the headline and each cell of the photo, at each depth.
        rectified = torch.einsum("bdcw,dwr->bdcr", inputs.patches.float(), self.rectify)
        cross = torch.einsum("bdcr,br->bdc", rectified, self.query(inputs.text))
        # The learned features are damped: a few hundred photos are soon known by heart.
        fusion = torch.cat(
            [
                0.2 * self.dropout(torch.cat([cross.mean(-1), cross.amax(-1)], -1)),
                self.agreement(inputs.image, inputs.text),
                0.3 * self.dropout(self.face(inputs.face[:, :-1])),
                inputs.face[:, -1:],
            ],
            -1,
        )
        logits, shift = self.head(fusion).split([len(OUTPUTS), 4], -1)
        sides = (inputs.face_box[:, 2:] - inputs.face_box[:, :2]).repeat(1, 2)
        return Prediction(fusion, logits, inputs.face_box + 0.1 * shift.tanh() * sides)
