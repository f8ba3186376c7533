"""M-DRUM's prompt learner (equation 3), which steers a frozen SmolVLM."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from models.cache import WEIGHTS
from models.fusion import FUSION_WIDTH, OUTPUTS, Prediction
from models.siglip import WIDTH

PROMPT_WEIGHTS = WEIGHTS / "mdrum-prompts.safetensors"
TOKEN_WIDTH, CONVERTED, SEMANTIC, ADAPTIVE = 960, 2, 1, 5


class PromptLearner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.converter = nn.Linear(FUSION_WIDTH + len(OUTPUTS), CONVERTED * TOKEN_WIDTH)
        self.semantic = nn.Sequential(nn.Linear(WIDTH, 32), nn.Linear(32, SEMANTIC * TOKEN_WIDTH))
        self.adaptive = nn.Parameter(torch.zeros(ADAPTIVE, TOKEN_WIDTH))

    @classmethod
    def load(cls, file: Path = PROMPT_WEIGHTS) -> "PromptLearner":
        learner = cls()
        learner.load_state_dict(load_file(file))
        return learner.eval()

    def forward(self, prediction: Prediction, image: Tensor) -> Tensor:
        guided = torch.cat([prediction.fusion / 20, prediction.logits.tanh()], -1)
        learned = torch.cat([self.converter(guided), self.semantic(image)], -1)
        tokens = learned.view(len(image), -1, TOKEN_WIDTH)
        return torch.cat([tokens, self.adaptive.expand(len(image), -1, -1)], 1)
