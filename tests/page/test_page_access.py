"""Who may reach the server, and that each user reaches only their own things."""

import io
import json
import os
import re
import signal
import socket
import subprocess
import sys
import uuid
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from page_kit import running
from PIL import Image
from pydantic import SecretStr

from assistant.batch.entry import Entry
from assistant.conversation.events import Answer
from assistant.conversation.record import Exchange, State
from assistant.settings import Settings
from assistant.web.accounts import GUESSES, Accounts, TooManyGuesses
from assistant.web.background import Background
from assistant.web.server import MAX_BODY_BYTES, serve
from assistant.wiring import Services
from models.errors import PostcheckError

PASSWORDS = {"ana": "correct horse", "ben": "battery:staple"}
USERS = SecretStr(",".join(f"{name}:{password}" for name, password in PASSWORDS.items()))
TOKEN = "ana-0123456789abcdef"
SPEC = "/api/openapi.json"


@pytest.fixture(scope="module")
def background(tmp_path_factory):
    return Background(Services(Settings(home=tmp_path_factory.mktemp("home"))))


@pytest.fixture(scope="module")
def local(background):
    with running(background) as address, httpx.Client(base_url=address) as client:
        yield client


@pytest.fixture(scope="module")
def shared(background):
    with running(background, Accounts(USERS, SecretStr(f"ana:{TOKEN}"))) as address:
        yield address


def signed_in(address, name):
    client = httpx.Client(base_url=address, timeout=30)
    response = client.post("/sign-in", data={"name": name, "password": PASSWORDS[name]})
    assert response.status_code == 303
    return client


def join(client, widget, event, payload, session, data=()):
    config = client.get("/config").json()
    (id,) = [each["id"] for each in config["components"] if each["props"].get("elem_id") == widget]
    index = next(each["id"] for each in config["dependencies"] if [id, event] in each["targets"])
    call = {"fn_index": index, "session_hash": session, "data": list(data), "event_data": payload}
    return client.post("/gradio_api/queue/join", json=call)


def fire(client, widget, event, payload):
    """Raises an event as the page's script does, and returns all that comes back."""
    session = uuid.uuid4().hex
    join(client, widget, event, payload, session).raise_for_status()
    return client.get("/gradio_api/queue/data", params={"session_hash": session}).text


def test_localhost_needs_no_login(local):
    for host in ("localhost:7860", "127.0.0.1", "[::1]:7860"):
        assert local.get("/", headers={"Host": host}).status_code == 200
    assert local.get(SPEC).status_code == 200


@pytest.mark.parametrize("path", ["/", "/config", SPEC, "/page/library.csv"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"},
        {"X-Forwarded-For": "192.0.2.7"},
    ],
    ids=str,
)
def test_other_pages_rebound_names_and_proxies_are_refused(local, path, headers):
    response = local.get(path, headers=headers)
    assert response.status_code == 403
    assert "access-control-allow-origin" not in response.headers


def test_a_link_on_another_site_opens_the_page_and_nothing_else(local):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert local.get("/", headers=link).status_code == 200
    assert local.get("/page/library.csv", headers=link).status_code == 403
    assert local.post("/sign-in", headers=link).status_code == 403


def test_gradios_file_routes_are_shut(local, tmp_path):
    (own := tmp_path / "note.txt").write_text("private")
    assert local.post("/gradio_api/upload", files={"files": b"x"}).status_code == 404
    for path in (f"/gradio_api/file={own}", "/monitoring", "/gradio_api/runs", "/?deep_link=x"):
        assert local.get(path).status_code == 404, path
    as_file = {"path": str(own), "meta": {"_type": "gradio.FileData"}}
    assert join(local, "online", "input", None, "session", [as_file]).status_code == 422


def test_an_oversized_request_is_refused(local):
    body = json.dumps({"session_hash": "s", "event_data": "x" * MAX_BODY_BYTES})
    assert local.post("/gradio_api/queue/join", content=body).status_code == 413


def test_strangers_get_only_the_sign_in_form(shared):
    with httpx.Client(base_url=shared) as client:
        assert client.get("/").headers["location"] == "/sign-in"
        form = client.get("/sign-in").text
        assert "Password" in form
        files = re.findall(r'"(/page/static/[^"]+)"', form)
        assert {client.get(file).status_code for file in files} == {200}
        for path in ("/config", SPEC, "/page/library.csv", "/gradio_api/queue/data"):
            assert client.get(path).status_code == 401, path
        wrong = client.post("/sign-in", data={"name": "<b>ben", "password": PASSWORDS["ana"]})
        assert wrong.status_code == 401 and "<b>" not in wrong.text and not client.cookies


