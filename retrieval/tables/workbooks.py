"""Reads the first sheet of an xlsx workbook that has the required column."""

import io
import math
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from retrieval.tables.rows import (
    HEADER_SEARCH_ROWS,
    BadTable,
    Columns,
    Row,
    cell_text,
    find_columns,
    no_header,
    refuse_twins,
)

RANGE = re.compile(rb"""[<:](?:mergeCell|hyperlink|comment)\s[^<>]*?\bref=["']([$\w]+:[$\w]+)""")
MOST_CELLS_IN_RANGES = 1_000_000  # Just short of one whole column.


def read_workbook(path: Path, columns: Columns, required: str) -> Iterator[Row]:
    from openpyxl import load_workbook

    try:
        data = io.BytesIO(path.read_bytes())
        if _cells_in_ranges(data) > MOST_CELLS_IN_RANGES:
            raise ValueError("whole columns are merged or linked. Undo that, or save it as CSV.")
        book = load_workbook(data, data_only=True)
    except Exception as error:  # openpyxl lets zip and XML errors of many kinds through.
        raise BadTable(f"Cannot read {path.name} as an xlsx workbook: {error}") from error
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        rows = _filled_cells(sheet)
        top = {line: _values(cells) for line, cells in rows.items() if line <= HEADER_SEARCH_ROWS}
        headers = {line: find_columns(names, columns) for line, names in top.items()}
        usable = [line for line, places in headers.items() if required in places]
        if not usable:
            continue
        header = max(usable, key=lambda line: len(headers[line]))
        places = headers[header]
        refuse_twins(path, top[header], places[required])
        for merged in sheet.merged_cells.ranges:
            if merged.min_col == merged.max_col and merged.min_row > header:
                for line, column in merged.cells:
                    rows[line][column - 1] = merged.start_cell
        for line, cells in sorted(rows.items()):
            found = {name: _text(cells[at]) for name, at in places.items() if at in cells}
            if link := getattr(cells.get(places.get("url", -1)), "hyperlink", None):
                found["url"] = link.target or found["url"]
            if line > header and any(_text(cell) for cell in cells.values()):
                yield Row(line, dict.fromkeys(columns, "") | found)
        return
    raise no_header(path, columns, required)


def _cells_in_ranges(data: io.BytesIO) -> int:
    """openpyxl makes an object for each cell of a merged or linked range, however empty."""
    from openpyxl.worksheet.cell_range import CellRange

    with zipfile.ZipFile(data) as parts:
        names = (name for name in parts.namelist() if name.endswith(".xml"))
        ranges = (found for name in names for found in RANGE.findall(parts.read(name)))
        return sum(math.prod(CellRange(found.decode()).size.values()) for found in ranges)


def _text(cell: Any) -> str:
    """Excel stores a carriage return as _x000D_, and some writers an emoji likewise."""
    from openpyxl.utils.escape import unescape

    return cell_text(unescape(cell.value) if isinstance(cell.value, str) else cell.value)


def _filled_cells(sheet: Any) -> defaultdict[int, dict[int, Any]]:
    """By row and place. `iter_rows` would make every cell up to the furthest formatted one."""
    rows: defaultdict[int, dict[int, Any]] = defaultdict(dict)
    for (line, column), cell in sorted(sheet._cells.items()):
        if cell.value is not None:
            rows[line][column - 1] = cell
    return rows


def _values(cells: Mapping[int, Any]) -> list[str]:
    return [_text(cells[at]) if at in cells else "" for at in range(max(cells) + 1)]
