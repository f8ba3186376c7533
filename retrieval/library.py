"""The fact-check library: the one door to its records, its search and its sources."""

import datetime
import json
import logging
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from models.errors import PostcheckError
from models.lazy import lazy
from retrieval import archives, starter
from retrieval.chroma_index import ChromaIndex
from retrieval.database import Database
from retrieval.downloads import fetch
from retrieval.record import FactCheck, Hit
from retrieval.records import VISIBLE, Changes, Records
from retrieval.search import search
from retrieval.tables import replacing
from retrieval.tidy import digest, words
from retrieval.vectors import Embeds, Vectors

RETRY_SECONDS = 3600  # Between attempts at an archive that could not be downloaded.
log = logging.getLogger("postcheck.library")


class LibraryStatus(BaseModel):
    size: int  # Of the records that everyone sees.
    publishers: dict[str, int]  # Each one's number of records, most first.
    newest: datetime.date | None
    filled: bool
    progress: float | None = None  # From 0 to 1 while this process fills or syncs.
    missing: list[str] = []  # Archives that could not be downloaded.


class Library:
    def __init__(
        self, home: Path, embedder: Embeds, cache: Path | None = None, mirror: Path | None = None
    ) -> None:
        self._folder = home / "library"
        self._cache = cache or self._folder
        self._mirror = mirror
        self._database = Database(self._folder / "checks.sqlite")
        self._records = Records(self._database)
        self._vectors = Vectors(self._database, embedder)
        self._progress: float | None = None

    @lazy
    def _index(self) -> ChromaIndex:
        with self._database.writing() as connection:
            connection.execute("INSERT OR IGNORE INTO notes VALUES ('id', ?)", [uuid.uuid4().hex])
        name = self._vectors.embedder.name
        source = f"{self._database.note('id')} {name}"
        return ChromaIndex(self._folder / f"chroma-{digest(name)[:8]}", self._vectors, source)

    def search(
        self, queries: Sequence[str], limit: int = 10, owner: str = "local"
    ) -> list[list[Hit]]:
        """For each query, the best records that `owner` may see, best first."""
        if not queries:
            return []
        return search(self._database, self._vectors, self._index, queries, limit, owner)

    def get(self, id: str, owner: str = "local") -> FactCheck | None:
        return next(self._records.select(f"id = :id AND {VISIBLE}", id=id, owner=owner), None)

    def checks(self, owner: str = "local") -> Iterator[FactCheck]:
        """Every record that `owner` may see."""
        return self._records.select(VISIBLE, owner=owner)

    def add(self, checks: Iterable[FactCheck]) -> Changes:
        """Merge public records in, and index them."""
        changes = self._records.put(checks)
        self._embed()
        return changes

    def status(self) -> LibraryStatus:
        publishers, newest = self._records.summary()
        note = self._database.note
        return LibraryStatus(
            size=sum(publishers.values()),
            publishers=publishers,
            newest=newest,
            filled=bool(note("filled") and note(self._indexed_note)),
            progress=self._progress,
            missing=json.loads(note("missing") or "[]"),
        )

    def ensure_starter(self) -> None:
        """Load the starter set, unless the library was begun with the user's own file."""
        text = starter.STARTER.read_text("utf-8")
        if self._database.note("starter") == digest(text) or self._own_files_only:
            return
        checks = starter.parse_starter(text)
        starter.withdraw_other_summaries(self._records, checks)
        self._records.put(checks)
        self._embed("json_extract(record, '$.reason_by') = :by", by=starter.SUMMARY_AUTHOR)
        self._database.set_note("starter", digest(text))

    def fill(self) -> None:
        """Load and index whatever is lacking. It resumes, and costs little once all is there."""
        self.ensure_starter()
        if self.status().filled and not self._archives_due():
            # A sync or import in another process must not hold up a command that only reads.
            with self._working(wait=False) as free:
                if free:
                    self._embed()
            return
        with self._working():
            if self._archives_due():
                self._load_archives()
            self._embed()
            self._database.set_note("filled")

    def remember(self, check: FactCheck, owner: str, picture: bytes | None = None) -> FactCheck:
        """File a user's own check, which only they see until they share it. Returns it as filed."""
        id = digest("user", owner, *words(check.claim))
        check = check.model_copy(update={"id": id, "origin": "user"})
        if picture is not None:
            (self._folder / "pictures").mkdir(parents=True, exist_ok=True)
            with replacing(self._folder / "pictures" / id) as file:
                file.write_bytes(picture)
        self._records.put_private(check, owner, id if picture is not None else None)
        self._embed("id = :id", id=id)
        return check

    def share(self, id: str, owner: str) -> None:
        """Let everyone who uses this library see one of `owner`'s own checks."""
        if not self._records.make_public(id, owner):
            raise PostcheckError("That is not one of your own checks, so you cannot share it.")
        self._embed("id = :id", id=id)

    def pictures(self, owner: str) -> list[tuple[FactCheck, Path]]:
        """Remembered checks that `owner` may see, each with its picture."""
        found = self._records.pictures(owner)
        return [(check, self._folder / "pictures" / name) for check, name in found]

    def close(self) -> None:
        self._index.close()

    @property
    def _own_files_only(self) -> bool:
        return self._database.note("own files only") is not None

    @property
    def _indexed_note(self) -> str:
        return f"indexed by {self._vectors.embedder.name}"

    @contextmanager
    def _working(self, wait: bool = True) -> Iterator[bool]:
        """One fill or sync at a time, across threads and processes."""
        lock = FileLock(self._folder / "working.lock")
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            if not wait:
                yield False
                return
            log.info("Waiting for another Postcheck that is updating the library…")
            lock.acquire()
        try:
            yield True
        finally:
            self._progress = None
            lock.release()

    def _lacking(self) -> list[tuple[archives.Archive, str, str]]:
        return [
            (archive, f"{archive.base}/{name}", sha256)
            for archive in sorted(archives.declared(), key=lambda archive: archive.collected)
            for name, sha256 in archive.files.items()
            if not self._database.note(f"archive {sha256}")
        ]

    def _archives_due(self) -> bool:
        if self._own_files_only or not self._lacking():
            return False
        when, mirror = json.loads(self._database.note("archives tried") or "[0, null]")
        return mirror != str(self._mirror) or time.time() - when > RETRY_SECONDS

    def _load_archives(self) -> None:
        lacking = self._lacking()
        missing: dict[str, None] = {}
        for done, (archive, url, sha256) in enumerate(lacking):
            self._progress = 0.2 * done / len(lacking)
            try:
                checks = archives.read_archive(
                    archive, fetch(url, sha256, self._cache, self._mirror)
                )
            except PostcheckError as error:
                if archive.name not in missing:
                    log.warning("Skipped the archive “%s”. %s", archive.name, error)
                missing[archive.name] = None
                continue
            self._records.put(checks, as_of=archive.collected)
            self._database.set_note(f"archive {sha256}")
            log.info("Filling the library: read %d of %d files.", done + 1, len(lacking))
        self._database.set_note("missing", json.dumps(list(missing)))
        self._database.set_note("archives tried", json.dumps([time.time(), str(self._mirror)]))

    def _embed(self, condition: str = "", **values: str) -> None:
        """Embed and index the records that need it: all of them, or those that meet a condition."""
        backlog = self._vectors.backlog(condition or "1", **values)

        def after_batch(done: int) -> None:
            self._index.update()
            if not condition and len(backlog) > 100:
                self._progress = 0.2 + 0.8 * done / len(backlog) if done < len(backlog) else None
                log.info("Indexing fact-checks: %s of %s.", f"{done:,}", f"{len(backlog):,}")

        self._vectors.work_off(backlog, after_batch)
        if not condition and not self._database.note(self._indexed_note):
            self._database.set_note(self._indexed_note)
