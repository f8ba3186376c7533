"""Saved conversations and their pictures, in SQLite. Every read and write names its owner."""

import datetime
import sqlite3
import uuid
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from assistant.answer.markdown import block_quote, escape, to_markdown
from assistant.conversation.record import Exchange, Preferences, State, Summary
from models.errors import PostcheckError

FORMAT = 1
TITLE_CHARACTERS = 60
REMEDY = "Restore the file from a backup, or move it away to start afresh."
Record = TypeVar("Record", bound=BaseModel)
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS conversations (
    owner TEXT, id TEXT, title TEXT, updated TEXT, state TEXT, earlier_state TEXT,
    PRIMARY KEY (owner, id));
CREATE TABLE IF NOT EXISTS exchanges (
    position INTEGER PRIMARY KEY, owner TEXT, conversation TEXT, exchange TEXT,
    FOREIGN KEY (owner, conversation) REFERENCES conversations ON DELETE CASCADE);
CREATE INDEX IF NOT EXISTS exchanges_by_conversation ON exchanges (owner, conversation);
CREATE TABLE IF NOT EXISTS pictures (
    id TEXT PRIMARY KEY, owner TEXT, conversation TEXT, data BLOB,
    FOREIGN KEY (owner, conversation) REFERENCES conversations ON DELETE CASCADE);
CREATE TABLE IF NOT EXISTS preferences (owner TEXT PRIMARY KEY, preferences TEXT);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class StoreError(PostcheckError):
    """The saved conversations could not be read or written."""


def new_id() -> str:
    return uuid.uuid4().hex


class Store:
    def __init__(self, home: Path) -> None:
        self._file = home / "conversations.sqlite"

    def conversations(self, owner: str) -> list[Summary]:
        """Newest first."""
        rows = self._rows(
            "SELECT id, title, updated FROM conversations WHERE owner = ? ORDER BY updated DESC",
            owner,
        )
        return [Summary.model_validate(dict(row)) for row in rows]

    def exchanges(self, owner: str, conversation: str) -> list[Exchange]:
        rows = self._rows(
            "SELECT exchange FROM exchanges WHERE owner = ? AND conversation = ? ORDER BY position",
            owner,
            conversation,
        )
        return [self._parsed(Exchange, row["exchange"]) for row in rows]

    def state(self, owner: str, conversation: str, before_last: bool = False) -> State:
        """What the conversation knows now, or knew before its last message."""
        rows = self._rows(
            "SELECT state, earlier_state FROM conversations WHERE owner = ? AND id = ?",
            owner,
            conversation,
        )
        column = "earlier_state" if before_last else "state"
        return self._parsed(State, rows[0][column]) if rows else State()

    def picture(self, owner: str, picture: str) -> bytes | None:
        rows = self._rows("SELECT data FROM pictures WHERE owner = ? AND id = ?", owner, picture)
        return rows[0]["data"] if rows else None

    def save(
        self,
        owner: str,
        conversation: str,
        exchange: Exchange,
        state: State,
        pictures: Mapping[str, bytes],
        replace_last: bool = False,
    ) -> None:
        """Write a turn whole or not at all."""
        key = (owner, conversation)
        report = exchange.answer.report
        opening = exchange.text or (report.text if report else "")
        title = " ".join(opening.split())[:TITLE_CHARACTERS] or "A picture"
        now = datetime.datetime.now(datetime.UTC).isoformat()
        with self._transaction() as database:
            database.execute(
                "INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                "updated = excluded.updated, state = excluded.state, "
                "earlier_state = iif(?, earlier_state, state)",
                (*key, title, now, state.model_dump_json(), "{}", replace_last),
            )
            if replace_last:
                database.execute(
                    "DELETE FROM exchanges WHERE position = "
                    "(SELECT max(position) FROM exchanges WHERE owner = ? AND conversation = ?)",
                    key,
                )
            database.execute(
                "INSERT INTO exchanges VALUES (NULL, ?, ?, ?)",
                (*key, exchange.model_dump_json(exclude={"answer": {"markdown"}})),
            )
            database.executemany(
                "INSERT OR IGNORE INTO pictures VALUES (?, ?, ?, ?)",
                [(picture, *key, data) for picture, data in pictures.items()],
            )

    def delete(self, owner: str, conversation: str) -> None:
        """Erase a conversation with its pictures."""
        self._rows("DELETE FROM conversations WHERE owner = ? AND id = ?", owner, conversation)

    def export(self, owner: str, conversation: str) -> str:
        """The conversation as a Markdown document."""
        exchanges = self.exchanges(owner, conversation)
        title = escape(exchanges[0].text[:TITLE_CHARACTERS]) if exchanges else ""
        sections = [f"# Postcheck: {title or 'conversation'}"]
        for exchange in exchanges:
            picture = "*(with a picture)*" if exchange.picture else ""
            sections += ["## You", block_quote(exchange.text), picture]
            sections += ["## Postcheck", to_markdown(exchange.answer.parts, unfold=True)]
        return "\n\n".join(filter(None, sections)) + "\n"

    def preferences(self, owner: str) -> Preferences:
        rows = self._rows("SELECT preferences FROM preferences WHERE owner = ?", owner)
        return self._parsed(Preferences, rows[0][0]) if rows else Preferences()

    def set_preferences(self, owner: str, preferences: Preferences) -> None:
        self._rows("REPLACE INTO preferences VALUES (?, ?)", owner, preferences.model_dump_json())

    def _parsed(self, kind: type[Record], text: str) -> Record:
        try:
            return kind.model_validate_json(text)
        except ValidationError as error:
            raise StoreError(f"A record in {self._file} is damaged. {REMEDY}") from error

    def _rows(self, statement: str, *values: str) -> list[sqlite3.Row]:
        with self._transaction() as database:
            return database.execute(statement, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._file.exists():
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.touch(mode=0o600)
            with closing(sqlite3.connect(self._file, timeout=30)) as database:
                database.row_factory = sqlite3.Row
                # Deleted posts are overwritten, not merely unlinked.
                database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
                (found,) = database.execute("PRAGMA user_version").fetchone()
                if found > FORMAT:
                    raise StoreError(f"{self._file} is from a newer Postcheck. Please upgrade.")
                if not found:
                    database.executescript(SCHEMA)
                with database:
                    yield database
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreError(f"Could not use the conversations in {self._file}: {error}") from error
        except sqlite3.Error as error:
            raise StoreError(f"{self._file} is damaged ({error}). {REMEDY}") from error
