"""Runs a benchmark with every int8 model in float32, to see what quantising costs.

python -m evaluation.unquantised evaluation.verdicts CASES --only posts

The float32 copies, and the features cached from them, go in `float32` under POSTCHECK_CACHE.
"""

import os
import runpy
import sys
from pathlib import Path
from typing import Any
from unittest.mock import patch

import ctranslate2

from assistant.settings import Settings
from models import cache

convert = cache._convert


def _convert_here(folder: Path, converter: str, model: str, *arguments: str) -> None:
    """Each converter runs in a new process, which must be patched too."""
    convert(folder, "evaluation.unquantised", model, *arguments, converter)


def _in_float32(runtime: Any) -> Any:
    return lambda path, **options: runtime(path, **options | {"compute_type": "float32"})


def run_benchmark(module: str, *arguments: str) -> None:
    os.environ["POSTCHECK_CACHE"] = str(Settings().cache / "float32")
    runtimes = {
        name: _in_float32(getattr(ctranslate2, name))
        for name in ("Translator", "Generator", "Encoder")
    }
    with patch.object(cache, "_convert", _convert_here), patch.multiple(ctranslate2, **runtimes):
        _run(module, *arguments)


def run_converter(*arguments: str) -> None:
    with (
        patch("onnxruntime.quantization.quantize_dynamic"),
        patch("models.int8.prepare_for_int8"),
        patch("ctranslate2.specs.model_spec.LayerSpec._quantize"),
    ):
        _run(arguments[-1], *arguments[:-1])


def _run(module: str, *arguments: str) -> None:
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    (run_converter if Path(sys.argv[1]).is_dir() else run_benchmark)(*sys.argv[1:])
