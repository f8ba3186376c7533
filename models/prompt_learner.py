"""M-DRUM's prompt learner (equation 3), and the frozen SmolVLM that it steers."""

from pathlib import Path
from typing import Any

import torch
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor, nn

from models.cache import WEIGHTS
from models.fusion import FUSION_WIDTH, OUTPUTS, Prediction
from models.lvlm import SMOLVLM, load_pretrained
from models.siglip import WIDTH, square_pixels

PROMPT_WEIGHTS = WEIGHTS / "mdrum-prompts.safetensors"
TOKEN_WIDTH, CONVERTED, SEMANTIC, ADAPTIVE = 960, 2, 1, 5
VIEW_SIZE = 384  # One tile of 36 tokens, where the default is up to 17 tiles of 64.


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


class FrozenLvlm:
    """SmolVLM, fed with embeddings so that learned prompts can stand among its tokens."""

    def __init__(self) -> None:
        from transformers import AutoModelForImageTextToText, AutoTokenizer

        self.tokenizer = load_pretrained(AutoTokenizer, SMOLVLM)
        model = load_pretrained(AutoModelForImageTextToText, SMOLVLM, dtype=torch.float32)
        self.model = model.eval().requires_grad_(False)

    def ids(self, text: str) -> Tensor:
        return torch.tensor(self.tokenizer.encode(text, add_special_tokens=False))

    def embed(self, text: str) -> Tensor:
        return self.model.get_input_embeddings()(self.ids(text))

    @torch.no_grad()
    def view(self, photo: Image.Image) -> Tensor:
        pixels = torch.from_numpy(square_pixels(photo, VIEW_SIZE))
        inner = self.model.model
        return inner.connector(inner.vision_model(pixel_values=pixels).last_hidden_state)[0]

    def question(self, view: Tensor, text: str) -> Tensor:
        """A user's turn, up to where the learned prompts go."""
        opening = self.embed("<|im_start|>User:<fake_token_around_image><global-img>")
        return torch.cat([opening, view, self.embed(f"<fake_token_around_image>{text}")])

    def answer(self, text: str) -> Tensor:
        """What follows the learned prompts."""
        return self.embed(f"<end_of_utterance>\nAssistant:{text}")

    def run(self, embeddings: Tensor, past: Any = None) -> Any:
        text_model = self.model.model.text_model
        return text_model(inputs_embeds=embeddings, cache=past, use_cache=True)

    @torch.no_grad()
    def finish_sentence(self, embeddings: Tensor, max_tokens: int) -> str:
        past, written = None, []
        for _ in range(max_tokens):
            output = self.run(embeddings[None], past)
            token = self.model.lm_head(output.last_hidden_state[0, -1:]).argmax(-1)
            written.append(int(token))
            if "." in self.tokenizer.decode(token) or int(token) in self.tokenizer.all_special_ids:
                break
            past, embeddings = output.cache, self.model.get_input_embeddings()(token)
        return str(self.tokenizer.decode(written, skip_special_tokens=True))
