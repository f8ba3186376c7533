"""Converts a hub model to a fast runtime once, and keeps the result on disk."""

import hashlib
import json
import logging
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from models.errors import ModelUnavailable

WEIGHTS = Path(__file__).parent / "weights"
Loaded = TypeVar("Loaded")
log = logging.getLogger("postcheck.models")


def load_converted(
    cache: Path, converter: str, model: str, *arguments: str | Path, load: Callable[[Path], Loaded]
) -> Loaded:
    """Load the folder that `python -m <converter> OUT <model> <arguments>` writes.

    The converter runs in its own process, so that this one never pays for importing torch or for
    holding the original weights. A `Path` argument is a weights file: new bytes convert again.
    """
    identity = [converter, model, *(_fingerprint(argument) for argument in arguments)]
    digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:12]
    folder = cache / f"{Path(model).name}-{digest}"
    command = [converter, model, *map(str, arguments)]
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if folder.exists():
            try:
                return load(folder)
            except Exception:  # Each runtime has its own errors for a damaged file.
                log.warning("The stored copy of %s is damaged and will be made again.", model)
                shutil.rmtree(folder)
        _convert(folder, *command)
        return load(folder)


def _fingerprint(argument: str | Path) -> str:
    if isinstance(argument, str):
        return argument
    with argument.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _convert(folder: Path, converter: str, model: str, *arguments: str) -> None:
    log.info("Downloading and preparing %s (first use only)…", model)
    # Renamed only when whole, so that a kill never leaves half a model in place.
    unfinished = folder.with_name(f"{folder.name}.unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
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
    if process.returncode:
        shutil.rmtree(unfinished, ignore_errors=True)
        raise ModelUnavailable(
            f"Could not prepare the model {model}. Its first use needs the network and free disk "
            f"space. The last step said: {last_line}"
        )
    unfinished.rename(folder)
    log.info("%s is ready.", model)
