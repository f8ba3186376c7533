import shutil
import socket
import subprocess
import sysconfig
import time

import chromadb
import pytest
import requests
from library_kit import Handler, WordEmbedder, best, check

BRIDGE, FERRY = check("The harbour bridge has collapsed"), check("The ferry is free on Sundays")


@pytest.fixture
def chroma_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    chroma = shutil.which("chroma", path=sysconfig.get_path("scripts"))
    command = [chroma, "run", "--path", tmp_path / "server", "--host", "127.0.0.1", "--port", port]
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tmp_path) as server:
        try:
            for _ in range(600):
                try:
                    requests.get(f"{url}/api/v2/heartbeat", timeout=5)
                    break
                except requests.ConnectionError:
                    time.sleep(0.1)
            yield url
        finally:
            server.kill()


def test_a_team_shares_one_library_through_a_real_chroma_server(
    open_library, chroma_server, caplog
):
    open_library("ana").add([FERRY])  # From before Ana joined.
    ana = open_library("ana", team_server=chroma_server)
    ana.add([BRIDGE])
    secret = ana.remember(check("Our treasurer has resigned"), "local")
    ana.fill()

    embedder = WordEmbedder()
    ben = open_library("ben", embedder, team_server=chroma_server)
    ben.fill()
    assert (set(ben.checks()), embedder.embedded) == ({BRIDGE, FERRY}, [])
    assert best(ben, "harbour bridge") == BRIDGE
    client = chromadb.HttpClient(
        chroma_server, settings=chromadb.Settings(anonymized_telemetry=False)
    )
    assert "treasurer" not in str(client.get_collection("postcheck").get())

    ana.share(secret.id, "local")
    ben.add([check(FERRY.claim, "True")])
    ana.catch_up_with_team()
    assert best(ben, "treasurer resigned") == secret
    assert best(ana, "ferry").rating == "True"
    assert (ana.status().size, ben.status().size, caplog.text) == (3, 3, "")

    open_library("cy", WordEmbedder("other", 32), team_server=chroma_server).fill()
    assert "POSTCHECK_EMBEDDER" in caplog.text


def test_a_stalled_server_is_one_notice_and_the_copy_still_answers(
    open_library, site, monkeypatch, caplog
):
    monkeypatch.setattr("retrieval.team.GREETING_SECONDS", 0.1)
    site.routes["/api/v2/heartbeat"] = Handler.stall
    library = open_library(team_server=site.url)
    library.add([BRIDGE])
    library.fill()
    assert best(library, "bridge") == BRIDGE
    assert caplog.text.count("Chroma server") == 1
