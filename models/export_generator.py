"""Converter for `load_converted`: writes T5 or GPT-2, with any adapter, for CTranslate2 in int8.

python -m models.export_generator OUT MODEL [ADAPTER]
"""

import sys
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter
from transformers import AutoTokenizer

from models.adapters import merge_adapter


class _Adapted(TransformersConverter):
    adapter: str | None = None

    def load_model(self, *arguments: Any, **options: Any) -> Any:
        model = super().load_model(*arguments, **options)
        if self.adapter:
            merge_adapter(model, Path(self.adapter))
        return model


def export(out: Path, name: str, adapter: str | None = None) -> None:
    AutoTokenizer.from_pretrained(name).backend_tokenizer.save(str(out / "tokenizer.json"))
    converter = _Adapted(name)
    converter.adapter = adapter
    converter.convert(str(out / "model"), quantization="int8")


if __name__ == "__main__":
    export(Path(sys.argv[1]), *sys.argv[2:])
