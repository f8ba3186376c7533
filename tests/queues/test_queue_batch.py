"""`postcheck batch` with the real models, and the grouping of its reports."""

import csv
import json

import openpyxl
import pytest
from queue_kit import (
    CHATTER,
    DEBUNKING,
    HOAX,
    NEWS,
    POSTS,
    REWORDED_HOAX,
    read_reports,
    screenshot,
    start_batch,
    wait_for_first_reports,
    write_posts,
)

from assistant.batch import command
from assistant.batch.entry import Entry
from assistant.batch.grouping import group
from assistant.batch.journal import Journal
from assistant.batch.output import write_reports
from assistant.batch.runner import check_queue
from assistant.batch.sources import pasted_posts
from assistant.report import Report
from models.errors import ModelUnavailable, PostcheckError
from tools.frames.record import Frames
from tools.verdict.record import Claim


@pytest.fixture
def run_batch(services, monkeypatch):
    """The command, in this process, on the models that are already loaded."""
    monkeypatch.setattr(command, "Services", lambda settings: services)
    return command.run_batch


def test_each_row_gets_a_report_and_a_bad_one_only_its_own_error(run_batch, tmp_path):
    (tmp_path / "shot.png").write_bytes(screenshot(HOAX))
    (tmp_path / "torn.png").write_bytes(b"not a picture")
    rows = [
        {"id": "hoax", "text": HOAX},
        {"id": "long", "text": "word " * 5000},
        {"id": "shot", "image": "shot.png"},
        {"id": "torn", "image": "torn.png"},
        {"id": "lost", "text": DEBUNKING, "image": "lost.png"},
        {"id": "empty"},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join([*map(json.dumps, rows), "{oops"]))
    run_batch(tmp_path / "a.jsonl", tmp_path / "out.jsonl")
    hoax, long, shot, torn, lost, empty, broken = read_reports(tmp_path / "out.jsonl")
    assert (hoax["id"], hoax["verdict"], hoax["error"]) == ("hoax", "false", None)
    assert "https://" in hoax["reply"]["text"] and 1 <= hoax["frames"]["spread"] <= 5
    assert shot["verdict"] == "false" and "garlic" in shot["image"]["text"]
    assert lost["verdict"] == "supported" and lost["reply"] is None and "lost.png" in lost["error"]
    causes = [(long, "20,000"), (torn, "not a picture"), (empty, "no text"), (broken, "Line 7")]
    for report, cause in causes:
        assert report["verdict"] is None and cause in report["error"]
    assert not list(tmp_path.glob("*.progress*"))


def test_output_in_the_folder_that_is_read_is_not_taken_for_a_post(run_batch, tmp_path):
    (tmp_path / "shot.png").write_bytes(screenshot(HOAX))
    for name in ("out.jsonl", "out.jsonl.progress", "out.jsonl.progress.lock"):
        (tmp_path / name).touch()
    run_batch(tmp_path, tmp_path / "out.jsonl", "verdict")
    assert [report["id"] for report in read_reports(tmp_path / "out.jsonl")] == ["shot.png"]


def test_a_killed_run_resumes_with_nothing_lost_or_doubled(run_batch, tmp_path):
    posts, out = write_posts(tmp_path / "a.jsonl", 64), tmp_path / "out.jsonl"
    out.write_text("yesterday's")
    with start_batch(tmp_path, posts, "--out", out, "--only", "verdict") as first:
        journal = wait_for_first_reports(first, out)
        with pytest.raises(PostcheckError, match="Another run"):
            run_batch(posts, out, "verdict")
        first.kill()
    assert out.read_text() == "yesterday's"
    # A mark shows that finished work is kept, and the kill may have torn the last line.
    marked = journal.read_bytes().replace(b'"notice":null', b'"notice":"kept"', 1)
    journal.write_bytes(marked[:-9] if marked.count(b"\n") > 1 else marked)
    run_batch(posts, out, "verdict")
    reports = read_reports(out)
    assert [each["id"] for each in reports] == [f"p{at}" for at in range(64)]
    assert [each["text"] for each in reports] == (POSTS * 13)[:64]
    assert reports[0]["notice"] == "kept"
    assert all(each["verdict"] and not each["frames"] and not each["reply"] for each in reports)


