"""Saves the small heads that `models.head` runs."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from models.text_network import Floats


def save_head(file: Path, layers: Sequence[tuple[Floats, Floats]], labels: Sequence[str]) -> None:
    """Each layer is a weight of shape (inputs, outputs) and a bias."""
    weight, bias = layers[-1]
    if (len(bias), len(labels)) == (1, 2):
        # scikit-learn gives two classes one logit; a zero beside it makes softmax equal sigmoid.
        layers = [*layers[:-1], (np.pad(weight, ((0, 0), (1, 0))), np.pad(bias, (1, 0)))]
    tensors = {
        f"{depth}.{part}": np.ascontiguousarray(tensor, np.float32)
        for depth, layer in enumerate(layers)
        for part, tensor in zip(("weight", "bias"), layer, strict=True)
    }
    save_file(tensors, file, metadata={"labels": json.dumps(list(labels))})
