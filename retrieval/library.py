"""The fact-check library: the one door to its records, its search and its sources."""

import json
import logging
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from models.errors import PostcheckError
from models.lazy import lazy
from retrieval import exchange, starter
from retrieval.chroma_index import ChromaIndex
from retrieval.database import Database, LibraryUnusable
from retrieval.feeds import FeedReader
from retrieval.filling import Filler
from retrieval.outcomes import ImportResult, LibraryStatus, SyncResult
from retrieval.ratings import understand
from retrieval.reasons import with_reason
from retrieval.record import FactCheck, Hit
from retrieval.records import VISIBLE, WORDING_RULES, Changes, Records, batches, now
from retrieval.search import search
from retrieval.tables import BadTable, replacing
from retrieval.team import Team, TeamUnavailable
from retrieval.tidy import article_key, digest, words
from retrieval.vectors import Embeds, Vectors
from retrieval.web import Web

READING_SHARE = 0.2  # Of a fill's or sync's progress; the rest is embedding.
OWN_FILES_ONLY = "own files only"
log = logging.getLogger("postcheck.library")


class Library:
    def __init__(
        self,
        home: Path,
        embedder: Embeds,
        cache: Path | None = None,
        mirror: Path | None = None,
        feeds: Sequence[str] = (),
        web: Web | None = None,
        team_server: str | None = None,
    ) -> None:
        self._folder = home / "library"
        self._database = Database(self._folder / "checks.sqlite")
        self._records = Records(self._database)
        self._vectors = Vectors(self._database, embedder)
        self._filler = Filler(self._database, cache or self._folder, mirror)
        self._feeds = feeds
        self._web = web or Web(mirror)
        self._team = Team(team_server, self._database, self._vectors) if team_server else None
        self._team_failure = ""
        self._indexed_note = f"indexed by {embedder.name}"
        self._progress: float | None = None

    @lazy
    def _identity(self) -> str:
        if self._database.note("id") is None:
            with self._database.writing() as connection:
                connection.execute(
                    "INSERT OR IGNORE INTO notes VALUES ('id', ?)", [uuid.uuid4().hex]
                )
        return self._database.note("id") or ""

    @lazy
    def _index(self) -> ChromaIndex:
        name = self._vectors.embedder.name
        folder = self._folder / f"chroma-{digest(name)[:8]}"
        return ChromaIndex(folder, self._vectors, source=f"{self._identity} {name}")

    def search(
        self, queries: Sequence[str], limit: int = 10, owner: str = "local"
    ) -> list[list[Hit]]:
        """For each query, the best records that `owner` may see, best first."""
        if not queries:
            return []
        return search(self._database, self._vectors, self._index, queries, limit, owner)

    def get(self, id: str, owner: str = "local") -> FactCheck | None:
        return next(self._records.select(f"id = :id AND {VISIBLE}", id=id, owner=owner), None)

    def at_urls(self, urls: Sequence[str], owner: str = "local") -> list[FactCheck]:
        """One record for each of these addresses that the library has, in their order."""
        # Users' own checks are not filed under their link's article.
        filed = "(article IN (SELECT value FROM json_each(:articles)) OR article GLOB 'user:*')"
        articles = json.dumps([article_key(url) for url in urls])
        found = self._records.select(f"{filed} AND {VISIBLE}", articles=articles, owner=owner)
        by_url = {check.url: check for check in reversed(list(found))}
        return [by_url[url] for url in urls if url in by_url]

    def checks(self, owner: str | None = "local") -> Iterator[FactCheck]:
        """Every record that `owner` may see; with None, those that everyone sees."""
        return self._records.select(VISIBLE, owner=owner)

    def private_checks(self, owner: str) -> list[FactCheck]:
        return list(self._records.select("private_to = :owner", owner=owner))

    def status(self) -> LibraryStatus:
        publishers, newest = self._records.summary()
        note = self._database.note
        return LibraryStatus(
            size=sum(publishers.values()),
            publishers=publishers,
            newest=newest,
            filled=bool(note("filled") and note(self._indexed_note)),
            progress=self._progress,
            missing=self._filler.missing(),
            synced=datetime.fromisoformat(synced) if (synced := note("synced")) else None,
        )

    def add(self, checks: Iterable[FactCheck]) -> Changes:
        """Merge public records in, and index them."""
        changes = self._records.put(checks)
        self._publish()
        return changes

    def keep_reason(self, id: str, reason: str) -> None:
        """Give a record that has no reason one in its publisher's words."""
        self._records.revise([id], lambda check: with_reason(check, reason))

    def ensure_starter(self) -> None:
        """Load the starter set, unless the library was begun with the user's own file."""
        text, note = starter.STARTER.read_text("utf-8"), self._database.note
        if note(OWN_FILES_ONLY):
            return
        if note("starter") != digest(text):
            starter.load(self._records, text)
        elif note(self._indexed_note):
            return
        self._embed("json_extract(record, '$.reason_by') = :by", by=starter.SUMMARY_AUTHOR)
        self._database.set_note("starter", digest(text))

    def fill(self) -> None:
        """Load and index whatever is lacking. It resumes, and costs little once all is there."""
        self.ensure_starter()
        # Once it is filled, a sync in another process must not hold up a command that only reads.
        with self._working(wait=not self.status().filled) as free:
            if free:
                self._load_archives(only_if_due=True)
                self._publish()
                self._database.set_note("filled")

    def sync(self) -> SyncResult:
        """Read every feed, and any archive that is still lacking. No failure stops the rest."""
        self.ensure_starter()
        changes, failures = Changes(), []
        with self._working():
            self._load_archives(only_if_due=False)
            for done, url in enumerate(self._feeds):
                self._progress = READING_SHARE * done / len(self._feeds)
                reader = FeedReader(url, self._web, self._database, self._folder / "feeds")
                try:
                    reader.sync()
                except LibraryUnusable:
                    raise
                except Exception as error:  # Parsers of outside data fail in many ways.
                    failures.append(f"Skipped {url}. {error}")
                    log.warning("%s", failures[-1])
                changes += reader.changes
            self._publish()
            self._database.set_note("filled")
            if not failures or len(failures) < len(self._feeds):
                self._database.set_note("synced", now())
        return SyncResult(**vars(changes), failures=failures)

    def import_file(self, path: Path) -> ImportResult:
        """Add a file's fact-checks for everyone. Bad rows are listed and the rest are kept."""
        result, changes, unknown = ImportResult(), Changes(), set()
        for batch in batches(exchange.read_checks(path)):
            checks = [item for item in batch if isinstance(item, FactCheck)]
            result.problems += [str(item) for item in batch if not isinstance(item, FactCheck)]
            result.read += len(checks)
            result.unrated += sum(not check.rating for check in checks)
            unknown |= {c.rating for c in checks if c.rating and not understand(c.rating)}
            if checks and not self.status().size:
                log.info("The library was empty, so it will hold your files without the archives.")
                self._database.set_note(OWN_FILES_ONLY)
                self._database.set_note("filled")
            changes += self._records.put(checks)
        if not result.read:
            raise BadTable(" ".join([f"{path.name} holds no fact-check.", *result.problems[:5]]))
        self._publish()
        return result.model_copy(update=vars(changes) | {"not_understood": sorted(unknown)})

    def export_file(self, path: Path, owner: str | None = None) -> int:
        """Write the public records, with `owner`'s private ones if given. Returns how many."""
        return exchange.write_checks(path, list(self.checks(owner)))

    def remember(self, check: FactCheck, owner: str, picture: bytes | None = None) -> FactCheck:
        """File a user's own check, which only they see until they share it. Returns it as filed."""
        id = digest(self._identity, owner, *words(check.claim))
        check = check.model_copy(update={"id": id, "origin": "user"})
        if picture is not None:
            (self._folder / "pictures").mkdir(exist_ok=True)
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
        self.catch_up_with_team()

    def forget(self, id: str, owner: str) -> None:
        """Delete one of `owner`'s private checks, with its picture."""
        if not any(check.id == id for check in self.private_checks(owner)):
            raise PostcheckError(
                "Only a check of your own that you have not shared can be deleted."
            )
        self._records.revise([id], lambda _: None)
        (self._folder / "pictures" / id).unlink(missing_ok=True)

    def pictures(self, owner: str) -> list[tuple[FactCheck, Path]]:
        """Remembered checks that `owner` may see, each with its picture."""
        found = self._records.pictures(owner)
        return [(check, self._folder / "pictures" / name) for check, name in found]

    def catch_up_with_team(self) -> None:
        """Exchange records with the team's server, if one is set. A failure is only a warning."""
        try:
            if self._team and self._team.exchange() != Changes():
                self._embed()
            self._team_failure = ""
        except TeamUnavailable as error:
            if str(error) != self._team_failure:
                log.warning("%s", error)
            self._team_failure = str(error)

    def close(self) -> None:
        """Release the index's files. The next search opens them again."""
        if "_index" in vars(self):
            self._index.close()

    @contextmanager
    def _working(self, wait: bool = True) -> Iterator[bool]:
        """One fill or sync at a time, across threads and processes."""
        lock = FileLock(self._folder / "working.lock")
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            if wait:
                log.info("Waiting for another update of the library to end…")
                lock.acquire()
        if not lock.is_locked:
            yield False
            return
        try:
            yield True
        finally:
            self._progress = None
            lock.release()

    def _load_archives(self, only_if_due: bool) -> None:
        def on_progress(share: float) -> None:
            self._progress = READING_SHARE * share

        if not self._database.note(OWN_FILES_ONLY) and (self._filler.is_due() or not only_if_due):
            self.catch_up_with_team()  # Teammates' embeddings spare this computer the work.
            self._filler.load(on_progress)

    def _publish(self) -> None:
        self._embed()
        self.catch_up_with_team()

    def _embed(self, condition: str = "", **values: str) -> None:
        """Embed and index the records that need it: all of them, or those that meet a condition."""
        if self._database.note("wording rules") != WORDING_RULES:
            self._records.refresh_wordings()
            self._database.set_note("wording rules", WORDING_RULES)
        backlog = self._vectors.backlog(condition or "1", **values)

        def after_batch(done: int) -> None:
            self._index.update()
            if not condition and len(backlog) > 100:
                share = READING_SHARE + (1 - READING_SHARE) * done / len(backlog)
                self._progress = share if done < len(backlog) else None
                log.info("Indexing fact-checks: %s of %s.", f"{done:,}", f"{len(backlog):,}")

        self._vectors.work_off(backlog, after_batch)
        if not condition and not self._database.note(self._indexed_note):
            self._database.set_note(self._indexed_note)