def test_the_api_takes_a_token_and_the_page_a_login(shared):
    def status(path, token):
        return httpx.get(shared + path, headers={"Authorization": f"Bearer {token}"}).status_code

    assert status(SPEC, TOKEN) == 200
    assert status(SPEC, TOKEN[:-1]) == status(SPEC, PASSWORDS["ana"]) == 401
    assert status("/config", TOKEN) == 401
    assert signed_in(shared, "ana").get(SPEC).status_code == 401


def test_signing_out_ends_the_session(shared):
    ana = signed_in(shared, "ana")
    cookies = dict(ana.cookies)
    assert httpx.get(f"{shared}/config", cookies=cookies).status_code == 200
    ana.post("/sign-out")
    assert httpx.get(f"{shared}/config", cookies=cookies).status_code == 401


def test_guessing_passwords_is_cut_short():
    accounts = Accounts(USERS, None)
    for _ in range(GUESSES):
        assert accounts.sign_in("ana", PASSWORDS["ben"], "first") is None
    with pytest.raises(TooManyGuesses):
        accounts.sign_in("ana", PASSWORDS["ana"], "first")
    assert accounts.sign_in("ana", PASSWORDS["ana"], "second")


def test_two_users_never_see_each_others_conversations_or_pictures(shared, background):
    Image.new("RGB", (20, 20)).save(png := io.BytesIO(), "PNG")
    exchange = Exchange(text="Ana's secret", picture="p1", answer=Answer(intent="other", parts=[]))
    background.store.save("ana", "c1", exchange, State(), {"p1": png.getvalue()})
    ana, ben = signed_in(shared, "ana"), signed_in(shared, "ben")

    assert "secret" not in fire(ben, "chat", "select", {"conversation": "c1"})
    fire(ben, "conversations", "delete", {"conversation": "c1"})
    fire(ben, "settings", "clear", None)
    assert "secret" in fire(ana, "chat", "select", {"conversation": "c1"})
    for path in ("/page/pictures/p1", "/page/conversations/c1.md"):
        assert (ana.get(path).status_code, ben.get(path).status_code) == (200, 404)

    background.queues["ana"] = SimpleNamespace(entries=[Entry("1", "Ana's post")], reports=[])
    for path in ("/page/queue/0", "/page/queue.csv"):
        assert (ana.get(path).status_code, ben.get(path).status_code) == (200, 404)

    join(ana, "chat", "select", {"conversation": "c1"}, "anas-session")
    assert ben.get("/gradio_api/queue/data?session_hash=anas-session").status_code == 403
    assert join(ben, "chat", "select", {"conversation": ""}, "anas-session").status_code == 403


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7"])
def test_it_does_not_start_beyond_localhost_without_a_login(host):
    with pytest.raises(PostcheckError, match="POSTCHECK_USERS"):
        serve(Settings(), host, 0)


@pytest.mark.parametrize("users", ["ana", "ana:short", ":long enough", "ana:12345678,ana:87654321"])
def test_weak_or_malformed_logins_are_refused_without_being_shown(users):
    with pytest.raises(PostcheckError, match="POSTCHECK_USERS must read") as refusal:
        serve(Settings(users=users))
    assert users not in str(refusal.value)


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(PostcheckError, match=f"Port {port} is in use"):
            serve(Settings(), "127.0.0.1", port)


@pytest.mark.skipif(sys.platform == "win32", reason="Needs echo as a browser, and SIGINT.")
def test_app_py_serves_the_page_opens_a_browser_and_stops_on_ctrl_c(tmp_path):
    app = Path(__file__).parents[2] / "app.py"
    environment = os.environ | {"BROWSER": "echo", "POSTCHECK_HOME": str(tmp_path)}
    command = [sys.executable, app, "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            announced, opened = process.stdout.readline(), process.stdout.readline().strip()
            assert opened.startswith("http://127.0.0.1:") and opened in announced
            assert "Seen something suspicious?" in httpx.get(opened, timeout=60).text
            process.send_signal(signal.SIGINT)
            assert process.wait(60) in (0, 130)
        finally:
            process.kill()
