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


def keep_first_token(deberta: Any) -> None:
    """The last feed-forward layer need only run on the token that the classifier reads."""
    last_attention = deberta.encoder.layer[-1].attention.output
    last_attention.register_forward_hook(lambda module, inputs, output: output[:, :1])