def test_a_changed_post_or_option_is_checked_afresh(tmp_path):
    entries = [Entry("1", "a"), Entry("2", "b", b"picture"), Entry("3", "c")]
    journal = Journal(tmp_path / "out.csv", "verdict")
    for entry in entries:
        journal.append(entry, Report(id=entry.id))
    assert journal.resume(entries) == 3
    assert journal.resume([entries[0], Entry("2", "b", b"another"), entries[2]]) == 1
    assert [report.id for report in journal.reports()] == ["1"]
    assert Journal(tmp_path / "out.csv", "frames").resume(entries) == 0


def test_a_missing_model_stops_the_run_at_once(run_batch, services, monkeypatch, tmp_path):
    def unavailable(*arguments):
        raise ModelUnavailable("No network.")

    monkeypatch.setattr(services.verdicts, "assess", unavailable)
    with pytest.raises(PostcheckError, match="No network"):
        run_batch(write_posts(tmp_path / "a.jsonl", 3), tmp_path / "out.csv")
    assert not list(tmp_path.glob("out.csv*"))


@pytest.mark.parametrize(
    ("file", "out", "options", "cause"),
    [
        ("none.csv", "out.csv", {}, "no file or folder"),
        ("a.jsonl", "a.jsonl", {}, "the file of posts itself"),
        ("a.jsonl", "out.pdf", {}, "ends in one of"),
        ("a.jsonl", "out.csv", {"only": "verdicts"}, "not verdicts"),
        ("a.jsonl", "a.jsonl/out.csv", {}, "Cannot write"),
        ("a.jsonl", "out.csv", {"ray": "local"}, "HOST:PORT"),
    ],
)
def test_a_wrong_command_is_refused_with_its_cause(tmp_path, file, out, options, cause):
    before = write_posts(tmp_path / "a.jsonl", 2).read_bytes()
    with pytest.raises(PostcheckError, match=cause):
        command.run_batch(tmp_path / file, tmp_path / out, **options)
    assert (tmp_path / "a.jsonl").read_bytes() == before


def test_in_a_spreadsheet_a_post_stays_text(services, tmp_path):
    formula = '=HYPERLINK("http://example.com","win")'
    reports = list(check_queue(services, [Entry("-1", formula), Entry("2", HOAX)], ["verdict"]))
    write_reports(tmp_path / "out.xlsx", reports)
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == (formula, "s")
    write_reports(tmp_path / "out.csv", reports)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["id"], first["text"]) == ("'-1", f"'{formula}")
    assert (second["verdict"], second["url"]) == ("false", reports[1].main_claim.matches[0].url)


def test_rewordings_share_a_group_and_a_debunking_does_not(services):
    groups = group(check_queue(services, pasted_posts("\n".join(reversed(POSTS))), ["verdict"]))
    assert [(each.verdict, [report.text for report in each.reports]) for each in groups] == [
        ("false", [REWORDED_HOAX, HOAX]),
        ("unverified", [NEWS]),
        ("supported", [DEBUNKING]),
        ("no_claim", [CHATTER]),
    ]
    assert groups[0].source.url and groups[1].source is None


def test_groups_are_ranked_by_danger_verdict_harm_and_spread():
    def report(text, verdict="false", harm=None, spread=1.0):
        claims = [Claim(text=text, verdict=verdict, confidence=1, sources=[])]
        frames = Frames.model_construct(spread=spread)
        return Report(
            id=text, verdict=verdict, claims=claims, harm=harm, harm_kind=harm, frames=frames
        )

    ranked = [
        report("overdose", "unverified", harm="emergency"),
        report("harmful", harm="treatment"),
        report("twice"),
        report("catchy", spread=4.0),
        report("dull"),
        report("half true", "misleading", harm="money", spread=5.0),
    ]
    groups = group([report("twice"), *reversed(ranked)])
    assert [each.claim for each in groups] == [each.id for each in ranked]
