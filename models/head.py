"""A small trained network over frozen features, run in NumPy. `training.head` saves one."""

import json
from pathlib import Path

import numpy as np
from safetensors import safe_open

from models.text_network import Floats


def softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Floats = exponentials / exponentials.sum(axis=-1, keepdims=True)
    return probabilities


class Head:
    """Linear layers with ReLU between them; `labels` names the outputs."""

    def __init__(self, file: Path) -> None:
        with safe_open(file, "np") as stored:
            self.labels: list[str] = json.loads(stored.metadata()["labels"])
            self._layers = [
                [stored.get_tensor(f"{depth}.{part}").astype("f4") for part in ("weight", "bias")]
                for depth in range(len(stored.keys()) // 2)
            ]

    def outputs(self, features: Floats) -> Floats:
        for depth, (weight, bias) in enumerate(self._layers):
            features = (np.maximum(features, 0) if depth else features) @ weight + bias
        return features

    def probabilities(self, features: Floats) -> list[dict[str, float]]:
        rows = softmax(self.outputs(features)).tolist()
        return [dict(zip(self.labels, row, strict=True)) for row in rows]
