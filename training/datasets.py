"""Public data for recipes and benchmarks, downloaded once or read from `POSTCHECK_MIRROR`."""

from pathlib import Path
from urllib.parse import quote, urlsplit

import requests

from assistant.settings import Settings
from retrieval.downloads import TIMEOUT_SECONDS, NotInMirror, fetch, mirror_path


def dataset(url: str, sha256: str | None = None) -> Path:
    """One file. Give its checksum, unless the URL names a commit and there is none to give."""
    settings = Settings()
    return fetch(url, sha256, settings.cache, settings.mirror)


def folder_file(folder_url: str, name: str) -> Path:
    """One file of a folder whose URL names a commit."""
    return dataset(f"{folder_url.rstrip('/')}/{quote(name)}")


def folder_names(folder_url: str) -> list[str]:
    """The files under a raw.githubusercontent.com folder, sorted, as `folder_file` takes them.

    A mirror may hold only a sample of the folder.
    """
    mirror = Settings().mirror
    if mirror is not None:
        folder = mirror_path(folder_url, mirror)
        if not folder.is_dir():
            raise NotInMirror(f"The mirror {mirror} has no copy of {folder_url}.")
        return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())
    owner, repository, commit, *inside = urlsplit(folder_url).path.strip("/").split("/")
    tree = f"{commit}:{'/'.join(inside)}" if inside else commit
    response = requests.get(
        f"https://api.github.com/repos/{owner}/{repository}/git/trees/{tree}?recursive=1",
        timeout=TIMEOUT_SECONDS,
    )
    response.raise_for_status()
    return sorted(entry["path"] for entry in response.json()["tree"] if entry["type"] == "blob")
