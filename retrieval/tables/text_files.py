"""Reads CSV and JSON, in the encoding that they were saved in. A bad line costs only its row."""

import csv
import functools
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from retrieval.tables.rows import (
    FORMULA,
    BadTable,
    Columns,
    Row,
    find_columns,
    make_row,
    no_header,
    refuse_twins,
)

DELIMITERS = ",;\t|"
SPANS_LINES = re.compile(r"\s*(\[|\{\s*\n)")  # How a single value, not JSON Lines, opens.


def read_lines(path: Path) -> Iterator[str]:
    """With their endings. The whole file is in memory only while its encoding is found."""
    import ftfy

    try:
        encoding = ftfy.guess_bytes(path.read_bytes())[1]
        with path.open(encoding=encoding, newline="") as file:
            yield file.readline().removeprefix("\ufeff")
            yield from file
    except OSError as error:
        raise BadTable(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise BadTable(f"{path.name} is not readable text. Save it as UTF-8.") from error


def read_json(
    path: Path, lines: Iterable[str], columns: Columns, required: str, may_be_one_value: bool
) -> Iterator[Row]:
    def row(line: int, item: Any) -> Row:
        if not isinstance(item, dict):
            return Row(line, problem="it is not a JSON object")
        return make_row(line, list(item.values()), find_columns(list(item), columns), columns)

    def is_row(item: Any) -> bool:
        return isinstance(item, dict) and required in find_columns(list(item), columns)

    if may_be_one_value:
        lines = list(lines)
        if (whole := _one_value(path, "".join(lines))) is not None:
            items = whole if isinstance(whole, list) else [whole]
            if isinstance(whole, dict) and not is_row(whole):
                # Platforms wrap their list, as in {"data": […], "meta": …}.
                lists = (value for value in whole.values() if isinstance(value, list))
                items = next((value for value in lists if any(map(is_row, value))), items)
            yield from itertools.starmap(row, enumerate(items, 1))
            return
    for line, source in enumerate(lines, 1):
        if source.strip():
            try:
                yield row(line, json.loads(source))
            except (ValueError, RecursionError):
                yield Row(line, problem="it is not valid JSON")


def _one_value(path: Path, text: str) -> Any:
    """None for JSON Lines, which are often named .json."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if SPANS_LINES.match(text) and error.msg != "Extra data":
            raise BadTable(f"{path.name} is not valid JSON. {error}.") from error
    except (ValueError, RecursionError):
        pass
    return None


def _csv_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, Any, str]]:
    """(line, cells, its text). A stray quote gives no cells, and must not swallow the next rows."""
    reader = functools.partial(csv.reader, delimiter=delimiter, strict=True, skipinitialspace=True)
    numbered = enumerate(lines, 1)
    taken: list[tuple[int, str]] = []

    def feed(again: list[tuple[int, str]]) -> Iterator[str]:
        for item in itertools.chain(again, numbered):
            taken.append(item)
            yield item[1]

    def alone(source: str) -> list[str] | None:
        try:
            return next(reader([source]))
        except csv.Error:
            return None

    again: list[tuple[int, str]] = []
    while True:
        try:
            for cells in reader(feed(again)):
                yield taken[0][0], cells, taken[0][1]
                taken.clear()
            return
        except csv.Error:
            (line, source), *swallowed = taken
            yield line, None, source
            # A row that opened a quote in between would run into the same fault.
            yield from ((line, alone(source), source) for line, source in swallowed[:-1])
            again = swallowed[-1:]
            taken.clear()


def read_csv(
    path: Path, top: list[str], rest: Iterable[str], columns: Columns, required: str
) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    headers = [
        (len(places), -line, -DELIMITERS.index(delimiter), cells, places)
        for delimiter in DELIMITERS
        for line, cells, _ in _csv_rows(top, delimiter)
        if cells and required in (places := find_columns(cells, columns))
    ]
    if not headers:
        raise no_header(path, columns, required)
    _, line, choice, header, places = max(headers, key=lambda header: header[:3])
    refuse_twins(path, header, places[required])
    delimiter, width = DELIMITERS[-choice], len(header)
    for at, cells, source in _csv_rows(itertools.chain(top, rest), delimiter):
        if at <= -line:
            continue
        if width == 1 and (cells is None or len(cells) > 1):
            cells = [source]  # A plain list of lines needs no quoting.
        if cells is None:
            yield Row(at, problem="a quotation mark is not closed, or is not doubled")
        elif "".join(cells[width:]).strip():
            problem = f"it has more cells than the header; quote any text that holds {delimiter!r}"
            yield Row(at, problem=problem)
        elif "".join(cells).strip():
            cells = [
                cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells
            ]
            yield make_row(at, cells, places, columns)
