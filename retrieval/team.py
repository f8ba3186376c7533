"""Shares one library through a Chroma server. Each member keeps a copy, so posts stay at home.

The server holds every public record with its embedding. Records travel in named batches, and a
second collection lists the batches that are whole, so that no clocks need to agree.
"""

import logging
import uuid
from typing import Any

import numpy as np

from models.errors import PostcheckError
from retrieval.database import FORMAT_VERSION, Database
from retrieval.merge import Entry, article_of
from retrieval.record import FactCheck
from retrieval.records import Changes, Records, searchable_texts
from retrieval.tidy import digest, web_address, words
from retrieval.vectors import BATCH, WITH_VECTORS, Vectors, unpack

COLLECTION = "postcheck"
GREETING_SECONDS = 3
REQUEST_SECONDS = 60
log = logging.getLogger("postcheck.library")


class TeamUnavailable(PostcheckError):
    """The server cannot be reached or used. Nothing is lost: it catches up next time."""


class Team:
    def __init__(self, url: str, database: Database, vectors: Vectors) -> None:
        self._url = url.rstrip("/") if "://" in url else f"http://{url}"
        self._database = database
        self._records = Records(database)
        self._vectors = vectors

    def exchange(self) -> Changes:
        """Take what teammates have added, then send what they lack."""
        try:
            client = self._connect()
            checks, batches = self._collections(client)
            changes = self._pull(checks, batches)
            self._push(checks, batches)
        except PostcheckError:
            raise
        except Exception as error:  # Chroma's client raises plain exceptions, among others.
            raise TeamUnavailable(
                f"The team's Chroma server {self._url} failed ({type(error).__name__}). "
                "This computer's copy of the library is used until it is back."
            ) from error
        return changes

    def _connect(self) -> Any:
        import chromadb
        import requests

        # Chroma's client has no time-out of its own, and calls the server as it is made.
        requests.get(f"{self._url}/api/v2/heartbeat", timeout=GREETING_SECONDS).raise_for_status()
        client: Any = chromadb.HttpClient(
            self._url,
            ssl=self._url.startswith("https"),
            settings=chromadb.Settings(anonymized_telemetry=False),
        )
        client._server._session.timeout = REQUEST_SECONDS
        return client

    def _collections(self, client: Any) -> tuple[Any, Any]:
        ours = {"embedder": self._vectors.embedder.name, "format": FORMAT_VERSION}
        checks, batches = (
            client.get_or_create_collection(name, metadata=ours, embedding_function=None)
            for name in (COLLECTION, f"{COLLECTION}-batches")
        )
        if checks.metadata != ours:
            raise TeamUnavailable(
                f"The library on {self._url} was made with {checks.metadata}, and this one with "
                f"{ours}. Use the same Postcheck and POSTCHECK_EMBEDDER as the team."
            )
        if self._database.note("team") != str(checks.id):
            with self._database.writing() as connection:
                connection.execute("INSERT OR IGNORE INTO unsent SELECT number FROM checks")
            self._database.set_note("team", str(checks.id))
        return checks, batches

    def _pull(self, checks: Any, batches: Any) -> Changes:
        changes = Changes()
        known = self._database.names_of_notes("batch ")
        for batch in batches.get(include=[])["ids"]:
            if f"batch {batch}" in known:
                continue
            found = checks.get(
                where={"batch": batch}, include=["documents", "metadatas", "embeddings"]
            )
            entries, embedded = [], []
            for document, metadata, vector in zip(
                found["documents"], found["metadatas"], found["embeddings"], strict=True
            ):
                try:
                    check = FactCheck.model_validate_json(document)
                    if check.url:
                        web_address(check.url)
                except ValueError:
                    log.warning("A record on the team's server is unreadable and was skipped.")
                    continue
                entries.append(Entry(check, metadata["as_of"]))
                if len(searchable_texts(check)) == 1:  # The few with more are embedded here.
                    embedded.append((check, np.array([vector], np.float32)))
            changes += self._records.put_entries(entries, from_team=True)
            self._vectors.keep(embedded)
            self._database.set_note(f"batch {batch}")
        return changes

    def _push(self, checks: Any, batches: Any) -> None:
        while rows := self._unsent():
            batch = uuid.uuid4().hex
            sending = {}
            for _, record, as_of, width, data in rows:
                check = FactCheck.model_validate_json(record)
                if check.origin != "starter":  # Every member has the starter set already.
                    article = check.id if check.origin == "user" else article_of(check)
                    key = digest(article, check.claimant or "", *words(check.claim))
                    sending[key] = (
                        unpack(width, data)[0],
                        {"batch": batch, "as_of": as_of},
                        record,
                    )
            if sending:
                checks.upsert(list(sending), *map(list, zip(*sending.values(), strict=True)))
                batches.add([batch], [[0.0]])
                self._database.set_note(f"batch {batch}")
            with self._database.writing() as connection:
                connection.executemany(
                    "DELETE FROM unsent WHERE number = "
                    "(SELECT number FROM checks WHERE number = ? AND record = ?)",
                    [row[:2] for row in rows],
                )

    def _unsent(self) -> list[Any]:
        with self._database.reading() as connection:
            return connection.execute(
                f"SELECT checks.number, record, as_of, width, data FROM {WITH_VECTORS} "
                "WHERE checks.number IN (SELECT number FROM unsent) "
                "AND +private_to IS NULL AND serial IS NOT NULL LIMIT :limit",
                {"embedder": self._vectors.embedder.name, "limit": BATCH},
            ).fetchall()
