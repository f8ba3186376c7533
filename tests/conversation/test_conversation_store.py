import sqlite3
from contextlib import closing

import pytest

from assistant.answer.parts import Line
from assistant.conversation.events import Answer
from assistant.conversation.record import Exchange, Preferences, State
from assistant.conversation.store import Store, StoreError


def save(store, owner, text, pictures=None, **state):
    answer = Answer(intent="other", parts=[Line(text=f"On {text}")])
    exchange = Exchange(text=text, picture=next(iter(pictures or ()), None), answer=answer)
    store.save(owner, "talk", exchange, State(**state), pictures or {})


def test_a_conversation_survives_a_restart(tmp_path):
    save(Store(tmp_path), "ann", "first", style="x")
    save(Store(tmp_path), "ann", "second", style="note")
    store = Store(tmp_path)
    assert [each.text for each in store.exchanges("ann", "talk")] == ["first", "second"]
    assert [each.title for each in store.conversations("ann")] == ["first"]
    assert store.state("ann", "talk").style == "note"
    assert store.state("ann", "talk", before_last=True).style == "x"


def test_users_are_kept_apart(tmp_path):
    store = Store(tmp_path)
    save(store, "ann", "private", {"p": b"picture"}, style="x")
    store.set_preferences("ann", Preferences(online=True))
    store.delete("bob", "talk")
    assert store.conversations("bob") == store.exchanges("bob", "talk") == []
    assert store.picture("bob", "p") is None
    assert store.state("bob", "talk") == State()
    assert not store.preferences("bob").online
    assert store.picture("ann", "p") == b"picture"
    assert store.preferences("ann").online


def test_deleting_leaves_nothing_on_disk(tmp_path):
    store = Store(tmp_path)
    save(store, "ann", "my secret post", {"p": b"secret pixels" * 1000})
    store.delete("ann", "talk")
    assert all(b"secret" not in file.read_bytes() for file in tmp_path.iterdir())


def test_export_is_markdown_with_the_post_as_text(tmp_path):
    store = Store(tmp_path)
    save(store, "ann", "<b>one</b>\n# two")
    assert "> \\<b\\>one\\</b\\>  \n> \\# two" in store.export("ann", "talk")


def test_a_newer_format_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "conversations.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer Postcheck"):
        save(Store(tmp_path), "ann", "post")


def test_a_damaged_file_is_named_and_kept(tmp_path):
    file = tmp_path / "conversations.sqlite"
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match=r"conversations\.sqlite"):
        Store(tmp_path).conversations("ann")
    assert file.read_bytes() == b"not a database" * 100


def test_a_damaged_record_is_named_with_a_remedy(tmp_path):
    store = Store(tmp_path)
    save(store, "ann", "post")
    with closing(sqlite3.connect(tmp_path / "conversations.sqlite")) as database, database:
        database.execute("UPDATE exchanges SET exchange = substr(exchange, 1, 50)")
    with pytest.raises(StoreError, match="backup"):
        store.exchanges("ann", "talk")
