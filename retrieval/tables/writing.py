"""Writes a table whole or not at all, in a form that a spreadsheet opens as text."""

import csv
import itertools
import json
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from retrieval.tables.rows import FORMULA, BadTable

MAX_XLSX_CELL = 32_767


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
