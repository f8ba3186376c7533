"""Quantises an exported encoder to eight bits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic


class _ScaledByToken(torch.nn.Module):
    """The same linear layer, with each token's input brought to one range and back."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.linear = linear

    def forward(self, activations: torch.Tensor) -> torch.Tensor:
        scale = activations.amax(-1, keepdim=True).clamp(min=0.2)  # GELU is never below -0.17.
        output = torch.nn.functional.linear(activations / scale, self.linear.weight)
        return output * scale + self.linear.bias


def prepare_for_int8(backbone: Any) -> None:
    """Make an encoder of BERT's family safe to quantise, with the same output.

    Dynamic int8 gives a whole input one scale, and a few tokens have huge feed-forward activations
    that would round all the others to nothing.
    """
    for layer in backbone.encoder.layer:
        layer.output.dense = _ScaledByToken(layer.output.dense)
    # The word vectors would otherwise take most of the memory.
    words = backbone.embeddings.word_embeddings.half()
    words.register_forward_hook(lambda module, inputs, output: output.float())


def quantise(file: Path, except_nodes: Sequence[str] = ()) -> None:
    quantize_dynamic(
        file,
        file,
        op_types_to_quantize=["MatMul"],
        nodes_to_exclude=list(except_nodes),
        per_channel=True,
        reduce_range=True,  # Seven-bit weights cannot saturate on processors without VNNI.
        weight_type=QuantType.QInt8,
    )
