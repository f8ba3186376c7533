"""The one reader and writer of CSV, xlsx and JSON Lines, as people save them.

It knows nothing about what the rows mean: callers name the columns that they want.
"""

import csv
import datetime
import io
import itertools
import json
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from models.errors import PostcheckError

Columns = Mapping[str, Sequence[str]]  # A field, and its other names in order of preference.
DELIMITERS = ",;\t|"
HEADER_SEARCH_ROWS = 30
MAX_XLSX_CELL = 32_767
FORMULA = re.compile(r"'*[=+\-@\t\r]")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


class BadTable(PostcheckError):
    """The file as a whole cannot be read or written."""


@dataclass(frozen=True)
class Row:
    line: int  # As an editor or spreadsheet numbers it.
    cells: dict[str, str] = field(default_factory=dict)  # Every wanted field; "" where absent.
    problem: str | None = None  # Why this row could not be read. The others still are.


def read_text(path: Path) -> str:
    import ftfy

    try:
        text, _ = ftfy.guess_bytes(path.read_bytes())
    except OSError as error:
        raise BadTable(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise BadTable(f"{path.name} is not readable text. Save it as UTF-8.") from error
    return text.removeprefix("\ufeff")


def read_table(path: Path, columns: Columns, required: str) -> Iterator[Row]:
    """The rows that are not blank. The header is the first row that names the required field."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise BadTable(f"{path.name} is in a format that Postcheck cannot read. Save it as xlsx.")
    if suffix in (".xlsx", ".xlsm"):
        return _read_xlsx(path, columns, required)
    text = read_text(path)
    if suffix in JSON_SUFFIXES or re.match(r'\s*\{\s*"', text):
        return _read_json(path, text, columns, required)
    return _read_csv(path, text, columns, required)


def _places(header: Sequence[str], columns: Columns) -> dict[str, int]:
    def plain(name: str) -> str:
        return re.sub(r"[\W_]+", "", name.casefold())

    names = [plain(name) for name in header]
    places = {}
    for wanted, aliases in columns.items():
        if name := next((plain(n) for n in (wanted, *aliases) if plain(n) in names), None):
            places[wanted] = names.index(name)
    return places


def _no_header(path: Path, columns: Columns, required: str) -> BadTable:
    names = ", ".join(f'"{name}"' for name in (required, *columns[required]))
    return BadTable(f"{path.name} needs a header row with a column named one of: {names}.")


def _cell_text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    text = "" if value is None else str(value)
    return text.replace("\r\n", "\n").strip().encode(errors="replace").decode()


def _row(line: int, values: Sequence[Any], places: Mapping[str, int], columns: Columns) -> Row:
    found = {name: _cell_text(values[at]) for name, at in places.items() if at < len(values)}
    return Row(line, dict.fromkeys(columns, "") | found)


def _read_json(path: Path, text: str, columns: Columns, required: str) -> Iterator[Row]:
    def row(line: int, item: Any) -> Row:
        if not isinstance(item, dict):
            return Row(line, problem="it is not a JSON object")
        return _row(line, list(item.values()), _places(list(item), columns), columns)

    if path.suffix.lower() == ".json" or text.lstrip().startswith("["):
        try:
            whole = json.loads(text)
        except (ValueError, RecursionError):
            pass  # JSON Lines are often named .json.
        else:
            items = whole if isinstance(whole, list) else [whole]
            yield from itertools.starmap(row, enumerate(items, 1))
            return
    for line, source in enumerate(io.StringIO(text, newline=None), 1):
        if source.strip():
            try:
                yield row(line, json.loads(source))
            except (ValueError, RecursionError):
                yield Row(line, problem="it is not valid JSON")


def _csv_rows(lines: list[str], delimiter: str, start: int) -> Iterator[tuple[int, Any]]:
    """(line, cells), or (line, None) for a stray quote, which must not swallow the next rows."""
    while start < len(lines):
        rest = (lines[at] for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        first = start
        try:
            for cells in reader:
                yield start + 1, cells
                start = first + reader.line_num
        except csv.Error:
            start += 1
            yield start, None


def _read_csv(path: Path, text: str, columns: Columns, required: str) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    lines = list(io.StringIO(text, newline=""))
    headers = [
        (len(places), len(cells), -line, -DELIMITERS.index(delimiter), places)
        for delimiter in DELIMITERS
        for line, cells in _csv_rows(lines[:HEADER_SEARCH_ROWS], delimiter, 0)
        if cells and required in (places := _places(cells, columns))
    ]
    if not headers:
        raise _no_header(path, columns, required)
    _, width, line, choice, places = max(headers, key=lambda header: (header[0], *header[2:4]))
    delimiter = DELIMITERS[-choice]
    for at, cells in _csv_rows(lines, delimiter, -line):
        if width == 1 and (cells is None or len(cells) > 1):
            cells = [lines[at - 1]]  # A plain list of lines needs no quoting.
        if cells is None:
            yield Row(at, problem="a quotation mark is not closed, or is not doubled")
        elif "".join(cells[width:]).strip():
            problem = f"it has more cells than the header; quote any text that holds {delimiter!r}"
            yield Row(at, problem=problem)
        elif "".join(cells).strip():
            cells = [
                cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells
            ]
            yield _row(at, cells, places, columns)


def _read_xlsx(path: Path, columns: Columns, required: str) -> Iterator[Row]:
    from openpyxl import load_workbook

    try:
        book = load_workbook(io.BytesIO(path.read_bytes()), data_only=True)
    except Exception as error:  # openpyxl lets zip and XML errors of many kinds through.
        raise BadTable(f"Cannot read {path.name} as an xlsx workbook: {error}") from error
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        top = sheet.iter_rows(max_row=HEADER_SEARCH_ROWS, values_only=True)
        headers = [_places([_cell_text(value) for value in values], columns) for values in top]
        usable = [places for places in headers if required in places]
        if not usable:
            continue
        places = max(usable, key=len)
        for merged in list(sheet.merged_cells.ranges):
            if merged.min_col == merged.max_col and merged.min_row > headers.index(places) + 1:
                value = merged.start_cell.value
                sheet.unmerge_cells(merged.coord)
                for position in merged.cells:
                    sheet.cell(*position, value)
        for cells in sheet.iter_rows(min_row=headers.index(places) + 2):
            values = [cell.value for cell in cells]
            if (at := places.get("url")) is not None and cells[at].hyperlink:
                values[at] = cells[at].hyperlink.target or values[at]
            if any(map(_cell_text, values)):
                yield _row(cells[0].row, values, places, columns)
        return
    raise _no_header(path, columns, required)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes `path`'s place only when it is whole."""
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.unfinished")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise BadTable(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def write_table(path: Path, names: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write the format that the suffix names. Text never becomes a formula."""
    writers = {".csv": _write_csv, ".xlsx": _write_xlsx, ".jsonl": _write_jsonl}
    if (write := writers.get(path.suffix.lower())) is None:
        raise BadTable(f"{path.name} must end in one of: {', '.join(writers)}.")
    with replacing(path) as scratch:
        write(scratch, names, ([row.get(name) for name in names] for row in rows))


def _write_jsonl(path: Path, names: Sequence[str], rows: Iterable[list[Any]]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        for values in rows:
            item = dict(zip(names, values, strict=True))
            file.write(json.dumps(item, ensure_ascii=False, default=str) + "\n")


def _write_csv(path: Path, names: Sequence[str], rows: Iterable[list[Any]]) -> None:
    # Excel needs the byte-order mark to read UTF-8, and the apostrophe to leave "=…" as text.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows(
            [f"'{v}" if isinstance(v, str) and FORMULA.match(v) else v for v in values]
            for values in itertools.chain([list(names)], rows)
        )


def _write_xlsx(path: Path, names: Sequence[str], rows: Iterable[list[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        legal = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", " ", value)
        text = WriteOnlyCell(sheet, legal[:MAX_XLSX_CELL])
        text.data_type = "s"
        return text

    with path.open("wb") as file:
        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        sheet.freeze_panes = "A2"
        for values in itertools.chain([list(names)], rows):
            sheet.append([cell(value) for value in values])
        book.save(file)
