"""The reports of an unfinished run, kept beside its output so that the same command resumes.

Each line is a digest of the post and the run's options, a space, and the report.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from assistant.batch.entry import Entry
from assistant.report import Report
from models.errors import PostcheckError

FORMAT = 1  # Part of every digest, so that another version's lines are checked afresh.


class Journal:
    def __init__(self, out: Path, options: str) -> None:
        self.path = out.with_name(f"{out.name}.progress")
        self.lock_file = out.with_name(f"{self.path.name}.lock")
        self._options = options

    @contextmanager
    def held(self) -> Iterator[None]:
        """For one run at a time. A run that ends well, or did nothing, leaves no journal."""
        lock = FileLock(self.lock_file, blocking=False)
        try:
            with lock:
                self.path.touch()
                try:
                    yield
                    self.path.unlink()
                finally:
                    if self.path.exists() and not self.path.stat().st_size:
                        self.path.unlink()
        except Timeout as error:
            raise PostcheckError(f"Another run is writing {self.path.stem}.") from error
        except OSError as error:
            raise PostcheckError(
                f"Cannot write {self.path.with_suffix('')}: {error.strerror}."
            ) from error
        finally:
            if not self.path.exists():
                with suppress(OSError):
                    self.lock_file.unlink()

    def resume(self, entries: Iterable[Entry]) -> int:
        """How many of the first entries are done. What follows a changed or torn line is cut."""
        done = size = 0
        with self.path.open("r+b") as file:
            for line, entry in zip(file, entries, strict=False):
                if not (line.startswith(self._digest(entry)) and _is_whole(line)):
                    break
                done, size = done + 1, size + len(line)
            file.truncate(size)
        return done

    def append(self, entry: Entry, report: Report) -> None:
        with self.path.open("ab") as file:
            file.write(b"%s %s\n" % (self._digest(entry), report.model_dump_json().encode()))

    def reports(self) -> Iterator[Report]:
        with self.path.open("rb") as file:
            for line in file:
                yield _report(line)

    def _digest(self, entry: Entry) -> bytes:
        entry = entry.loaded()
        words = ascii((FORMAT, self._options, entry.id, entry.text, entry.problem)).encode()
        return hashlib.sha256(words + (entry.post().image or b"")).hexdigest()[:24].encode()


def _report(line: bytes) -> Report:
    return Report.model_validate_json(line.partition(b" ")[2])


def _is_whole(line: bytes) -> bool:
    try:
        _report(line)
    except ValueError:
        return False
    return line.endswith(b"\n")
