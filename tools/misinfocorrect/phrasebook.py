"""Reads phrases.toml: the words of a reply that state no fact."""

import tomllib
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from tools.misinfocorrect.words import sentences


@cache
def _book() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


def phrases(table: str, group: str, *keys: str) -> list[str]:
    """The list under the first of `keys` that the group has, or else its plain one."""
    tables = _book()[table]
    lists = tables.get(group, tables.get("private", {}) if group in ("family", "friend") else {})
    return next((lists[key] for key in (*keys, "plain") if key in lists), [])


@cache
def courtesies(*tables: str) -> frozenset[str]:
    """Each sentence of these tables that a reply can do without, unlike advice about a scam."""
    groups = [group for table in tables for group in _book()[table].values()]
    listed = (text for group in groups for key in group.keys() - {"scam"} for text in group[key])
    return frozenset(sentence for text in listed for sentence in sentences(text))


def pick(options: Sequence[str], seed: str, turn: int = 0) -> str:
    """Always the same for a seed, and the next one along for each turn. Empty if there is none."""
    start = zlib.crc32(f"{seed} {options}".encode())
    return options[(start + turn) % len(options)] if options else ""
