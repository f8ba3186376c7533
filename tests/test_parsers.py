"""Seeded fuzzing of the parsers written here, and input that once took them minutes."""

import csv
import datetime
import io
import json
import zipfile
from base64 import b64encode

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assistant.batch.sources import pasted_posts, read_posts
from assistant.web.widgets import MOST_UNZIPPED_BYTES, Upload
from models.errors import PostcheckError
from retrieval import claimreview, merge
from retrieval.exchange import Problem, read_checks
from retrieval.tables import read_table
from retrieval.tidy import new_check, parse_date
from tools.verdict.dates import date_in

seeded = settings(
    max_examples=100,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
days = st.dates(datetime.date(1990, 1, 1), datetime.date(2040, 1, 1))


def jumbles(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=25).map("".join)


CHAT_HEADERS = (
    "{:%d/%m/%Y}, 21:05 - {}: ",
    "{:%m/%d/%y}, 9:05\u202fPM - {}: ",
    "[{:%d.%m.%y}, 21:05:59] {}: ",
    "[{:%Y-%m-%d}, 9:05:59 p.m.] {}: ",
)
typed_lines = st.text("ab é😀:-[]/1", max_size=20).map(lambda text: f"x{text}x")
senders = st.sampled_from(["Ana", "+44 7700 900123", "Mum ❤️", "Jo - work"])


@seeded
@given(
    st.sampled_from(CHAT_HEADERS),
    st.lists(st.tuples(days, senders, st.lists(typed_lines, min_size=1, max_size=3)), max_size=4),
)
def test_a_whatsapp_export_gives_back_every_message(header, messages):
    written = [(header.format(day, sender), "\n".join(lines)) for day, sender, lines in messages]
    posts = list(pasted_posts("".join(f"{head}{text}\r\n" for head, text in written)))
    assert [post.text for post in posts] == [text for _, text in written]
    assert [post.id.rpartition(" · ")[2] for post in posts] == [each[1] for each in messages]


@seeded
@given(
    st.sampled_from([".txt", ".csv", ".jsonl", ".json", ".zip", ".xlsx"]),
    jumbles(
        *("1/2/24, 10:00 - A: ", "[1.2.24, 10:00:00] A: ", "\u200e<attached: 1-a.jpg>", "---"),
        *("text", "id,text,image\n", '{"text":', *'\n\r\x00",;\t[]{}', "PK\x03\x04"),
    ),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_any_queue_gives_posts_or_a_message(tmp_path, suffix, text, encoding):
    (file := tmp_path / f"queue{suffix}").write_bytes(text.encode(encoding, "replace"))
    try:
        entries = [entry.loaded() for entry in read_posts(file, own_files=True)]
    except PostcheckError as error:
        assert file.name in str(error)
    else:
        assert all(
            entry.id.encode() and (entry.text.encode() or entry.problem) for entry in entries
        )


cells = st.text('a1 é,;|\t"\n', max_size=12).map(lambda text: f"x{text}x")


@seeded
@given(st.lists(st.tuples(cells, cells), max_size=5), st.sampled_from(",;\t|"))
def test_a_table_gives_back_every_cell(tmp_path, rows, delimiter):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([("ID", "Text"), *rows])
    (file := tmp_path / "table.csv").write_bytes(text.getvalue().encode())
    found = read_table(file, {"id": (), "text": ()}, "text")
    assert [(row.cells["id"], row.cells["text"]) for row in found] == rows


@seeded
@given(jumbles(*'{}[]:,"', '"claimReviewed"', '"@graph"', '"a b"', "null", "1e999", '"\\ud800"'))
def test_any_feed_gives_reviews_or_a_message(text):
    try:
        for review in claimreview.stream_reviews(io.BytesIO(text.encode())):
            assert "claimReviewed" in review
    except claimreview.BadFeed as error:
        assert "damaged" in str(error)


@seeded
@given(days, st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%Y/%m/%d"]))
def test_a_plain_date_is_read_as_written(day, form):
    assert parse_date(f"{day:{form}}") == date_in(f"Seen at 9:15 on {day:{form}}.") == day


@seeded
@given(days)
def test_a_date_that_could_be_two_days_is_never_guessed(day):
    is_clear = day.day > 12 or day.day == day.month
    assert parse_date(f"{day:%d/%m/%Y}") == (day if is_clear else None)


@seeded
@given(jumbles(*"/-.:, +T", "0", "31", "2024", "9" * 30, "Feb", "pm", "²", "1e9", "inf", "nan"))
def test_any_text_gives_a_date_or_none(text):
    assert {type(parse_date(text)), type(date_in(text))} <= {datetime.date, type(None)}


@pytest.mark.parametrize("opening", ["[", '{"@value":'])
@pytest.mark.parametrize("field", ["claimReviewed", "@type"])
def test_json_of_any_depth_is_read(tmp_path, field, opening):
    deep = opening * 3000 + '"x"' + ("]" if opening == "[" else "}") * 3000
    review = json.dumps({"claimReviewed": "The pier is closed"})
    (file := tmp_path / "deep.json").write_text(f'[{{"{field}": {deep}}}, {review}]')
    *_, last = read_checks(file)
    assert not isinstance(last, Problem) and last.claim == "The pier is closed"


def test_formatting_far_from_the_posts_is_not_read(tmp_path):
    """Cell by cell, this sheet would take more memory than any machine has."""
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["text"])
    sheet.append(["The pier is closed"])
    sheet["XFD1048576"].number_format = "0.0"
    book.save(file := tmp_path / "far.xlsx")
    assert [entry.text for entry in read_posts(file)] == ["The pier is closed"]


def test_claims_that_share_a_link_are_not_all_compared(monkeypatch):
    compared, same = [], merge._same
    monkeypatch.setattr(merge, "_same", lambda *pair: compared.append(pair) or same(*pair))
    link = "https://desk.example/"
    checks = [new_check(f"Pier {n % 100} is shut", link, origin="import") for n in range(200)]
    assert len(merge.merge([], [merge.Entry(check, "") for check in checks])) == 100
    assert len(compared) == 100


def test_an_upload_that_unzips_past_the_limit_is_refused():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("sheet.xml", bytes(MOST_UNZIPPED_BYTES + 1))
    upload = Upload(name="posts.xlsx", data=b64encode(data.getvalue()))
    with pytest.raises(PostcheckError, match="100 MB"), upload.as_file():
        pass
