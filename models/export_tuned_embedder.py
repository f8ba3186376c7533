"""Converter for `load_converted`: writes a sentence embedder as ONNX, with an adapter folded in.

python -m models.export_tuned_embedder OUT MODEL ADAPTER
"""

import sys
import tempfile
from pathlib import Path

from sentence_transformers import SentenceTransformer

from models.adapters import merge_adapter
from models.export_text import export


def main(out: Path, name: str, adapter: Path) -> None:
    model = SentenceTransformer(name, device="cpu")
    merge_adapter(model[0].auto_model, adapter)
    with tempfile.TemporaryDirectory(dir=out) as merged:
        model.save(merged, create_model_card=False)
        export(out, merged, "embedder", "float32")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
