"""The one reader and writer of CSV, xlsx and JSON Lines, as people save them.

It knows nothing about what the rows mean: callers name the columns that they want.
"""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from retrieval.tables.rows import HEADER_SEARCH_ROWS, BadTable, Columns, Row
from retrieval.tables.text_files import read_csv, read_json, read_lines
from retrieval.tables.workbooks import read_workbook
from retrieval.tables.writing import replacing, write_table

__all__ = ["BadTable", "Row", "read_lines", "read_table", "replacing", "write_table"]
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def read_table(path: Path, columns: Columns, required: str) -> Iterator[Row]:
    """The rows that are not blank. The header is the first row that names the required field."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise BadTable(f"{path.name} is in a format that Postcheck cannot read. Save it as xlsx.")
    if suffix in (".xlsx", ".xlsm"):
        return read_workbook(path, columns, required)
    lines = read_lines(path)
    top = list(itertools.islice(lines, HEADER_SEARCH_ROWS))
    if suffix in JSON_SUFFIXES or re.match(r'\s*\{\s*"', "".join(top)):
        may_be_one_value = suffix == ".json" or "".join(top).lstrip().startswith("[")
        return read_json(path, itertools.chain(top, lines), columns, required, may_be_one_value)
    return read_csv(path, top, lines, columns, required)
