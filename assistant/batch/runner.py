"""Checks a stream of posts a batch at a time, on the path that the chat uses."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence

from assistant.batch.entry import Entry
from assistant.report import ALL_PARTS, Report, ReportPart
from assistant.wiring import Services
from models.errors import PostcheckError
from tools.misinfocorrect.record import Style

BATCH = 16


def check_queue(
    services: Services,
    entries: Iterable[Entry],
    parts: Collection[ReportPart] = ALL_PARTS,
    owner: str = "local",
    style: Style = "friend",
) -> Iterator[Report]:
    """One report for each entry, in order. A bad entry gets its own `error`."""
    for batch in _batches(entries):
        yield from _check_batch(services, batch, parts, owner, style)


def warm_up(services: Services, parts: Collection[ReportPart]) -> None:
    """Load the models. Without the first one, every row of a long queue would fail alike."""
    (report,) = check_queue(services, [Entry("warm-up", "Vaccines cause autism.")], parts)
    if report.error and not (report.verdict or report.frames):
        raise PostcheckError(report.error)


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    remaining = iter(entries)
    while batch := [entry.loaded() for entry in itertools.islice(remaining, BATCH)]:
        yield batch


def _check_batch(
    services: Services,
    batch: Sequence[Entry],
    parts: Collection[ReportPart],
    owner: str,
    style: Style,
) -> list[Report]:
    from assistant.checking import check_posts  # Brings LangChain, which would slow the server.

    posts = [entry.post() for entry in batch if _has_content(entry)]
    checked = iter(check_posts(services, posts, parts, owner, style))
    reports = [next(checked) if _has_content(entry) else Report(id=entry.id) for entry in batch]
    for entry, report in zip(batch, reports, strict=True):
        if entry.problem:
            report.add_error(entry.problem)
    return reports


def _has_content(entry: Entry) -> bool:
    return bool(entry.text) or entry.picture is not None
