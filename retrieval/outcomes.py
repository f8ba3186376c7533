"""What the library reports about itself and its updates, each with a line for people to read."""

import datetime

from pydantic import BaseModel

NAMED_PUBLISHERS = 3


class LibraryStatus(BaseModel):
    size: int  # Of the records that everyone sees.
    publishers: dict[str, int]  # Each one's number of records, most first.
    newest: datetime.date | None
    filled: bool
    progress: float | None = None  # From 0 to 1 while this process fills or syncs.
    missing: list[str] = []  # Archives that could not be downloaded.
    synced: datetime.datetime | None = None  # When a sync last ended.

    @property
    def line(self) -> str:
        if not self.size:
            return "The library is empty."
        names = list(self.publishers)
        if len(names) > NAMED_PUBLISHERS + 1:
            names[NAMED_PUBLISHERS:] = [f"{len(names) - NAMED_PUBLISHERS} other publishers"]
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        newest = (
            f"; the newest is from {self.newest.day} {self.newest:%b %Y}" if self.newest else ""
        )
        return f"{self.size:,} fact-check{'s' * (self.size > 1)} by {listed}{newest}."


class SyncResult(BaseModel):
    added: int
    updated: int
    failures: list[str]  # One sentence or two for each source that failed.

    @property
    def line(self) -> str:
        failed = f" Sources that failed: {len(self.failures)}." if self.failures else ""
        return f"Sync: {self.added:,} new, {self.updated:,} changed.{failed}"


class ImportResult(BaseModel):
    read: int = 0
    added: int = 0
    updated: int = 0
    unrated: int = 0
    not_understood: list[str] = []  # Ratings that give no verdict because their meaning is unknown.
    problems: list[str] = []  # Each names its line.

    @property
    def line(self) -> str:
        line = f"Read {self.read:,}: {self.added:,} new, {self.updated:,} changed."
        if self.unrated:
            line += f" Without a rating, kept as related reading: {self.unrated:,}."
        if self.not_understood:
            examples = ", ".join(f"“{rating[:40]}”" for rating in self.not_understood[:5])
            line += f" Ratings that are not understood give no verdict: {examples}."
        return line
