import io
import json
import logging
import subprocess
import sys

import pytest
from conversation_kit import KNUCKLES, KNUCKLES_URL

from assistant import terminal
from assistant.cli import main


@pytest.fixture
def run(services, monkeypatch, capsys):
    """Runs a command in this process, on the loaded models. Gives its status and its output."""
    monkeypatch.setattr(terminal, "Services", lambda settings: services)
    monkeypatch.setattr(services.library, "fill", services.library.ensure_starter)
    for name in ("handlers", "propagate", "level"):
        log = logging.getLogger("postcheck")
        monkeypatch.setattr(log, name, getattr(log, name))

    def run(*arguments, typed=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding="utf-8"))
        with pytest.raises(SystemExit) as ended:
            main(arguments)
        return ended.value.code, capsys.readouterr().out

    return run


def test_check_prints_the_answer(run):
    status, out = run("check", KNUCKLES)
    assert status == 0 and out.startswith("**False") and KNUCKLES_URL in out


def test_check_prints_the_report(run):
    status, out = run("check", "-", "--json", typed=KNUCKLES.encode())
    report = json.loads(out)
    assert (status, report["verdict"], report["image"], report["error"]) == (0, "false", None, None)
    assert {"id", "claims", "searched", "harm", "frames", "reply"} <= set(report)


def test_refusals_are_one_clean_line(run, tmp_path, monkeypatch):
    assert "20,000" in run("check", "x" * 20_001)[0]
    assert "Could not read the picture" in run("check", "--image", str(tmp_path / "none.png"))[0]
    monkeypatch.setenv("POSTCHECK_CHAT_TIMEOUT", "soon")
    assert run("check", KNUCKLES)[0].startswith("postcheck: POSTCHECK_CHAT_TIMEOUT:")


def test_json_lines_get_a_line_each(run):
    lines = [
        "\ufeff" + json.dumps({"conversation": "a", "text": f"{KNUCKLES} \ud83d"}),
        "{broken",
        json.dumps({"conversation": 2, "text": "sources?"}),
        json.dumps({"text": "no conversation"}),
        json.dumps({"conversation": "a", "text": "sources?", "image": None}),
    ]
    _, out = run("chat", "--jsonl", typed="\r\n".join(lines).encode())
    checked, broken, elsewhere, incomplete, sources = map(json.loads, out.splitlines())
    assert set(checked) == set(broken) == {"intent", "answer", "report", "draft"}
    assert (checked["intent"], checked["report"]["verdict"]) == ("check", "false")
    assert "Line 2" in broken["answer"] and "conversation" in incomplete["answer"]
    assert KNUCKLES_URL in sources["answer"] and KNUCKLES_URL not in elsewhere["answer"]


def test_chat_in_the_terminal(run):
    status, out = run("chat", typed=f'"""\nForwarded\n{KNUCKLES}\n"""\nthanks\n/export\n'.encode())
    assert status == 0 and out.startswith("**False") and "## You\n\n> thanks" in out


def test_help_loads_no_model_library():
    script = "import sys, assistant.cli; print({'numpy', 'langsmith', 'gradio'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
