"""Converter for `load_converted`: writes SigLIP's two towers as int8 ONNX.

python -m models.export_siglip OUT MODEL
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from transformers import AutoModel, AutoTokenizer

from models.int8 import quantise
from models.siglip import DEPTHS, GRID, IMAGE_SIZE, TEXT_TOKENS, WIDTH


class _Vision(torch.nn.Module):
    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        hidden, grids = self.tower.embeddings(pixels), []
        for depth, layer in enumerate(self.tower.encoder.layers, 1):
            hidden = layer(hidden, None)
            if depth in DEPTHS:
                patches = torch.nn.functional.layer_norm(hidden, (WIDTH,))
                grid = patches.transpose(1, 2).reshape(1, WIDTH, 2 * GRID, 2 * GRID)
                grids.append(torch.nn.functional.avg_pool2d(grid, 2).flatten(2).transpose(1, 2))
        embedding = self.tower.head(self.tower.post_layernorm(hidden))
        return torch.nn.functional.normalize(embedding), torch.cat(grids)


class _Text(torch.nn.Module):
    def __init__(self, tower: Any) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        hidden = words + self.tower.embeddings.position_embedding.weight
        for layer in self.tower.encoder.layers:
            hidden = layer(hidden, None)
        embedding = self.tower.head(self.tower.final_layer_norm(hidden[:, -1]))
        return torch.nn.functional.normalize(embedding)


def _write(network: torch.nn.Module, sample: torch.Tensor, file: Path) -> None:
    with torch.no_grad():
        torch.onnx.export(network.eval(), (sample,), file, input_names=["input"], dynamo=False)
    # These layers read a few huge activations, which eight bits cannot hold beside the rest.
    delicate = [node.name for node in onnx.load(file).graph.node if "/fc2" in node.name]
    quantise(file, except_nodes=delicate)


def export(out: Path, name: str) -> None:
    model = AutoModel.from_pretrained(name, attn_implementation="eager")
    AutoTokenizer.from_pretrained(name).backend_tokenizer.save(str(out / "tokenizer.json"))
    words = model.text_model.embeddings.token_embedding.weight
    np.save(out / "words.npy", words.detach().half().numpy())
    _write(
        _Vision(model.vision_model), torch.zeros(1, 3, IMAGE_SIZE, IMAGE_SIZE), out / "vision.onnx"
    )
    _write(_Text(model.text_model), torch.zeros(1, TEXT_TOKENS, WIDTH), out / "text.onnx")


if __name__ == "__main__":
    export(Path(sys.argv[1]), sys.argv[2])
