"""Converter for `load_converted`: writes a text encoder as ONNX, with a vector for each token.

python -m models.export_words OUT MODEL float32|int8 [ADAPTER]
"""

import sys
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from models.adapters import merge_adapter
from models.int8 import prepare_for_int8, quantise


class _States(torch.nn.Module):
    def __init__(self, name: str, precision: str, adapter: str | None) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(name, attn_implementation="eager")
        if adapter:
            merge_adapter(self.model, Path(adapter))
        if precision == "int8":
            prepare_for_int8(self.model)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        layers = self.model(input_ids=ids, output_hidden_states=True).hidden_states
        # The middle layer keeps the grammar and tone that the last gives up for meaning.
        return torch.cat([layers[len(layers) // 2], layers[-1]], dim=-1)


def export(out: Path, name: str, precision: str, adapter: str | None = None) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.backend_tokenizer.save(str(out / "tokenizer.json"))
    ids = tokenizer(["Words to trace."] * 2, return_tensors="pt")["input_ids"]
    torch.onnx.export(
        _States(name, precision, adapter).eval(),
        (ids,),
        out / "model.onnx",
        input_names=["ids"],
        output_names=["states"],
        dynamic_axes={each: {0: "batch", 1: "tokens"} for each in ("ids", "states")},
        dynamo=False,
    )
    if precision == "int8":
        quantise(out / "model.onnx")


if __name__ == "__main__":
    export(Path(sys.argv[1]), *sys.argv[2:])
