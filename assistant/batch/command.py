"""`postcheck batch`: from a file of posts to a file of reports, with progress and resumption."""

import itertools
import logging
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from assistant.batch.cluster import check_address, check_on_cluster
from assistant.batch.entry import Entry
from assistant.batch.journal import Journal
from assistant.batch.output import SUFFIXES, write_reports
from assistant.batch.runner import check_queue, warm_up
from assistant.batch.sources import read_posts
from assistant.batch.spool import Spool
from assistant.report import ALL_PARTS, Report, ReportPart
from assistant.settings import Settings
from assistant.wiring import Services
from models.errors import PostcheckError
from tools.misinfocorrect.record import Style

SHEET_ROWS = 1_048_575  # All that Excel holds under a header.
LOGGED_EVERY_SECONDS = 30
log = logging.getLogger("postcheck.batch")


def run_batch(
    file: Path,
    out: Path,
    only: str | None = None,
    style: Style = "friend",
    column: str | None = None,
    ray: str | None = None,
    workers: int | None = None,
) -> None:
    parts = _parts(only)
    _check_paths(file, out)
    if ray:
        check_address(ray)
    journal = Journal(out, f"{parts} {style}")
    with tempfile.TemporaryFile() as scratch:
        # Read to its end first, so that a bad file is refused before any model loads.
        written = [out, journal.path, journal.lock_file]  # They may lie in the folder being read.
        entries = Spool(scratch, read_posts(file, column, own_files=True, leave_out=written))
        if not (total := len(entries)):
            raise PostcheckError(f"{file} holds no posts.")
        if total > SHEET_ROWS and out.suffix.lower() == ".xlsx":
            raise PostcheckError(f"{total:,} posts do not fit in a sheet. Write .csv or .jsonl.")
        with journal.held():
            if done := journal.resume(entries):
                log.info("Resuming: %s of %s posts are done.", f"{done:,}", f"{total:,}")
            if done < total:
                services = Services(Settings())
                services.library.fill()
                rest, count = itertools.islice(entries, done, None), total - done
                if ray:
                    reports = check_on_cluster(services, rest, count, parts, style, ray, workers)
                else:
                    warm_up(services, parts)
                    reports = check_queue(services, rest, parts, style=style)
                _record(journal, itertools.islice(entries, done, None), reports, done, total)
            write_reports(out, journal.reports())
            _summarise(journal.reports(), out)


def _parts(only: str | None) -> list[ReportPart]:
    named = set((only or "").lower().replace(",", " ").split()) or set(ALL_PARTS)
    if unknown := named.difference(ALL_PARTS):
        raise PostcheckError(f"--only takes {', '.join(ALL_PARTS)}; not {', '.join(unknown)}.")
    return [part for part in ALL_PARTS if part in named]


def _check_paths(file: Path, out: Path) -> None:
    if not file.exists():
        raise PostcheckError(f"There is no file or folder named {file}.")
    if not (file.is_file() or file.is_dir()):
        raise PostcheckError(f"{file} must be a saved file or a folder.")
    if out.suffix.lower() not in SUFFIXES or out.is_dir():
        raise PostcheckError(f"--out must name a file that ends in one of: {', '.join(SUFFIXES)}.")
    if out.exists() and out.samefile(file):
        raise PostcheckError("--out names the file of posts itself. Choose another name.")


def _record(
    journal: Journal, entries: Iterable[Entry], reports: Iterable[Report], done: int, total: int
) -> None:
    pause = 0.2 if sys.stderr.isatty() else LOGGED_EVERY_SECONDS
    bar = tqdm(reports, "Checking", total, initial=done, unit=" posts", mininterval=pause)
    with bar, logging_redirect_tqdm([logging.getLogger("postcheck")]):
        try:
            for report, entry in zip(bar, entries, strict=True):
                journal.append(entry, report)
        except KeyboardInterrupt:
            log.info("Stopped. Run the same command to go on from here.")
            raise


def _summarise(reports: Iterable[Report], out: Path) -> None:
    verdicts: Counter[str] = Counter()
    total, failed, first_failure = 0, 0, ""
    for report in reports:
        total, failed = total + 1, failed + bool(report.error)
        if report.verdict:
            verdicts[report.verdict] += 1
        if report.error and not first_failure:
            first_failure = f"{report.id}: {report.error}"
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
    log.info("Wrote %s reports to %s%s.", f"{total:,}", out, counts and f": {counts}")
    if failed:
        log.warning("Reports with an error: %s. The first is %r", f"{failed:,}", first_failure)
