"""The HTTP API and MCP, on the real server with the real models and real clients."""

import asyncio
import base64
import json
import os
import secrets
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import httpx
import httpx2
import pytest
import uvicorn
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from pydantic import SecretStr
from queue_kit import DEBUNKING, HOAX, NEWS, screenshot

from assistant import api_calls
from assistant.api_queue import PLACES, PLACES_PER_USER, Workers
from assistant.web.accounts import Accounts
from assistant.web.background import Background
from assistant.web.server import MAX_BODY_BYTES, build_app
from evaluation.local_cluster import POSTCHECK, SCRIPTS, THIS_CODE
from evaluation.queue_clients import api_client
from retrieval.tidy import new_check

TOKENS = {name: secrets.token_hex() for name in ("ana", "ben", "cy", "di", "fuzz")}
SHOT = base64.b64encode(screenshot(HOAX)).decode()


@pytest.fixture(scope="module")
def address(services):
    accounts = Accounts(None, SecretStr(",".join(map(":".join, TOKENS.items()))))
    app = build_app(Background(services), accounts)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.MonkeyPatch.context() as patch:
        patch.setattr(services.settings, "chat_model", "HuggingFaceTB/SmolLM2-135M-Instruct")
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join(30)


@pytest.fixture(scope="module")
def ana(address):
    with api_client(address, TOKENS["ana"]) as client:
        yield client


@pytest.fixture(scope="module")
def ben(address):
    with api_client(address, TOKENS["ben"]) as client:
        yield client


def test_a_check_gives_a_cited_verdict_and_a_reply(ana):
    report = ana.post("/check", json={"id": 17, "text": HOAX, "style": "x"}).json()
    assert (report["id"], report["verdict"], report["error"]) == ("17", "false", None)
    assert report["claims"][0]["sources"][0]["url"].startswith("http")
    assert report["reply"]["style"] == "x" and report["frames"]


def test_a_batch_keeps_its_order_and_a_bad_picture_its_own_error(ana):
    posts = [{"image": SHOT}, {"image": "AAAA"}, {"text": f"{DEBUNKING} \ud83d"}]
    body = json.dumps({"posts": posts, "only": ["verdict"]})
    reports = ana.post("/batch", content=body, headers={"Content-Type": "application/json"}).json()
    assert [each["verdict"] for each in reports] == ["false", None, "supported"]
    assert "not a picture" in reports[1]["error"] and reports[0]["reply"] is None


def test_a_reply_corrects_or_asks_and_leaves_a_true_post_alone(ana):
    hoax, news, debunking = (
        ana.post("/reply", json={"text": text}).json()["reply"] for text in (HOAX, NEWS, DEBUNKING)
    )
    assert "https://" in hoax["text"] and "?" in news["text"] and debunking is None


def test_a_chat_streams_and_remembers_for_its_own_user_only(ana, ben):
    stream = ana.post("/chat/stream", json={"conversation": "one", "text": HOAX})
    assert stream.headers["content-type"].startswith("text/event-stream")
    events = [json.loads(line[5:]) for line in stream.text.split("\n") if line.startswith("data:")]
    assert events[0]["kind"] == "tool_started" and "partial" in [each["kind"] for each in events]
    assert (events[-1]["kind"], events[-1]["report"]["verdict"]) == ("answer", "false")

    follow_up = {"conversation": "one", "text": "Show me the sources"}
    assert ben.post("/chat", json=follow_up).json()["report"] is None
    assert ben.delete("/conversations/one").status_code == 204
    assert ana.post("/chat", json=follow_up).json()["report"]["text"] == HOAX
    ana.delete("/conversations/one")
    assert ana.post("/chat", json=follow_up).json()["report"] is None


def test_a_stream_that_nobody_reads_is_closed():
    read_one, closed, made = threading.Event(), threading.Event(), []

    def turn():
        try:
            for number in range(1, 100):
                made.append(number)
                yield number
                read_one.wait(30)
        finally:
            closed.set()

    async def hang_up():
        stream = Workers().stream(turn())
        assert await anext(stream) == 1
        await stream.aclose()
        read_one.set()
        assert await asyncio.to_thread(closed.wait, 30)

    asyncio.run(hang_up())
    assert made == [1, 2]


@pytest.fixture
def anas_check(services):
    check = new_check("The lido on Marsh Lane is closing", rating="False", publisher="You")
    filed = services.library.remember(check, "ana")
    yield filed
    services.library.forget(filed.id, "ana")


def test_a_search_finds_only_ones_own_private_checks(ana, ben, anas_check):
    query = {"q": anas_check.claim, "limit": 2}
    hers, his = (user.get("/library/search", params=query).json() for user in (ana, ben))
    assert hers[0]["check"]["id"] == anas_check.id
    assert len(his) == 2 and anas_check.id not in str(his)


@pytest.mark.parametrize("path", ["/check", "/chat/stream", "/mcp"])
def test_strangers_and_other_web_pages_are_turned_away(address, ana, path):
    assert httpx.post(f"{address}/api{path}", json={"text": HOAX}).status_code == 401
    from_a_page = ana.post(path, json={"text": HOAX}, headers={"Origin": "https://example.com"})
    assert from_a_page.status_code == 403


