"""Every home that a release wrote must open whole. A new format gets a new folder in homes."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from assistant.conversation.assistant import Assistant
from assistant.conversation.store import Store
from assistant.settings import Settings
from assistant.wiring import Services


@pytest.fixture(params=sorted((Path(__file__).parent / "homes").iterdir()), ids=lambda p: p.name)
def home(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "home")


@pytest.fixture
def opened(home, services):
    opened = Services(Settings(home=home))
    vars(opened).update(embedder=services.embedder, judge=services.judge, replies=services.replies)
    yield opened
    opened.library.close()


def stored(file, query):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(query).fetchall()


def leaves(value):
    """All the texts and numbers in a record, wherever a later format may keep them."""
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return {leaf for part in parts for leaf in leaves(part)}
    return {value}


def test_the_library_keeps_its_imported_and_private_checks(opened):
    library = opened.library
    library.fill()
    assert library.status().publishers == {"Town Desk": 3}
    ((own, picture),) = library.pictures("local")
    assert (own.reason, picture.read_bytes()[:4]) == ("I walked on it today.", b"\x89PNG")
    assert opened.verdicts.assess(["Norwick pier has collapsed"])[0].verdict == "false"
    assert library.private_checks("ann") == []


def test_conversations_lose_nothing(home):
    file, store = home / "conversations.sqlite", Store(home)
    exchanges = stored(file, "SELECT owner, conversation, exchange FROM exchanges")
    states = stored(file, "SELECT owner, id, state FROM conversations")
    assert (len(exchanges), len(states)) == (8, 3)
    for owner, id, exchange in exchanges:
        now = [each.model_dump(mode="json") for each in store.exchanges(owner, id)]
        assert leaves(json.loads(exchange)) <= leaves(now)
    for owner, id, state in states:
        assert leaves(json.loads(state)) <= leaves(store.state(owner, id).model_dump(mode="json"))
    (with_picture,) = store.exchanges("local", "parking")
    assert store.picture("local", with_picture.picture).startswith(b"\x89PNG")
    assert "towndesk.example/water" in store.export("local", "water")


def test_a_conversation_goes_on(opened):
    *_, answer = Assistant(opened).respond("local", "water", "write me a reply")
    assert "https://towndesk.example/water" in answer.draft
