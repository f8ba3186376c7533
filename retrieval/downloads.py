"""Gets a public file once and checks it, from its URL or from a mirror folder."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from filelock import FileLock

from models.errors import PostcheckError

CONNECT_SECONDS = 10
TIMEOUT_SECONDS = 60


class DownloadFailed(PostcheckError):
    """A public file could not be had; the message names it."""


class NotInMirror(DownloadFailed):
    """A mirror is set and lacks the file, so the network is not tried."""


def mirror_path(url: str, folder: Path) -> Path:
    """Where a folder laid out as `<host>/<path>` keeps a URL."""
    parts = urlsplit(url)
    path = folder / (parts.hostname or "") / unquote(parts.path).lstrip("/")
    if not path.resolve().is_relative_to(folder.resolve()):
        raise DownloadFailed(f"{url} is not the address of a file.")
    return path


def fetch(url: str, sha256: str | None, cache: Path, mirror: Path | None) -> Path:
    """The file's place on disk. With a mirror, nothing else is read. `None` skips the checksum."""
    import pooch

    if mirror is not None:
        path = mirror_path(url, mirror)
        if not path.is_file():
            raise NotInMirror(f"The mirror {mirror} has no copy of {url}.")
        if sha256 and pooch.file_hash(str(path)) != sha256:
            raise DownloadFailed(f"{path} is not the expected file: its checksum differs.")
        return path
    path = mirror_path(url, cache / "downloads")
    downloader = pooch.HTTPDownloader(timeout=(CONNECT_SECONDS, TIMEOUT_SECONDS))
    pooch.get_logger().setLevel("WARNING")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            pooch.retrieve(url, sha256, path.name, path.parent, downloader=downloader)
    except (OSError, ValueError) as error:  # pooch reports a wrong checksum as a ValueError.
        raise DownloadFailed(f"Could not download {url}: {error}") from error
    return path