def test_what_is_too_large_is_refused(ana):
    long = ana.post("/check", json={"text": "a" * 20_001})
    assert long.status_code == 413 and "20000" in long.text and len(long.text) < 300
    many = ana.post("/batch", json={"posts": [{}] * (api_calls.MAX_POSTS + 1)})
    assert many.status_code == 413
    for path in ("/check", "/mcp"):
        assert ana.post(path, json={"image": "A" * MAX_BODY_BYTES}).status_code == 413


def test_a_body_that_is_not_declared_as_json_names_the_header(ana):
    refusal = ana.post("/check", data={"text": HOAX})
    assert refusal.status_code == 422 and "Content-Type" in refusal.text


def test_no_request_can_name_a_file(ana, tmp_path):
    (file := tmp_path / "shot.png").write_bytes(screenshot(HOAX))
    for body in ({"image": str(file)}, {"image": {"path": str(file)}}, {"path": str(file)}):
        for path in ("/check", "/chat"):
            assert ana.post(path, json=body).status_code == 422


@pytest.mark.parametrize(
    ("users", "admitted"), [(["ana"], PLACES_PER_USER), (["ana", "ben", "cy", "di"], PLACES)]
)
def test_a_full_queue_says_so_and_recovers(address, ana, services, monkeypatch, users, admitted):
    go_on = threading.Event()
    monkeypatch.setattr(services.library, "search", lambda *_: go_on.wait(60) and [[]])
    headers = [{"Authorization": f"Bearer {TOKENS[user]}"} for user in users] * 10
    with ThreadPoolExecutor(len(headers)) as pool:
        sent = [pool.submit(ana.get, "/library/search?q=a", headers=each) for each in headers]
        try:
            answered = as_completed(sent, 60)
            for _ in range(len(sent) - admitted):
                refusal = next(answered).result()
                assert refusal.status_code == 429 and refusal.headers["Retry-After"]
            assert ana.get("/health").json()["library"]["size"] > 300
        finally:
            go_on.set()
    assert sum(each.result().status_code == 200 for each in sent) == admitted
    assert ana.get("/library/search?q=a").status_code == 200


def test_users_at_once_each_get_their_own_answer(address):
    def chat(user):
        with api_client(address, TOKENS[user]) as client:
            post = f"The {user} bakery on Mill Road was sold for two million pounds."
            client.post("/chat", json={"conversation": "same", "text": post})
            answer = client.post("/chat", json={"conversation": "same", "text": "Sources?"})
            return answer.json()["report"]["text"] == post

    with ThreadPoolExecutor() as pool:
        assert all(pool.map(chat, TOKENS))


def test_an_mcp_client_uses_every_tool_as_its_own_user(address, anas_check):
    async def call(user, tool, **arguments):
        headers = {"Authorization": f"Bearer {TOKENS[user]}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=300) as http,
            Client(streamable_http_client(f"{address}/api/mcp", http_client=http)) as client,
        ):
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

    async def use():
        assert (await call("ana", "check_post", image=SHOT))["verdict"] == "false"
        assert (await call("ana", "find_fact_checks", text=DEBUNKING))["verdict"] == "supported"
        assert (await call("ana", "predict_reactions", text=HOAX))["frames"]["spread"] >= 1
        assert "garlic" in (await call("ana", "read_image", image=SHOT))["result"]
        assert (await call("ana", "inspect_image", image=SHOT))["image"]["credentials"] == "absent"
        assert (await call("ana", "draft_reply", text=HOAX, style="note"))["reply"]["text"]
        assert anas_check.id in str(await call("ana", "search_library", query=anas_check.claim))
        assert anas_check.id not in str(await call("ben", "search_library", query=anas_check.claim))
        assert "base64" in await call("ana", "read_image", image="shot.png")
        assert "not a picture" in await call("ana", "read_image", image="AAAA")

    asyncio.run(use())


def test_an_older_mcp_client_starts_postcheck_itself(services):
    command, *arguments = [*POSTCHECK, "mcp"]
    server = StdioServerParameters(command=command, args=arguments, env=os.environ | THIS_CODE)

    async def use():
        async with Client(server, mode="legacy") as client:
            assert len((await client.list_tools()).tools) == 7
            return await client.call_tool("find_fact_checks", {"text": HOAX})

    assert asyncio.run(use()).structured_content["verdict"] == "false"


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(address, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    options = [
        *("--header", f"Authorization: Bearer {TOKENS['fuzz']}"),
        *("--checks", f"{checks},response_schema_conformance"),
        *("--phases", "fuzzing", "--max-examples", "15", "--seed", "1"),
        *("--request-timeout", "300", "--suppress-health-check", "all"),
    ]
    command = [SCRIPTS / "schemathesis", "run", f"{address}/api/openapi.json", *options]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0 and "Tested: 8" in run.stdout, run.stdout + run.stderr
