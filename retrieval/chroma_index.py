"""The embedded Chroma index of public records, which follows the vectors in SQLite.

Embedded Chroma is not safe for two processes, and a damaged file can crash it. So every use holds a
file lock, and every write ends by leaving a seal. A process that finds another's seal reopens the
store; one that finds no seal, or files that do not match it, builds the store again.
"""

import logging
import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from models.cache import checksum
from models.text_network import Floats
from retrieval.database import LibraryUnusable
from retrieval.vectors import Vectors

BATCH = 1800  # Records, of up to three vectors each; Chroma takes 5,461 vectors a call.
# Twice Chroma's links and build effort: its default graph can strand a record unlike the rest.
HNSW = {"space": "cosine", "ef_search": 120, "ef_construction": 200, "max_neighbors": 32}
Result = TypeVar("Result")
log = logging.getLogger("postcheck.library")
# Chroma shares one engine for each folder in a process, and reloads it only when no one holds it.
_holders: dict[Path, "ChromaIndex"] = {}


class Seal(BaseModel):
    source: str  # Which library and embedder the index was built from.
    serial: int = 0  # The last vector that it holds.
    checksum: int = 0


class ChromaIndex:
    def __init__(self, folder: Path, vectors: Vectors, source: str) -> None:
        self._folder = folder.resolve()
        self._vectors = vectors
        self._source = source
        self._seal_file = folder / "seal.json"
        self._threads = threading.Lock()
        self._client: Any = None
        self._collection: Any = None
        self._seal: Seal | None = None

    def nearest(self, queries: Floats, count: int) -> list[list[int]]:
        """Row numbers of the records nearest to each query."""

        def query() -> list[list[int]]:
            if not (self._seal and self._seal.serial):
                return [[] for _ in queries]
            found = self._collection.query(queries, n_results=count, include=[])
            return [[int(id.partition(":")[0]) for id in ids] for ids in found["ids"]]

        return self._use(query)

    def update(self) -> None:
        self._use(lambda: None)

    def close(self) -> None:
        client, self._client, self._collection, self._seal = self._client, None, None, None
        if client is not None:
            client.close()

    def _use(self, action: Callable[[], Result]) -> Result:
        with self._threads, FileLock(f"{self._folder}.lock"):
            for _ in range(2):
                try:
                    self._follow()
                    return action()
                except (LibraryUnusable, KeyboardInterrupt, SystemExit):
                    raise
                except BaseException as error:  # A damaged store can even make Chroma's Rust panic.
                    failure = error
                    self._discard()
        raise LibraryUnusable(f"Cannot build the search index in {self._folder}: {failure}")

    def _discard(self) -> None:
        from chromadb.api.shared_system_client import SharedSystemClient

        self._seal_file.unlink(missing_ok=True)
        self.close()
        # Chroma would otherwise hand out the engine that failed to start.
        SharedSystemClient._identifier_to_system.pop(str(self._folder), None)
        SharedSystemClient._identifier_to_refcount.pop(str(self._folder), None)

    def _follow(self) -> None:
        seal = self._read_seal()
        if seal is None or seal != self._seal:
            self._open(seal)
        assert self._seal is not None
        serial, done = self._seal.serial, 0
        while rows := self._vectors.public_after(serial, BATCH):
            self._seal_file.unlink(missing_ok=True)
            ids = [f"{number}:{text}" for _, number, texts in rows for text in range(len(texts))]
            self._collection.upsert(ids, np.concatenate([texts for *_, texts in rows]))
            serial, done = rows[-1][0], done + len(rows)
            if done >= BATCH:
                log.info("Building the search index: %s fact-checks so far…", f"{done:,}")
        if not self._seal_file.exists():
            self._seal = Seal(source=self._source, serial=serial, checksum=self._checksum())
            self._seal_file.write_text(self._seal.model_dump_json(), "utf-8")

    def _open(self, seal: Seal | None) -> None:
        import chromadb

        _holders.get(self._folder, self).close()
        _holders[self._folder] = self
        if seal is None or not self._is_sound(seal):
            if self._folder.exists():
                log.warning("The search index is unfinished or damaged, and will be built again.")
                shutil.rmtree(self._folder)
            seal = Seal(source=self._source)
        settings = chromadb.Settings(anonymized_telemetry=False)
        self._client = chromadb.PersistentClient(self._folder, settings)
        if seal.serial:
            self._collection = self._client.get_collection("checks", embedding_function=None)
        else:
            self._collection = self._client.get_or_create_collection(
                "checks", configuration={"hnsw": HNSW}, embedding_function=None
            )
        self._seal = seal

    def _is_sound(self, seal: Seal) -> bool:
        return (
            seal.source == self._source
            and seal.serial <= self._vectors.last_serial()  # Or SQLite came back from a backup.
            and seal.checksum == self._checksum()
        )

    def _read_seal(self) -> Seal | None:
        try:
            return Seal.model_validate_json(self._seal_file.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def _checksum(self) -> int:
        """Of the graph's files. Chroma's own SQLite file reports damage as an ordinary error."""
        graphs = sorted(self._folder.glob("*/index_metadata.pickle"))
        return checksum(path for graph in graphs for path in sorted(graph.parent.iterdir()))
