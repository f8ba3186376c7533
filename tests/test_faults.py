"""Faults as a user meets them on the command line: one clear line, and nothing lost."""

import os
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from assistant.conversation.store import Store

ROOT = Path(__file__).parent.parent
CLAIMS = "claim,rating\n" + "".join(f"Pier number {n} is closed,False\n" for n in range(30))


@pytest.fixture
def start(tmp_path, services):
    (tmp_path / "claims.csv").write_text(CLAIMS)

    def start(*arguments, largest_file=resource.RLIM_INFINITY, **settings):
        return subprocess.Popen(
            [sys.executable, "-B", "-m", "assistant.cli", *arguments],
            cwd=tmp_path,
            env=os.environ | {"POSTCHECK_HOME": "home", "PYTHONPATH": str(ROOT)} | settings,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file,) * 2),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    return start


def refusal(command):
    errors = command.communicate()[1].decode()
    assert (command.returncode, "Traceback" in errors) == (1, False), errors
    last = errors.splitlines()[-1]
    assert last.startswith("postcheck: ")
    return last


def output(command):
    printed, errors = command.communicate()
    assert command.returncode == 0, errors.decode()
    return printed.decode()


def test_a_home_outlives_a_full_disk_two_processes_and_damage(start, tmp_path):
    importing = ("library", "import", "claims.csv")
    assert "free space" in refusal(start(*importing, largest_file=2000))
    assert "search index" in refusal(start(*importing, largest_file=150_000))
    for search in [start("library", "search", "pier number 7") for _ in range(2)]:
        found = output(search)
        assert "Pier number 7 is closed" in found and "30 fact-checks" in found

    with closing(sqlite3.connect(file := tmp_path / "home/library/checks.sqlite")) as database:
        database.executescript("UPDATE checks SET record = substr(record, 1, 50) WHERE number = 3")
    assert "checks.sqlite is damaged" in refusal(start("library", "search", "pier number 2"))
    assert b"Pier number 29" in file.read_bytes()


def test_a_full_disk_stops_a_batch_and_keeps_its_old_output(start, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    batch = start("batch", "claims.csv", "--out", "out.csv", largest_file=1000)
    assert "File too large" in refusal(batch)
    assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("setting", "named"), [("POSTCHECK_FEEDS", "JSON list"), ("POSTCHECK_CACHE", "claims.csv")]
)
def test_an_unusable_setting_is_named(start, setting, named):
    assert named in refusal(start("library", "import", "claims.csv", **{setting: "claims.csv"}))


def test_piped_text_past_the_limit_is_refused_before_its_end(start):
    with start("check", "-") as command:
        command.stdin.write(b"\xff" * 80_001)
        command.stdin.flush()
        assert command.wait() == 1
        assert b"20,000 characters" in command.stderr.read()


SAVES = """
import os, pathlib, resource
from assistant.conversation.events import Answer
from assistant.conversation.record import Exchange, State
from assistant.conversation.store import Store, StoreError

class Fatal(dict):
    def items(self):
        os.kill(os.getpid(), 9)

def save(text, pictures):
    exchange = Exchange(text=text, picture=None, answer=Answer(intent="other", parts=[]))
    Store(pathlib.Path()).save("ann", "talk", exchange, State(), pictures)

save("kept", {})
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    save("no room", {"picture": bytes(200_000)})
except StoreError:
    save("killed", Fatal())
"""


def test_a_save_that_meets_a_full_disk_or_a_kill_costs_only_its_own_turn(tmp_path):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    saving = subprocess.run([sys.executable, "-B", "-c", SAVES], cwd=tmp_path, env=environment)
    assert saving.returncode == -9
    assert [each.text for each in Store(tmp_path).exchanges("ann", "talk")] == ["kept"]
