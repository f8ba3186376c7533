"""What every format shares: finding the wanted columns in a header, and making a row of text."""

import datetime
import functools
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from models.errors import PostcheckError
from retrieval.tidy import mended

Columns = Mapping[str, Sequence[str]]  # A field, and its other names in order of preference.
HEADER_SEARCH_ROWS = 30
FORMULA = re.compile(r"'*[=+\-@\t\r]")


class BadTable(PostcheckError):
    """The file as a whole cannot be read or written."""


@dataclass(frozen=True)
class Row:
    line: int  # As an editor or spreadsheet numbers it.
    cells: dict[str, str] = field(default_factory=dict)  # Every wanted field; "" where absent.
    problem: str | None = None  # Why this row could not be read. The others still are.


@functools.lru_cache(maxsize=256)  # Every line of JSON Lines brings its names again.
def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def find_columns(header: Sequence[str], columns: Columns) -> dict[str, int]:
    names = [_plain(name) for name in header]
    places = {}
    for wanted, aliases in columns.items():
        if name := next((n for n in map(_plain, (wanted, *aliases)) if n in names), None):
            places[wanted] = names.index(name)
    return places


def refuse_twins(path: Path, header: Sequence[str], place: int) -> None:
    if [*map(_plain, header)].count(_plain(header[place])) > 1:
        raise BadTable(f'{path.name} has two columns named "{header[place]}". Rename one of them.')


def no_header(path: Path, columns: Columns, required: str) -> BadTable:
    names = ", ".join(f'"{name}"' for name in (required, *columns[required]))
    return BadTable(f"{path.name} needs a header row with a column named one of: {names}.")


def cell_text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    text = "" if value is None else str(value)
    return mended(text.replace("\r\n", "\n").strip())


def make_row(line: int, values: Sequence[Any], places: Mapping[str, int], columns: Columns) -> Row:
    found = {name: cell_text(values[at]) for name, at in places.items() if at < len(values)}
    return Row(line, dict.fromkeys(columns, "") | found)
