"""Each record's embeddings, kept in SQLite beside it, so that nothing is embedded twice."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

import numpy as np

from models.text_network import Floats
from retrieval.database import Database
from retrieval.record import FactCheck
from retrieval.records import in_list, searchable_texts
from retrieval.tidy import digest

BATCH = 1000
WITH_VECTORS = (
    "checks LEFT JOIN vectors ON vectors.number = checks.number AND embedder = :embedder "
    "AND vectors.wording = checks.wording"
)


class Embeds(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> Floats: ...


def unpack(width: int, data: bytes) -> Floats:
    return np.frombuffer(data, "<f2").astype(np.float32).reshape(-1, width)


class Vectors:
    def __init__(self, database: Database, embedder: Embeds) -> None:
        self._database = database
        self.embedder = embedder

    def embed(self, checks: Sequence[FactCheck]) -> list[Floats]:
        """For each record, one row for each of its searchable texts."""
        texts = [searchable_texts(check) for check in checks]
        if not texts:
            return []
        rows = self.embedder.embed([text for group in texts for text in group])
        return np.split(rows, np.cumsum([len(group) for group in texts])[:-1])

    def load(
        self, connection: sqlite3.Connection, numbers: Iterable[int]
    ) -> dict[int, tuple[FactCheck, Floats]]:
        """Records with their vectors. One that a fill has not reached yet is embedded now."""
        rows = connection.execute(
            f"SELECT checks.number, record, width, data FROM {WITH_VECTORS} "
            "WHERE checks.number IN (SELECT value FROM json_each(:numbers))",
            {"embedder": self.embedder.name, "numbers": in_list(numbers)},
        ).fetchall()
        checks = {row[0]: FactCheck.model_validate_json(row[1]) for row in rows}
        vectors = {number: unpack(width, data) for number, _, width, data in rows if data}
        missing = [number for number in checks if number not in vectors]
        vectors.update(zip(missing, self.embed([checks[n] for n in missing]), strict=True))
        return {number: (check, vectors[number]) for number, check in checks.items()}

    def backlog(self, condition: str = "1", **values: str) -> list[int]:
        """The rows that are new, reworded, or not yet seen by this embedder."""
        with self._database.reading() as connection:
            rows = connection.execute(
                f"SELECT checks.number FROM {WITH_VECTORS} WHERE serial IS NULL AND {condition}",
                {"embedder": self.embedder.name, **values},
            )
            return sorted(number for (number,) in rows)

    def work_off(self, backlog: list[int], after_batch: Callable[[int], None]) -> None:
        """Embed and keep a batch at a time, so that an interrupted run resumes."""
        for start in range(0, len(backlog), BATCH):
            with self._database.reading() as connection:
                loaded = self.load(connection, backlog[start : start + BATCH])
            self.keep(loaded.values())
            after_batch(min(start + BATCH, len(backlog)))

    def keep(self, embedded: Iterable[tuple[FactCheck, Floats]]) -> None:
        """Store vectors, except for a record that was reworded meanwhile or already has them."""
        with self._database.writing() as connection:
            connection.executemany(
                "REPLACE INTO vectors (number, embedder, wording, width, data) "
                f"SELECT checks.number, :embedder, :wording, :width, :data FROM {WITH_VECTORS} "
                "WHERE id = :id AND checks.wording = :wording AND serial IS NULL",
                (
                    {
                        "id": check.id,
                        "embedder": self.embedder.name,
                        "wording": digest(*searchable_texts(check)),
                        "width": rows.shape[1],
                        "data": rows.astype("<f2").tobytes(),
                    }
                    for check, rows in embedded
                ),
            )

    def last_serial(self) -> int:
        with self._database.reading() as connection:
            query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'vectors'"
            return int(connection.execute(query).fetchone()[0])

    def public_after(self, serial: int, limit: int) -> list[tuple[int, int, Floats]]:
        """(serial, row number, vectors) of public records, in the order they were embedded."""
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT serial, number, width, data FROM vectors CROSS JOIN checks USING (number) "
                "WHERE serial > ? AND embedder = ? AND private_to IS NULL ORDER BY serial LIMIT ?",
                [serial, self.embedder.name, limit],
            )
            return [(serial, number, unpack(*packed)) for serial, number, *packed in rows]
