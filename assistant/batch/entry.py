"""One item of a queue, as it was read. Its picture stays on disk until its turn comes."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from assistant.report import Post

File = Path | zipfile.Path
PICTURE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif", ".avif", ".gif", ".bmp", ".tif", ".tiff"}
)
# The last two are how zipfile reports a password and a compression method that it lacks.
READ_ERRORS = (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError)


@dataclass(frozen=True)
class Entry:
    id: str
    text: str = ""
    picture: File | bytes | None = None
    problem: str | None = None  # Becomes the report's error. Any text is still checked.

    def loaded(self) -> "Entry":
        """With its picture's bytes in place of the file, or with the reason why not."""
        if self.picture is None or isinstance(self.picture, bytes):
            return self
        from tools.pictures.decoding import MAX_BYTES

        problem = f"There is no picture named {self.picture.name}."
        try:
            if self.picture.is_file():
                with self.picture.open("rb") as file:
                    # One byte past the limit is enough for the picture tool to refuse it.
                    return Entry(self.id, self.text, file.read(MAX_BYTES + 1), self.problem)
        except READ_ERRORS as error:
            problem = f"Could not read the picture {self.picture.name}: {cause(error)}."
        return Entry(self.id, self.text, None, problem)

    def post(self) -> Post:
        """Of a loaded entry."""
        return Post(self.id, self.text, self.picture if isinstance(self.picture, bytes) else None)


def is_picture(name: str) -> bool:
    return Path(name).suffix.lower() in PICTURE_SUFFIXES


def cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
