"""Loads a transformers sequence classifier for training or export."""

from typing import Any

import torch
from transformers import AutoModelForSequenceClassification

from models.text_network import PAIR_TOKENS


def load_classifier(name: str) -> Any:
    model = AutoModelForSequenceClassification.from_pretrained(
        name, attn_implementation="eager", dtype=torch.float32
    )
    return _with_short_reach(model) if model.config.model_type == "deberta-v2" else model


def _with_short_reach(model: Any) -> Any:
    """DeBERTa scores all 512 relative positions for every token, however short the input.

    Distances under 128 are not bucketed, so keeping only those is exact up to `PAIR_TOKENS`.
    """
    weights = model.state_dict()
    key = "deberta.encoder.rel_embeddings.weight"
    middle = len(weights[key]) // 2
    weights[key] = weights[key][middle - PAIR_TOKENS : middle + PAIR_TOKENS]
    model.config.position_buckets = -1
    model.config.max_relative_positions = PAIR_TOKENS
    shorter = AutoModelForSequenceClassification.from_config(model.config, dtype=torch.float32)
    shorter.load_state_dict(weights)
    return shorter.eval()


class _ScaledByToken(torch.nn.Module):
    """The same linear layer, with each token's input brought to one range and back."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.linear = linear

    def forward(self, activations: torch.Tensor) -> torch.Tensor:
        scale = activations.amax(-1, keepdim=True).clamp(min=0.2)  # GELU is never below -0.17.
        output = torch.nn.functional.linear(activations / scale, self.linear.weight)
        return output * scale + self.linear.bias


def prepare_for_int8(deberta: Any) -> None:
    """Make a DeBERTa encoder safe to quantise and cheaper to run, with the same first-token output.

    Dynamic int8 gives a whole input one scale, and a few tokens have huge feed-forward activations
    that would round all the others to nothing.
    """
    for layer in deberta.encoder.layer:
        layer.output.dense = _ScaledByToken(layer.output.dense)
    last_attention = deberta.encoder.layer[-1].attention.output
    last_attention.register_forward_hook(lambda module, inputs, output: output[:, :1])
    # The 128,000 word vectors would otherwise take most of the memory.
    words = deberta.embeddings.word_embeddings.half()
    words.register_forward_hook(lambda module, inputs, output: output.float())
