"""Loads the declared archives one file at a time, and remembers which are done."""

import json
import logging
import time
from collections.abc import Callable
from pathlib import Path

from models.errors import PostcheckError
from retrieval.archives import Archive, declared, read_archive
from retrieval.database import Database
from retrieval.downloads import fetch
from retrieval.records import Records

RETRY_SECONDS = 3600  # Between attempts at an archive that could not be downloaded.
log = logging.getLogger("postcheck.library")


class Filler:
    def __init__(self, database: Database, cache: Path, mirror: Path | None) -> None:
        self._database = database
        self._cache = cache
        self._mirror = mirror

    def missing(self) -> list[str]:
        """The archives that failed at the last attempt."""
        names: list[str] = json.loads(self._database.note("missing archives") or "[]")
        return names

    def is_due(self) -> bool:
        when, mirror = json.loads(self._database.note("archives tried") or "[0, null]")
        worth_trying = mirror != str(self._mirror) or time.time() - when > RETRY_SECONDS
        return worth_trying and bool(self._lacking())

    def load(self, on_progress: Callable[[float], None]) -> None:
        lacking = self._lacking()
        missing = []
        for done, (archive, url, sha256) in enumerate(lacking):
            on_progress(done / len(lacking))
            try:
                checks = read_archive(archive, fetch(url, sha256, self._cache, self._mirror))
            except PostcheckError as error:
                if archive.name not in missing:
                    log.warning("Skipped the archive “%s”. %s", archive.name, error)
                    missing.append(archive.name)
                continue
            Records(self._database).put(checks, as_of=archive.collected)
            self._database.set_note(f"archive {sha256}")
            log.info("Filling the library: read %d of %d files.", done + 1, len(lacking))
        self._database.set_note("missing archives", json.dumps(missing))
        self._database.set_note("archives tried", json.dumps([time.time(), str(self._mirror)]))

    def _lacking(self) -> list[tuple[Archive, str, str]]:
        loaded = self._database.names_of_notes("archive ")
        return [
            (archive, f"{archive.base}/{name}", sha256)
            for archive in sorted(declared(), key=lambda archive: archive.collected)
            for name, sha256 in archive.files.items()
            if f"archive {sha256}" not in loaded
        ]
