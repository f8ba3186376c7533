"""Reads the model-written examples, and splits them the same way on every run."""

import json
import zlib
from pathlib import Path
from typing import Any


def read_jsonl(file: Path) -> list[dict[str, Any]]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def is_held_out(key: str, one_in: int = 8) -> bool:
    return zlib.crc32(key.encode()) % one_in == 0
