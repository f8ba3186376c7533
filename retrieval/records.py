"""The fact-checks in SQLite: the one copy from which every index is built."""

import datetime
import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from models.errors import PostcheckError
from retrieval.database import Database
from retrieval.merge import Entry, article_of, merge
from retrieval.record import FactCheck
from retrieval.tidy import digest, words

VISIBLE = "(private_to IS NULL OR private_to = :owner)"
TRANSACTION_SIZE = 2000
SHORT_CLAIM_WORDS = 8
FIRST_PERSON = frozenset({"i", "me", "my", "we", "us", "our"})
WORDING_RULES = "2"  # Raise it with any change to what `searchable_texts` gives.
Item = TypeVar("Item")


@dataclass
class Changes:
    added: int = 0
    updated: int = 0

    def __add__(self, other: "Changes") -> "Changes":
        return Changes(self.added + other.added, self.updated + other.updated)


def searchable_texts(check: FactCheck) -> list[str]:
    """What is embedded. A name would drown a short claim, so that is also indexed without it."""
    said = words(check.claim)
    stands_alone = len(said) <= SHORT_CLAIM_WORDS and FIRST_PERSON.isdisjoint(said)
    return _full_texts(check) + ([check.claim] if check.claimant and stands_alone else [])


def _full_texts(check: FactCheck) -> list[str]:
    """The claim with its claimant and title, and any paraphrase apart."""
    speaker = f"{check.claimant}: " if check.claimant else ""
    title = f" {check.title}" if check.title and check.title != check.claim else ""
    paraphrase = [speaker + check.paraphrase] if check.paraphrase else []
    return [speaker + check.claim + title, *paraphrase]


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds")


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """A stream in pieces of a size that suits one transaction, up to any point where it fails."""
    batch: list[Item] = []
    try:
        for item in items:
            batch.append(item)
            if len(batch) == TRANSACTION_SIZE:
                yield batch
                batch = []
    except PostcheckError:
        yield batch
        raise
    yield batch


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, checks: Iterable[FactCheck], as_of: str | None = None) -> Changes:
        """Merge public records into the library, in one transaction."""
        as_of = as_of or now()
        return self.put_entries([Entry(check, as_of) for check in checks])

    def put_entries(self, entries: Iterable[Entry], from_team: bool = False) -> Changes:
        by_article = defaultdict(list)
        for entry in entries:
            by_article[_article(entry.check)].append(entry)
        changes = Changes()
        with self._database.writing() as connection:
            for article, incoming in by_article.items():
                rows = connection.execute(
                    "SELECT record, as_of, number FROM checks INDEXED BY checks_by_article "
                    "WHERE article = ? AND private_to IS NULL ORDER BY number",
                    [article],
                )
                stored = [Entry(FactCheck.model_validate_json(row[0]), *row[1:]) for row in rows]
                before = {entry.number: entry for entry in stored}
                for entry in merge(stored, incoming):
                    old = before.get(entry.number)
                    if old and old.check == entry.check:
                        if old.as_of != entry.as_of:
                            redate = "UPDATE checks SET as_of = ? WHERE number = ?"
                            connection.execute(redate, [entry.as_of, entry.number])
                        continue
                    number = _write(connection, entry)
                    if not from_team:
                        _mark_unsent(connection, number)
                    changes += Changes(added=old is None, updated=old is not None)
        return changes

    def put_private(self, check: FactCheck, owner: str, picture: str | None) -> None:
        """File a user's own check. Filing it again replaces it, and leaves it shared if it was."""
        with self._database.writing() as connection:
            query = "SELECT number, private_to FROM checks WHERE id = ?"
            number, private_to = connection.execute(query, [check.id]).fetchone() or (None, owner)
            number = _write(connection, Entry(check, now(), number))
            connection.execute(
                "UPDATE checks SET private_to = ?, author = ?, picture = coalesce(?, picture) "
                "WHERE number = ?",
                [private_to, owner, picture, number],
            )
            _mark_unsent(connection, number)

    def make_public(self, id: str, author: str) -> bool:
        with self._database.writing() as connection:
            query = "SELECT number FROM checks WHERE id = ? AND author = ?"
            if row := connection.execute(query, [id, author]).fetchone():
                connection.execute("UPDATE checks SET private_to = NULL WHERE number = ?", row)
                # A new serial makes the vector index take it up.
                connection.execute("DELETE FROM vectors WHERE number = ?", row)
                _mark_unsent(connection, row[0])
        return row is not None

    def revise(self, ids: Iterable[str], change: Callable[[FactCheck], FactCheck | None]) -> None:
        """Rewrite records in place; `change` returns None to delete one."""
        with self._database.writing() as connection:
            query = "SELECT record, as_of, number FROM checks WHERE id = ?"
            for id in ids:
                for record, as_of, number in connection.execute(query, [id]).fetchall():
                    if check := change(FactCheck.model_validate_json(record)):
                        _mark_unsent(connection, _write(connection, Entry(check, as_of, number)))
                    else:
                        connection.execute("DELETE FROM checks WHERE number = ?", [number])
                        connection.execute("DELETE FROM keywords WHERE rowid = ?", [number])

    def refresh_wordings(self) -> None:
        """Have each record whose searchable texts are not those that were embedded done again."""
        with self._database.writing() as connection:
            rows = connection.execute("SELECT number, wording, record FROM checks")
            stale = [
                (wording, number)
                for number, old, record in rows
                if (wording := digest(*searchable_texts(FactCheck.model_validate_json(record))))
                != old
            ]
            connection.executemany("UPDATE checks SET wording = ? WHERE number = ?", stale)

    def select(self, condition: str = "1", **values: str | None) -> Iterator[FactCheck]:
        """Records that meet an SQL condition, oldest row first."""
        with self._database.reading() as connection:
            query = f"SELECT record FROM checks WHERE {condition} ORDER BY number"
            for (record,) in connection.execute(query, values):
                yield FactCheck.model_validate_json(record)

    def pictures(self, owner: str) -> list[tuple[FactCheck, str]]:
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT record, picture FROM checks INDEXED BY checks_with_picture "
                f"WHERE picture IS NOT NULL AND {VISIBLE}",
                {"owner": owner},
            )
            return [(FactCheck.model_validate_json(record), name) for record, name in rows]

    def summary(self) -> tuple[dict[str, int], datetime.date | None]:
        """Public records by publisher, most first, and the newest date up to today."""
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT publisher, count(*), max(CASE WHEN date <= ? THEN date END) FROM checks "
                "WHERE private_to IS NULL GROUP BY publisher ORDER BY 2 DESC",
                [datetime.date.today().isoformat()],
            ).fetchall()
        newest = max((date for *_, date in rows if date), default=None)
        counts = {publisher: count for publisher, count, _ in rows}
        return counts, datetime.date.fromisoformat(newest) if newest else None


