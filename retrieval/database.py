"""Opens the library's SQLite file, and turns its failures into messages. It never replaces one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from models.errors import PostcheckError
from models.lazy import lazy

FORMAT_VERSION = 1
BUSY_SECONDS = 120


class LibraryUnusable(PostcheckError):
    """The library's file is damaged, too new, or cannot be written."""


class Database:
    def __init__(self, file: Path) -> None:
        self.file = file

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._explained(), closing(self._connect(self._checked_file)) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is kept, or none."""
        with self.reading() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def note(self, name: str) -> str | None:
        """A small fact about the library, such as which archives it holds."""
        with self.reading() as connection:
            row = connection.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
        return row[0] if row else None

    def names_of_notes(self, prefix: str) -> set[str]:
        with self.reading() as connection:
            rows = connection.execute("SELECT name FROM notes WHERE name GLOB ?", [f"{prefix}*"])
            return {name for (name,) in rows}

    def set_note(self, name: str, value: str = "yes") -> None:
        with self.writing() as connection:
            connection.execute("REPLACE INTO notes VALUES (?, ?)", [name, value])

    @staticmethod
    def _connect(file: Path) -> sqlite3.Connection:
        connection = sqlite3.connect(file, timeout=BUSY_SECONDS, isolation_level=None)
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    @lazy
    def _checked_file(self) -> Path:
        try:
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(f"{self.file}.lock"), closing(self._connect(self.file)) as connection:
                self._check_format(connection)
        except OSError as error:
            raise LibraryUnusable(
                f"Cannot keep a library in {self.file.parent}: {error}"
            ) from error
        return self.file

    def _check_format(self, connection: sqlite3.Connection) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise LibraryUnusable(
                f"{self.file} was written by a newer Postcheck (format {version}). "
                "Upgrade Postcheck, or set POSTCHECK_HOME to another folder."
            )
        if version < FORMAT_VERSION:
            if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise sqlite3.DatabaseError("it is not a Postcheck library")
            schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(
                f"BEGIN; {schema} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise LibraryUnusable(
                f"Cannot use the library {self.file}: {error}. What it held is kept. "
                "Check the disk's free space and the folder's permissions."
            ) from error
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (sqlite3.DatabaseError, ValidationError) as error:
            cause = "a record is garbled" if isinstance(error, ValidationError) else error
            raise LibraryUnusable(
                f"The library {self.file} is damaged ({cause}) and was left as it is. Restore it "
                "from a backup, or move it away to start a new one; your own checks are in it."
            ) from error
