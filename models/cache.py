"""Converts a hub model to a fast runtime once, and keeps the result on disk."""

import hashlib
import json
import logging
import shutil
import subprocess
import sys
import uuid
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from models.errors import ModelUnavailable

WEIGHTS = Path(__file__).parent / "weights"
MANIFEST = "checksums.json"
Loaded = TypeVar("Loaded")
log = logging.getLogger("postcheck.models")


def load_converted(
    cache: Path, converter: str, model: str, *arguments: str | Path, load: Callable[[Path], Loaded]
) -> Loaded:
    """Load the folder that `python -m <converter> OUT <model> <arguments>` writes.

    The converter runs in its own process, so that this one never pays for importing torch or for
    holding the original weights. A `Path` argument is a weights file: new bytes convert again.
    """
    settings = (checksum([each]) if isinstance(each, Path) else each for each in arguments)
    identity = [converter, model, *settings]
    digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:12]
    folder = cache / f"{Path(model).name}-{digest}"
    command = [converter, model, *map(str, arguments)]
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if folder.exists():
            with suppress(Exception):  # Each runtime has its own errors for a damaged file.
                if _is_as_written(folder):
                    return load(folder)
            log.warning("The stored copy of %s is damaged and will be made again.", model)
        _convert(folder, *command)
        return load(folder)


def checksum(files: Iterable[Path]) -> int:
    total = 0
    for path in files:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                total = zlib.crc32(block, total)
    return total


def _write_manifest(folder: Path) -> None:
    manifest = {
        str(path.relative_to(folder)): (path.stat().st_mtime_ns, checksum([path]))
        for path in folder.rglob("*")
        if path.is_file()
    }
    (folder / MANIFEST).write_text(json.dumps(manifest), "utf-8")


def _is_as_written(folder: Path) -> bool:
    """Overwritten weights still load, and give noise. Untouched files are not read, for speed."""
    manifest = json.loads((folder / MANIFEST).read_bytes()) if (folder / MANIFEST).exists() else {}
    return all(
        (folder / name).stat().st_mtime_ns == written or checksum([folder / name]) == expected
        for name, (written, expected) in manifest.items()
    )


def _convert(folder: Path, converter: str, model: str, *arguments: str) -> None:
    log.info("Downloading and preparing %s (first use only)…", model)
    # Renamed only when whole, so that a kill never leaves half a model in place.
    prefix = f"{folder.name}.unfinished"
    for abandoned in folder.parent.glob(f"{prefix}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    # A new name each time: the converter of a killed run may still be writing.
    unfinished = folder.with_name(f"{prefix}-{uuid.uuid4().hex[:8]}")
    unfinished.mkdir()
    command = [sys.executable, "-m", converter, str(unfinished.resolve()), model, *arguments]
    last_line = ""
    # Started beside this package, so that a user's own `models` folder cannot shadow it.
    with subprocess.Popen(
        command,
        cwd=Path(__file__).parent.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            last_line = line.strip() or last_line
            if "%|" in line and "B/s" in line:
                log.info("Downloading %s: %s", model, line.strip())
            elif "Retrying in 1s" in line:
                log.info("Cannot reach the server of %s yet. Is this computer online?", model)
            elif "Retrying in 8s [Retry 5/5]" in line:  # The hub would try each other file as long.
                process.kill()
                last_line = "its server does not answer."
                break
    if process.returncode:
        shutil.rmtree(unfinished, ignore_errors=True)
        raise ModelUnavailable(
            f"Could not prepare the model {model}. Its first use needs the network and free disk "
            f"space. The last step said: {last_line}"
        )
    _write_manifest(unfinished)
    shutil.rmtree(folder, ignore_errors=True)
    unfinished.rename(folder)
    log.info("%s is ready.", model)
