"""Imports point one way, never reach recipes or benchmarks, and switch on no telemetry."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
HIGHEST_FIRST = ["evaluation", "training", "assistant", "tools", "retrieval", "models", "prompts"]


def imported_packages(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.split(".")[0]


@pytest.mark.parametrize("layer", HIGHEST_FIRST[2:])
def test_no_layer_imports_one_above_it(layer):
    above = set(HIGHEST_FIRST[: HIGHEST_FIRST.index(layer)])
    files = list((ROOT / layer).rglob("*.py"))
    assert files
    assert {file.name for file in files if above & set(imported_packages(file))} == set()


@pytest.mark.parametrize("module", ["assistant.cli", "assistant.wiring", "assistant.web.server"])
def test_no_runtime_is_imported_with_its_telemetry_on(module):
    script = f"""
import os, sys
switches = dict(onnxruntime="ORT_DISABLE_TELEMETRY", huggingface_hub="HF_HUB_DISABLE_TELEMETRY")
for name in switches.values():
    os.environ.pop(name, None)
def watch(event, arguments):
    if event == "import" and arguments[0] in switches:
        print(os.environ.get(switches[arguments[0]]))
sys.addaudithook(watch)
import {module}, onnxruntime, huggingface_hub
"""
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert set(shown.split()) == {"1"}
