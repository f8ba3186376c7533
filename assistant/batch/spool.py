"""A queue's entries in a temporary file, so that a long run neither holds nor rereads its input."""

import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from assistant.batch.entry import Entry


class Spool:
    def __init__(self, file: IO[bytes], entries: Iterable[Entry]) -> None:
        self._file = file
        self._count = 0
        for entry in entries:
            # A picture in a zip file is read now, while that file is open.
            pickle.dump(entry if isinstance(entry.picture, Path) else entry.loaded(), file)
            self._count += 1
        file.flush()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Entry]:
        """Several iterators may be open at once."""
        position = 0
        for _ in range(self._count):
            self._file.seek(position)
            entry = pickle.load(self._file)
            position = self._file.tell()
            yield entry
