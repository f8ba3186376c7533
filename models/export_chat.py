"""Converter for `load_converted`: writes a chat model for CTranslate2, in int8.

python -m models.export_chat OUT MODEL
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from ctranslate2.converters import TransformersConverter
from ctranslate2.specs.common_spec import LinearSpec
from ctranslate2.specs.model_spec import visit_spec
from transformers import AutoTokenizer


class SevenBitConverter(TransformersConverter):
    """Eight-bit products saturate on processors without VNNI, and the model then writes noise."""

    def _load(self) -> Any:
        spec = super()._load()
        visit_spec(spec, _quantize)
        return spec


def _quantize(layer: Any, path: str, value: Any) -> None:
    if isinstance(layer, LinearSpec) and path.endswith("/weight"):
        weight = value.float()
        scale = 63 / weight.abs().amax(dim=1).clamp(min=1e-8)
        layer.weight = (weight * scale[:, None]).round().to(torch.int8).detach().numpy()
        layer.weight_scale = scale.detach().numpy()


def export(out: Path, name: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.backend_tokenizer.save(str(out / "tokenizer.json"))
    chat = {
        "template": tokenizer.get_chat_template(),
        "named_tokens": tokenizer.special_tokens_map,
        "end_tokens": [tokenizer.eos_token_id],
    }
    (out / "chat.json").write_text(json.dumps(chat), encoding="utf-8")
    converter = SevenBitConverter(name, load_as_float16=True, low_cpu_mem_usage=True)
    converter.convert(str(out / "model"))


if __name__ == "__main__":
    export(Path(sys.argv[1]), sys.argv[2])