def in_list(numbers: Iterable[int]) -> str:
    """Row numbers as one value for `IN (SELECT value FROM json_each(?))`."""
    return json.dumps(list(numbers))


def _article(check: FactCheck) -> str:
    # A user's own check never merges with a publisher's, whatever link it cites.
    return f"user:{check.id}" if check.origin == "user" else article_of(check)


def _mark_unsent(connection: sqlite3.Connection, number: int) -> None:
    connection.execute("INSERT OR IGNORE INTO unsent VALUES (?)", [number])


def _write(connection: sqlite3.Connection, entry: Entry) -> int:
    check, number = entry.check, entry.number
    taken = "SELECT 1 FROM checks WHERE id = ?"
    while number is None and connection.execute(taken, [check.id]).fetchone():
        # A further claim of an article whose first claim has the plain id.
        check = check.model_copy(update={"id": digest(check.id, *words(check.claim))})
    wording = digest(*searchable_texts(check))
    date = check.date.isoformat() if check.date else None
    values = [check.publisher, date, entry.as_of, wording, check.model_dump_json()]
    if number is None:
        number = connection.execute(
            "INSERT INTO checks (publisher, date, as_of, wording, record, id, article) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            [*values, check.id, _article(check)],
        ).lastrowid
        assert number is not None
    else:
        connection.execute(
            "UPDATE checks SET (publisher, date, as_of, wording, record) = (?, ?, ?, ?, ?) "
            "WHERE number = ?",
            [*values, number],
        )
    connection.execute(
        "REPLACE INTO keywords (rowid, text) VALUES (?, ?)", [number, " ".join(_full_texts(check))]
    )
    return number
