"""Converter for `load_converted`: writes a chat model for CTranslate2, in int8.

python -m models.export_chat OUT MODEL
"""

import json
import sys
from pathlib import Path

from ctranslate2.converters import TransformersConverter
from transformers import AutoTokenizer


def export(out: Path, name: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.backend_tokenizer.save(str(out / "tokenizer.json"))
    chat = {
        "template": tokenizer.get_chat_template(),
        "named_tokens": tokenizer.special_tokens_map,
        "end_tokens": [tokenizer.eos_token_id],
    }
    (out / "chat.json").write_text(json.dumps(chat), encoding="utf-8")
    converter = TransformersConverter(name, load_as_float16=True, low_cpu_mem_usage=True)
    converter.convert(str(out / "model"), quantization="int8")


if __name__ == "__main__":
    export(Path(sys.argv[1]), sys.argv[2])
