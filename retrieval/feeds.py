"""Brings in new fact-checks from ClaimReview feeds and from publishers' RSS and Atom feeds."""

import datetime
import io
import json
import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from models.errors import PostcheckError
from retrieval import claimreview
from retrieval.database import Database
from retrieval.merge import Entry
from retrieval.pages import read_page
from retrieval.record import FactCheck
from retrieval.records import Changes, Records, batches, now
from retrieval.tidy import BadRecord, digest, host, new_check
from retrieval.web import FetchFailed, Interrupted, Throttled, Web

MAX_FEED_BYTES = 2_000_000_000
MAX_NEWS_BYTES = 20_000_000
DOWNLOAD_SECONDS = 3600
DOWNLOAD_ATTEMPTS = 3
MAX_PAGES = 100  # Of one feed, in one sync.
MAX_BACK_OFF_SECONDS = 7 * 24 * 3600
PAGE_PAUSE_SECONDS = 1.0
log = logging.getLogger("postcheck.library")


class FeedReader:
    """Syncs one feed. What it has read stays in the library, however it ends."""

    def __init__(self, url: str, web: Web, database: Database, folder: Path) -> None:
        self.changes = Changes()
        self._url = url
        self._web = web
        self._database = database
        self._records = Records(database)
        self._file = folder / f"{digest(url)}.unfinished"

    def sync(self) -> None:
        """Raises `FetchFailed` or `BadFeed`."""
        if time.time() < float(self._database.note(f"not before {self._url}") or 0):
            raise FetchFailed(f"{host(self._url)} asked for a pause that has not ended yet.")
        try:
            validators = self._download_resuming()
            if validators is not None:
                try:
                    self._read()
                finally:
                    self._file.unlink()
                # Only now: a feed that was not read to its end must be fetched again.
                self._database.set_note(f"read {self._url}", json.dumps(validators))
        except Throttled as error:
            until = time.time() + min(error.seconds, MAX_BACK_OFF_SECONDS)
            self._database.set_note(f"not before {self._url}", str(until))
            raise

    def _download_resuming(self) -> dict[str, str] | None:
        for _ in range(DOWNLOAD_ATTEMPTS - 1):
            before = self._size()
            try:
                return self._download()
            except Interrupted:
                if self._size() <= before:
                    raise
        return self._download()

    def _size(self) -> int:
        return self._file.stat().st_size if self._file.exists() else 0

    def _download(self) -> dict[str, str] | None:
        """The headers that will ask whether it has changed, or None if it has not."""
        self._file.parent.mkdir(parents=True, exist_ok=True)
        headers = json.loads(self._database.note(f"read {self._url}") or "{}")
        version = self._database.note(f"downloading {self._url}")
        if version and self._size() > 1:
            # One byte is asked for again, so that a whole file is no error.
            headers = {"Range": f"bytes={self._size() - 1}-", "If-Range": version}
        with self._web.open(self._url, headers, MAX_FEED_BYTES, DOWNLOAD_SECONDS) as response:
            if response.status == 304:
                return None
            given = response.headers
            resumed = given.get("Content-Range", "").startswith(f"bytes {self._size() - 1}-")
            if response.status != 200 and not resumed:
                self._file.unlink(missing_ok=True)
                raise FetchFailed(f"{host(self._url)} could not resume the download.")
            with self._file.open("ab") as file:
                file.truncate(self._size() - 1 if resumed else 0)
                version = given.get("ETag") or given.get("Last-Modified") or ""
                resumable = "Content-Encoding" not in given
                self._database.set_note(f"downloading {self._url}", version if resumable else "")
                file.writelines(response.chunks)
        asking = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
        return {ask: given[name] for ask, name in asking.items() if name in given}

    def _read(self) -> None:
        with self._file.open("rb") as file:
            if claimreview.is_json(file):
                self._store(claimreview.stream_reviews(file))
                return
            news = file.read(MAX_NEWS_BYTES)
        self._read_news(news)

    def _store(self, reviews: Iterable[claimreview.Json]) -> None:
        seen_at = now()
        for batch in batches(reviews):
            entries = []
            for review in batch:
                with suppress(BadRecord):
                    check = claimreview.to_check(review, "feed")
                    # A feed may list a review and its revision, in either order.
                    entries.append(Entry(check, f"{seen_at} {check.date or ''}"))
            self.changes += self._records.put_entries(entries)
            log.info("%s: %s new fact-checks so far.", host(self._url), f"{self.changes.added:,}")

    def _read_news(self, news: bytes) -> None:
        import feedparser

        feed = feedparser.parse(io.BytesIO(news))
        if not feed.get("version"):
            raise claimreview.BadFeed("It is neither a ClaimReview feed nor RSS or Atom.")
        failures: list[PostcheckError] = []
        for item in feed.entries[:MAX_PAGES]:
            link = item.get("link", "")
            version = digest(item.get("title", ""), dict(item).get("updated", ""))
            if not link or self._database.note(f"page {link}") == version:
                continue
            try:
                self.changes += self._records.put(self._checks_at(link, item))
                self._database.set_note(f"page {link}", version)
            except Throttled:
                raise
            except PostcheckError as error:
                failures.append(error)
            if self._web.mirror is None:
                time.sleep(PAGE_PAUSE_SECONDS)
        if failures:
            raise FetchFailed(f"{len(failures)} of its pages could not be read. {failures[0]}")

    def _checks_at(self, link: str, item: Any) -> list[FactCheck]:
        page = read_page(self._web, link)
        if page.checks:
            return page.checks
        # A headline is often the correction, so it is kept as related reading and never rated.
        title, published = item.get("title") or page.title, item.get("published_parsed")
        with suppress(BadRecord):
            publisher = claimreview.PUBLISHERS.get(host(page.url), "")
            date = datetime.date(*published[:3]) if published else None
            return [new_check(title, page.url, publisher, title=title, date=date, origin="feed")]
        return []
