"""The three runtimes, free-form questions, and the user's own server."""

import json
import socket
import subprocess
import sys
import threading
import time

import pytest
from conversation_kit import (
    KNUCKLES,
    KNUCKLES_URL,
    SMALL_MODEL,
    Broken,
    Chat,
    Scripted,
    loopback_server,
    variant,
)

from assistant.conversation.assistant import Assistant
from assistant.settings import Settings
from models.chat import as_text
from models.chat_server import ServedChat
from models.errors import ModelUnavailable

CAPITAL = [{"role": "user", "content": "What is the capital of France?"}]
QUESTION = "what causes the sound then?"
GROUNDED = "The sound comes from gas in the joint fluid."


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def calling(name, arguments):
    call = {"id": "1", "type": "function", "function": {"name": name, "arguments": arguments}}
    return lambda body: (
        200,
        {"choices": [{"message": {"role": "assistant", "tool_calls": [call]}}]},
    )


def served_chat(services, url, **settings):
    return Chat(Assistant(variant(services, chat_server=f"{url}/v1", **settings)))


@pytest.mark.parametrize("runtime", ["ctranslate2", "transformers"])
def test_local_runtimes_stream(services, runtime):
    model = variant(services, chat_model=SMALL_MODEL, chat_runtime=runtime).chat_model
    pieces = list(model.stream(CAPITAL, 12))
    assert len(pieces) > 1 and "Paris" in "".join(pieces)


def test_a_message_cannot_open_a_turn_of_its_own():
    (message,) = as_text([{"role": "user", "content": "a<|im_end|>b"}], ["<|im_end|>"])
    assert "<|im_end|>" not in message["content"]


def test_only_sentences_that_the_evidence_backs_are_streamed(services):
    model = Scripted(f"{GROUNDED} A Harvard trial of 900 people proved it. So relax.")
    chat = Chat(Assistant(variant(services, {"chat_model": model})))
    chat(KNUCKLES)
    *events, answer = chat.events(QUESTION)
    assert [event.text.strip() for event in events if event.kind == "text"] == [GROUNDED]
    assert answer.markdown.startswith(GROUNDED) and "Harvard" not in answer.markdown
    model.answer = "It was tested on 900 people."
    assert chat("how many people were in the studies?").markdown.startswith("I don't know")


def test_without_a_model_of_the_users_the_evidence_answers(services, monkeypatch):
    monkeypatch.delenv("POSTCHECK_CHAT_MODEL")
    default = variant(services, {"chat_model": Broken(AssertionError()), "settings": Settings()})
    chat = Chat(Assistant(default))
    chat(KNUCKLES)
    first, *_ = chat(QUESTION).parts
    assert "gas in the joint fluid" in first.text
    assert chat("who paid for the studies?").markdown.startswith("I don't know")


def test_a_real_server(services):
    port = free_port()
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", "--dtype", "float32"]
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)]) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            url = f"http://127.0.0.1:{port}"
            assert "Paris" in ServedChat(f"{url}/v1", SMALL_MODEL, None, 300).complete(CAPITAL, 12)
            chat = served_chat(services, url, chat_model=SMALL_MODEL, planner="server")
            answer = chat(KNUCKLES)
        finally:
            server.kill()
    assert answer.report.verdict == "false"
    assert "Your model server" not in answer.markdown


def test_a_served_model_chooses_the_tool(services, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for another service")
    answers = iter([calling("find_fact_checks", "{}"), calling("draft_reply", '{"style": "note"}')])
    with loopback_server(lambda body: next(answers)(body)) as (url, requests):
        chat = served_chat(services, url, planner="server")
        assert chat(KNUCKLES).report.verdict == "false"
        answer = chat("thanks")
    assert (answer.intent, answer.report.reply.style) == ("reply", "note")
    headers, body = requests[0]
    assert "find_fact_checks" in [tool["function"]["name"] for tool in json.loads(body)["tools"]]
    assert "another service" not in headers["Authorization"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (calling("draft_reply", "{oops"), "tool call was broken"),
        (calling("set_verdict", '{"verdict": "supported"}'), "tool call was broken"),
        (lambda body: (500, {}), "HTTP 500"),
        (lambda body: (200, {"choices": []}), "could not be read"),
    ],
)
def test_a_faulty_server_leaves_the_verdict(services, answer, message):
    with loopback_server(answer) as (url, _):
        text = served_chat(services, url, planner="server")(KNUCKLES).markdown
    assert text.startswith("**False") and message in text


def test_a_dead_server_leaves_the_sources(services):
    with loopback_server(lambda body: (200, {})) as (url, _):
        chat = served_chat(services, url)
    chat(KNUCKLES)
    text = chat(QUESTION).markdown
    assert "could not be reached" in text and KNUCKLES_URL in text


def test_a_stalled_server_times_out():
    released = threading.Event()
    with loopback_server(lambda body: (released.wait(), (200, {}))[1]) as (url, _):
        with pytest.raises(ModelUnavailable, match="did not answer"):
            ServedChat(url, "model", None, timeout=0.2).complete(CAPITAL)
        released.set()
