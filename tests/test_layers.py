"""Imports point one way, and the app never imports its recipes or benchmarks."""

import ast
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
