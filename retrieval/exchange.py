"""Reads the user's own fact-checks from a file, and writes the library to one."""

import datetime
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from retrieval import claimreview
from retrieval.record import FactCheck
from retrieval.tables import BadTable, Row, read_lines, read_table, replacing, write_table
from retrieval.tidy import MAX_CLAIM, MAX_NAME, BadRecord, clean, new_check, parse_date

COLUMNS = {
    "claim": ["claimReviewed", "claim text", "statement", "rumour", "rumor", "text"],
    "rating": ["verdict", "ruling", "textual rating", "label"],
    "url": ["link", "fact-check url", "fact-check link", "review url", "source url"],
    "publisher": ["fact-checker", "checked by", "organisation", "organization"],
    "claimant": ["speaker", "claimed by", "who said it"],
    "date": ["date published", "published", "review date", "date checked", "checked on"],
    "title": ["headline"],
    "reason": ["explanation", "conclusion", "finding", "why"],
    "reason_by": [],
    "claim_is_summary": [],
    "paraphrase": [],
}
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
CLAIMREVIEW_SUFFIXES = (".json", ".jsonld")
STREAM_FROM_BYTES = 5_000_000
NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2\d{2,4}\b")
SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)


@dataclass(frozen=True)
class Problem:
    place: str  # "line 7", or "review 7" in a ClaimReview file.
    cause: str
    kept: bool = False  # The row was imported, less the part that `cause` names.

    def __str__(self) -> str:
        return f"{self.place.capitalize()}{'' if self.kept else ' was skipped'}: {self.cause}."


def read_checks(path: Path) -> Iterator[FactCheck | Problem]:
    """Raises `BadTable` if the file as a whole cannot be read."""
    if path.suffix.lower() in TABLE_SUFFIXES:
        return _from_table(path)
    if path.suffix.lower() in CLAIMREVIEW_SUFFIXES and _is_large_claimreview(path):
        return _from_stream(path)
    text = "".join(read_lines(path))
    if text.lstrip().startswith("<"):
        return _from_reviews(claimreview.reviews_in_page(text))
    if '"claimReviewed"' not in text or not text.lstrip().startswith(("{", "[")):
        return _from_table(path)
    try:
        return _from_reviews(claimreview.find_reviews(json.loads(text, strict=False)))
    except (ValueError, RecursionError):
        by_line = path.suffix.lower() not in CLAIMREVIEW_SUFFIXES
        return _from_review_lines(path) if by_line else _from_stream(path)


def _is_large_claimreview(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size < STREAM_FROM_BYTES:
        return False
    with path.open("rb") as file:
        return b'"claimReviewed"' in file.read(STREAM_FROM_BYTES)


def _with_its_date(check: FactCheck, written: str, place: str) -> Iterator[FactCheck | Problem]:
    yield check
    if written and not check.date:
        cause = f"the date {written[:40]!r} is unclear and was left out; write 2024-01-31"
        yield Problem(place, cause, kept=True)


def _from_review(review: claimreview.Json, place: str) -> Iterator[FactCheck | Problem]:
    try:
        check = claimreview.to_check(review, "import")
    except BadRecord as error:
        yield Problem(place, str(error))
    else:
        yield from _with_its_date(check, claimreview.written_date(review), place)


def _from_reviews(reviews: Iterable[claimreview.Json]) -> Iterator[FactCheck | Problem]:
    for count, review in enumerate(reviews, 1):
        yield from _from_review(review, f"review {count}")


def _from_stream(path: Path) -> Iterator[FactCheck | Problem]:
    try:
        with path.open("rb") as file:
            yield from _from_reviews(claimreview.stream_reviews(file))
    except claimreview.BadFeed as error:
        yield Problem("the rest of the file", str(error).rstrip("."))


def _from_review_lines(path: Path) -> Iterator[FactCheck | Problem]:
    for line, source in enumerate(read_lines(path), 1):
        if not source.strip():
            continue
        try:
            reviews = list(claimreview.find_reviews(json.loads(source)))
        except (ValueError, RecursionError):
            reviews = []
        if not reviews:
            yield Problem(f"line {line}", "it is not a ClaimReview in valid JSON")
        for review in reviews:
            yield from _from_review(review, f"line {line}")


def _from_table(path: Path) -> Iterator[FactCheck | Problem]:
    rows = list(read_table(path, COLUMNS, "claim"))
    day_first = _date_order(rows)
    for row in rows:
        place, cells = f"line {row.line}", row.cells
        try:
            if row.problem:
                raise BadRecord(row.problem)
            check = new_check(
                claim=cells["claim"],
                url=re.sub(r"^(?=[\w-]+(\.[\w-]+)+/|www\.)", "https://", cells["url"]),
                publisher=cells["publisher"],
                rating=cells["rating"],
                claimant=cells["claimant"],
                title=cells["title"],
                reason=cells["reason"],
                reason_by=clean(cells["reason_by"][:MAX_NAME]),
                claim_is_summary=cells["claim_is_summary"].lower() in ("true", "1", "yes"),
                paraphrase=clean(cells["paraphrase"][:MAX_CLAIM]) or None,
                date=_date(cells["date"], day_first),
                origin="import",
            )
        except BadRecord as error:
            yield Problem(place, str(error))
        else:
            yield from _with_its_date(check, cells["date"], place)


def _date_order(rows: list[Row]) -> bool | None:
    """Whether the day comes first, if the dates themselves show it and agree."""
    dates = filter(None, (NUMERIC_DATE.match(row.cells.get("date", "")) for row in rows))
    shown = {
        int(date[3]) <= 12
        for date in dates
        if date[2] == "." or (int(date[1]) > 12) != (int(date[3]) > 12)
    }
    return shown.pop() if len(shown) == 1 else None


def _date(text: str, day_first: bool | None) -> datetime.date | None:
    if re.fullmatch(r"[2-6][0-9]{4}", text):
        return SPREADSHEET_EPOCH + datetime.timedelta(int(text))
    return parse_date(text, day_first)


def write_checks(path: Path, checks: list[FactCheck]) -> int:
    """Write the format that the suffix names, and return how many records it holds."""
    if path.suffix.lower() in (".csv", ".xlsx", ".jsonl"):
        write_table(path, list(COLUMNS), (check.model_dump() for check in checks))
        return len(checks)
    if path.suffix.lower() not in CLAIMREVIEW_SUFFIXES:
        raise BadTable(f"{path.name} must end in .json (ClaimReview), .jsonl, .csv or .xlsx.")
    # Postcheck's own wording of a claim would be read as the publisher's.
    items = [{"item": [claimreview.from_check(c)]} for c in checks if not c.claim_is_summary]
    feed = {"@context": "https://schema.org", "@type": "DataFeed", "dataFeedElement": items}
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        json.dump(feed, file, ensure_ascii=False, indent=1)
    return len(items)
