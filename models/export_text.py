"""Converter for `load_converted`: writes a sentence embedder or a classifier as ONNX.

python -m models.export_text OUT MODEL embedder|classifier float32|int8 [ADAPTER]
"""

import sys
from pathlib import Path
from typing import Any

import onnx
import torch
from transformers import AutoTokenizer

from models.adapters import merge_adapter
from models.classifier import keep_first_token, load_classifier
from models.int8 import prepare_for_int8, quantise


class _Embedding(torch.nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        from sentence_transformers import SentenceTransformer

        self.model = SentenceTransformer(
            name, device="cpu", model_kwargs={"attn_implementation": "eager"}
        )

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        features = self.model({"input_ids": ids, "attention_mask": mask})
        return torch.nn.functional.normalize(features["sentence_embedding"])


class _Logits(torch.nn.Module):
    def __init__(self, name: str, precision: str, adapter: str | None) -> None:
        super().__init__()
        self.model = load_classifier(name)
        if adapter:
            merge_adapter(self.model, Path(adapter))
        if precision == "int8":
            prepare_for_int8(self.model.deberta)
            keep_first_token(self.model.deberta)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.model(input_ids=ids, attention_mask=mask).logits


def export(out: Path, name: str, role: str, precision: str, adapter: str | None = None) -> None:
    network = (_Embedding(name) if role == "embedder" else _Logits(name, precision, adapter)).eval()
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.backend_tokenizer.save(str(out / "tokenizer.json"))
    sample = tokenizer(["A sample sentence to trace.", "Short."], padding=True, return_tensors="pt")
    inputs = (sample["input_ids"], sample["attention_mask"])
    file = out / "model.onnx"
    axes = {0: "batch", 1: "tokens"}
    with torch.no_grad():
        width = network(*inputs).shape[1]
        torch.onnx.export(
            network,
            inputs,
            file,
            input_names=["ids", "mask"],
            output_names=["output"],
            dynamic_axes={"ids": axes, "mask": axes, "output": {0: "batch"}},
            dynamo=False,
        )
    del network
    graph = onnx.load(file)
    graph.graph.output[0].type.tensor_type.shape.dim[1].dim_value = width
    onnx.save(graph, file)
    if precision == "int8":
        quantise(file)


if __name__ == "__main__":
    export(Path(sys.argv[1]), *sys.argv[2:])
