"""The one reader and writer of CSV, xlsx and JSON Lines, as people save them.

It knows nothing about what the rows mean: callers name the columns that they want.
"""

import csv
import datetime
import functools
import io
import itertools
import json
import re
import uuid
from collections import defaultdict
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


def read_text(path: Path) -> str:
    return "".join(read_lines(path))


def read_table(path: Path, columns: Columns, required: str) -> Iterator[Row]:
    """The rows that are not blank. The header is the first row that names the required field."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise BadTable(f"{path.name} is in a format that Postcheck cannot read. Save it as xlsx.")
    if suffix in (".xlsx", ".xlsm"):
        return _read_xlsx(path, columns, required)
    lines = read_lines(path)
    top = list(itertools.islice(lines, HEADER_SEARCH_ROWS))
    if suffix in JSON_SUFFIXES or re.match(r'\s*\{\s*"', "".join(top)):
        may_be_one_value = suffix == ".json" or "".join(top).lstrip().startswith("[")
        return _read_json(itertools.chain(top, lines), columns, may_be_one_value)
    return _read_csv(path, top, lines, columns, required)


@functools.lru_cache(maxsize=256)  # Every line of JSON Lines brings its names again.
def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _places(header: Sequence[str], columns: Columns) -> dict[str, int]:
    names = [_plain(name) for name in header]
    places = {}
    for wanted, aliases in columns.items():
        if name := next((n for n in map(_plain, (wanted, *aliases)) if n in names), None):
            places[wanted] = names.index(name)
    return places


def _refuse_twins(path: Path, header: Sequence[str], place: int) -> None:
    if [*map(_plain, header)].count(_plain(header[place])) > 1:
        raise BadTable(f'{path.name} has two columns named "{header[place]}". Rename one of them.')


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


def _read_json(lines: Iterable[str], columns: Columns, may_be_one_value: bool) -> Iterator[Row]:
    def row(line: int, item: Any) -> Row:
        if not isinstance(item, dict):
            return Row(line, problem="it is not a JSON object")
        return _row(line, list(item.values()), _places(list(item), columns), columns)

    if may_be_one_value:
        lines = list(lines)
        try:
            whole = json.loads("".join(lines))
        except (ValueError, RecursionError):
            pass  # JSON Lines are often named .json.
        else:
            items = whole if isinstance(whole, list) else [whole]
            yield from itertools.starmap(row, enumerate(items, 1))
            return
    for line, source in enumerate(lines, 1):
        if source.strip():
            try:
                yield row(line, json.loads(source))
            except (ValueError, RecursionError):
                yield Row(line, problem="it is not valid JSON")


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


def _read_csv(
    path: Path, top: list[str], rest: Iterable[str], columns: Columns, required: str
) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    headers = [
        (len(places), -line, -DELIMITERS.index(delimiter), cells, places)
        for delimiter in DELIMITERS
        for line, cells, _ in _csv_rows(top, delimiter)
        if cells and required in (places := _places(cells, columns))
    ]
    if not headers:
        raise _no_header(path, columns, required)
    _, line, choice, header, places = max(headers, key=lambda header: header[:3])
    _refuse_twins(path, header, places[required])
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
            yield _row(at, cells, places, columns)


def _read_xlsx(path: Path, columns: Columns, required: str) -> Iterator[Row]:
    from openpyxl import load_workbook

    try:
        book = load_workbook(io.BytesIO(path.read_bytes()), data_only=True)
    except Exception as error:  # openpyxl lets zip and XML errors of many kinds through.
        raise BadTable(f"Cannot read {path.name} as an xlsx workbook: {error}") from error
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        rows = _filled_cells(sheet)
        top = {line: _values(cells) for line, cells in rows.items() if line <= HEADER_SEARCH_ROWS}
        headers = {line: _places(names, columns) for line, names in top.items()}
        usable = [line for line, places in headers.items() if required in places]
        if not usable:
            continue
        header = max(usable, key=lambda line: len(headers[line]))
        places = headers[header]
        _refuse_twins(path, top[header], places[required])
        for merged in sheet.merged_cells.ranges:
            if merged.min_col == merged.max_col and merged.min_row > header:
                for line, column in merged.cells:
                    rows[line][column - 1] = merged.start_cell
        for line, cells in sorted(rows.items()):
            found = {
                name: _cell_text(cells[at].value) for name, at in places.items() if at in cells
            }
            if link := getattr(cells.get(places.get("url", -1)), "hyperlink", None):
                found["url"] = link.target or found["url"]
            if line > header and any(_cell_text(cell.value) for cell in cells.values()):
                yield Row(line, dict.fromkeys(columns, "") | found)
        return
    raise _no_header(path, columns, required)


def _filled_cells(sheet: Any) -> defaultdict[int, dict[int, Any]]:
    """By row and place. `iter_rows` would make every cell up to the furthest formatted one."""
    rows: defaultdict[int, dict[int, Any]] = defaultdict(dict)
    for (line, column), cell in sorted(sheet._cells.items()):
        if cell.value is not None:
            rows[line][column - 1] = cell
    return rows


def _values(cells: Mapping[int, Any]) -> list[str]:
    return [_cell_text(cells[at].value) if at in cells else "" for at in range(max(cells) + 1)]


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
