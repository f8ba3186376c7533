"""Writes reports: whole as JSON Lines, or as one flat row each for a spreadsheet."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel

from assistant.report import Report
from retrieval.tables import write_table

SUFFIXES = (".jsonl", ".csv", ".xlsx")


class SheetRow(BaseModel):
    id: str
    text: str
    verdict: str | None
    harm: str | None
    claim: str | None = None
    confidence: float | None = None
    publisher: str | None = None
    rating: str | None = None
    date: str | None = None
    url: str | None = None
    post_stance: str | None = None  # Whether the post asserts or denies what was rated.
    reason: str | None = None
    reason_by: str | None = None
    other_sources: str | None = None
    spread: float | None = None
    writer_intent: str | None = None
    techniques: str | None = None
    image_findings: str | None = None
    reply: str | None
    notice: str | None
    error: str | None


def write_reports(path: Path, reports: Iterable[Report]) -> None:
    """The suffix names the format. An existing file is replaced only once the new one is whole."""
    if path.suffix.lower() == ".jsonl":
        rows = (report.model_dump(mode="json") for report in reports)
        write_table(path, list(Report.model_fields), rows)
    else:
        write_table(path, list(SheetRow.model_fields), (dict(_flat(each)) for each in reports))


def _flat(report: Report) -> SheetRow:
    row = SheetRow(
        **report.model_dump(include={"id", "text", "verdict", "harm", "notice", "error"}),
        reply=report.reply.text if report.reply else None,
    )
    if claim := report.main_claim:
        row.claim, row.confidence = claim.text, round(claim.confidence, 2)
        row.notice = row.notice or claim.note
    if claim and claim.matches:
        source, *others = claim.matches
        row.publisher, row.rating, row.url = source.publisher, source.rating, source.url
        row.date = source.date.isoformat() if source.date else None
        row.post_stance, row.reason = source.relation, source.reason
        row.reason_by = source.reason and (source.reason_by or source.publisher)
        row.other_sources = " ".join(other.url for other in others)
    if frames := report.frames:
        row.spread, row.writer_intent = round(frames.spread, 1), "; ".join(frames.writer_intent)
        row.techniques = "; ".join(technique.name for technique in frames.techniques)
    if report.image:
        row.image_findings = "; ".join(report.image.findings)
    return row
