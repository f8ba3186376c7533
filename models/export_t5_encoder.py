"""Converter for `load_converted`: writes the lower layers of T5's encoder for CTranslate2 in int8.

python -m models.export_t5_encoder OUT MODEL LAYERS
"""

import sys
from pathlib import Path

from ctranslate2.converters.transformers import T5Loader
from ctranslate2.specs import TransformerEncoderModelSpec
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


def export(out: Path, name: str, layers: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.backend_tokenizer.save(str(out / "tokenizer.json"))
    model = AutoModelForSeq2SeqLM.from_pretrained(name, num_layers=int(layers))
    loader = T5Loader()
    spec = TransformerEncoderModelSpec(loader.get_model_spec(model).encoder)
    spec.register_vocabulary(loader.get_vocabulary(model, tokenizer))
    spec.validate()
    spec.optimize(quantization="int8")
    (out / "model").mkdir()
    spec.save(str(out / "model"))


if __name__ == "__main__":
    export(Path(sys.argv[1]), *sys.argv[2:])
