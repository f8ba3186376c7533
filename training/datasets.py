"""Public data for recipes and benchmarks, downloaded once or read from `POSTCHECK_MIRROR`."""

from pathlib import Path

from assistant.settings import Settings
from retrieval.downloads import fetch


def dataset(url: str, sha256: str | None = None) -> Path:
    """One file. Give its checksum, unless the URL names a commit and there is none to give."""
    settings = Settings()
    return fetch(url, sha256, settings.cache, settings.mirror)
