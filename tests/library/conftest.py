import socket

import pytest
from library_kit import Site, WordEmbedder

from retrieval import feeds, starter
from retrieval.library import Library


@pytest.fixture
def loopback_only(monkeypatch):
    """If a guard were broken, the test fails here, before any look-up or connection goes out."""
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host not in ("127.0.0.1", "localhost"):
            pytest.fail(f"A test tried to reach {host}.")
        return resolve("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def site(loopback_only):
    server = Site()
    yield server
    server.stop()


@pytest.fixture
def other_site(loopback_only):
    server = Site()
    yield server
    server.stop()


@pytest.fixture
def starter_file(tmp_path, monkeypatch):
    file = tmp_path / "starter.jsonl"
    file.touch()
    monkeypatch.setattr(starter, "STARTER", file)
    return file


@pytest.fixture
def open_library(tmp_path, starter_file, monkeypatch):
    """Opens a library with the scripted embedder, no starter set and no archives."""
    monkeypatch.setattr(feeds, "PAGE_PAUSE_SECONDS", 0)
    monkeypatch.setattr("retrieval.filling.declared", list)
    opened = []

    def open_library(home="home", embedder=None, **options):
        opened.append(Library(tmp_path / home, embedder or WordEmbedder(), **options))
        return opened[-1]

    yield open_library
    for library in opened:
        library.close()


@pytest.fixture
def library(open_library):
    return open_library()
