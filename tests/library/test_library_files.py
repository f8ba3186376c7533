import codecs
import datetime
import json

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from library_kit import article, check, data_feed, review
from typer.testing import CliRunner

from assistant.library_commands import commands
from assistant.settings import Settings
from assistant.wiring import Services
from retrieval.claimreview import to_check
from retrieval.exchange import Problem, read_checks, write_checks
from retrieval.record import FactCheck
from retrieval.tables import BadTable, read_table, write_table
from retrieval.tidy import BadRecord, clean, words

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
CAFE = "The café’s “crème” costs €5, says José"


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_checks(tmp_path / name))

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("gap", [",", ";", "\t"])
def test_csv_as_spreadsheets_save_it(read, encoding, gap):
    rows = [["Our checks"], [], [" Verdict ", "STATEMENT", "Link"], ["", "", ""]]
    rows.append(["FALSE", f'"{CAFE}"', "www.checks.example/1"])
    (found,) = read("a.csv", "\r\n".join(gap.join(row) for row in rows).encode(encoding))
    assert (found.claim, found.normalised) == (CAFE, "false")
    assert found.url == "https://www.checks.example/1"


def test_xlsx_with_a_cover_sheet_typed_cells_and_links(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes for volunteers"])
    sheet = book.create_sheet()
    for row in (["Spring"], ["Claim", "Rating", "Date", "URL"], [CAFE, False, None, "Read it"]):
        sheet.append(row)
    sheet["C3"], sheet["D3"].hyperlink = datetime.datetime(2025, 4, 3), "https://checks.example/1"
    book.save(tmp_path / "a.xlsx")
    (found,) = read_checks(tmp_path / "a.xlsx")
    assert (found.normalised, str(found.date)) == ("false", "2025-04-03")
    assert found.url == "https://checks.example/1"


def test_bad_rows_are_listed_by_line_and_the_rest_kept(library, tmp_path):
    (tmp_path / "a.csv").write_text(
        "claim,rating,url\n"
        '"Two\nlines",False,\n'
        ",False,\n"
        "Bad link,False,javascript:alert(1)\n"
        "Unquoted, comma,False,https://checks.example/1\n"
        '"Never closed,False,\n'
        "Only reading,,\n"
        "Odd rating,Three turnips,\n"
    )
    result = library.import_file(tmp_path / "a.csv")
    assert [problem.split()[1] for problem in result.problems] == ["4", "5", "6", "7"]
    assert (result.added, result.unrated, result.not_understood) == (3, 1, ["Three turnips"])
    assert [stored.normalised for stored in library.checks()] == ["false", "unrated", "unrated"]
    assert library.import_file(tmp_path / "a.csv").added == 0


def test_the_column_settles_day_and_month_or_the_date_is_left_out(read):
    assert str(read("a.csv", "claim,date\nA,01/02/2024\nB,25/02/2024")[0].date) == "2024-02-01"
    assert str(read("a.csv", "claim,date\nA,01/02/2024\nB,02/25/2024")[0].date) == "2024-01-02"
    kept, problem = read("a.csv", "claim,date\nA,01/02/2024")
    assert (kept.date, problem.place, problem.kept) == (None, "line 2", True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"headline,rating\nNo it did not,False", "column named"),
        ("a.csv", b"", "column named"),
        ("a.xlsx", b"not a zip", "xlsx workbook"),
        ("a.xls", b"old", "Save it as xlsx"),
        ("a.html", b"<p>No markup</p>", "holds no fact-check"),
        ("absent.csv", None, "Cannot read"),
    ],
)
def test_an_unusable_file_changes_nothing(library, tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(BadTable, match=cause):
        library.import_file(tmp_path / name)
    assert not library.status().filled


REVIEW = review(CAFE, itemReviewed={"author": [{"name": "Ada Lund"}]})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(REVIEW)),
        ("a.json", json.dumps([REVIEW]).encode("utf-16")),
        ("a.jsonld", json.dumps({"@graph": [{"@type": "WebPage", "mainEntity": REVIEW}]})),
        ("a.json", codecs.BOM_UTF8 + data_feed([REVIEW])),
        ("a.jsonl", json.dumps(REVIEW) + "\n\n"),
        ("a.html", article("Text", markup=[REVIEW | {"author": "Example Checks"}])),
    ],
)
def test_claimreview_in_its_wrappings(read, name, content):
    (found,) = read(name, content)
    assert (found.claim, found.normalised, found.claimant) == (CAFE, "false", "Ada Lund")
    assert found.publisher == "Example Checks"


def test_reviews_in_lines_with_any_ending(read):
    assert len(read("a.jsonl", "\r".join([json.dumps(REVIEW)] * 2))) == 2


def test_markup_with_an_ambiguous_date_has_none():
    assert to_check(review("A thing", datePublished="02/04/2025"), "feed").date is None
    assert str(to_check(review("A thing", datePublished="2025/4/2"), "feed").date) == "2025-04-02"


def test_an_import_names_a_reviews_unclear_date(read):
    kept, problem = read("a.json", json.dumps(review("A thing", datePublished="2/4/25")).encode())
    assert (kept.claim, problem.kept, "'2/4/25'" in problem.cause) == ("A thing", True, True)


def test_a_rating_written_as_a_finding_is_also_the_reason():
    finding = "False. The council has voted to keep the pool open until 2030."
    found = to_check(review("The pool is closing", finding), "feed")
    assert (found.normalised, found.reason) == ("false", finding)


def test_a_cut_off_feed_keeps_what_came(read):
    first, problem = read("a.json", data_feed([review("One thing"), review("Another")])[:-30])
    assert (first.claim, "cut off" in str(problem)) == ("One thing", True)


@pytest.mark.parametrize(
    "markup",
    [
        review("No, the mayor did not ban bicycles"),
        review("Did the mayor ban bicycles?"),
        review("Mayor didn't ban bicycles", headline="Mayor didn't ban bicycles"),
        review("Photo of blue fox is fake", url="https://checks.example/photo-of-blue-fox-is-fake"),
        review("The mayor banned bicycles", reviewRating={"ratingValue": "1", "bestRating": 5}),
    ],
)
def test_a_headline_or_a_bare_number_gives_no_verdict(markup):
    assert to_check(markup, "feed").normalised == "unrated"


sentences = st.text(min_size=1, max_size=60).map(lambda text: clean(f"{text} x")).filter(words)


@seeded
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".json"])
@given(
    claims=st.lists(sentences | st.sampled_from(["=1+1 x", "'-2 x", '"a", b']), max_size=3),
    rating=st.sampled_from(["False", "Mostly True", "", "Unproven"]),
    date=st.dates(datetime.date(1995, 1, 1), datetime.date(2030, 1, 1)),
)
def test_an_export_reads_back_the_same(tmp_path, suffix, claims, rating, date):
    fields = {"claimant": "Ada Lund", "date": date, "reason": "It was checked.", "origin": "import"}
    checks = [check(c, rating, "https://checks.example/1", **fields) for c in ["A claim", *claims]]
    write_checks(tmp_path / f"out{suffix}", checks)
    assert list(read_checks(tmp_path / f"out{suffix}")) == checks


@seeded
@given(
    suffix=st.sampled_from([".csv", ".jsonl", ".json", ".html", ".xlsx"]),
    opening=st.sampled_from([b"", b"claim,date,url\n", b'{"claimReviewed":', b"<html><script"]),
    rest=st.binary(max_size=80) | st.text('a1/,;"\n\r{}[]:\x00', max_size=80).map(str.encode),
)
def test_any_bytes_give_records_problems_or_a_message(read, suffix, opening, rest):
    try:
        items = read(f"a{suffix}", opening + rest)
    except BadTable as error:
        assert f"a{suffix}" in str(error)
    else:
        assert all(isinstance(item, Problem) or words(item.claim) for item in items)


KEYS = ["name", "author", "alternateName", "@value", "ratingExplanation"]
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=5,
)


@settings(seeded, max_examples=200)
@given(st.dictionaries(st.sampled_from([*REVIEW, "headline"]), json_values, max_size=3))
def test_any_markup_gives_a_storable_record_or_a_cause(oddities):
    try:
        found = to_check(REVIEW | oddities, "feed")
    except BadRecord as error:
        assert "claim" in str(error) or "link" in str(error)
    else:
        assert FactCheck.model_validate_json(found.model_dump_json()) == found


def test_text_never_becomes_a_formula(tmp_path):
    for name in ("a.csv", "a.xlsx"):
        write_table(tmp_path / name, ["text"], [{"text": "=SUM(A1)"}])
        (row,) = read_table(tmp_path / name, {"text": []}, "text")
        assert row.cells == {"text": "=SUM(A1)"}
    assert "'=SUM" in (tmp_path / "a.csv").read_text("utf-8")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2"].data_type == "s"


def test_a_failed_write_keeps_the_old_file(tmp_path):
    def rows():
        yield {"text": "new"}
        raise OSError(28, "No space left on device")

    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(BadTable, match="No space left"):
        write_table(tmp_path / "a.csv", ["text"], rows())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_postchecks_wording_is_never_exported_as_a_publishers(tmp_path):
    ours = {"reason": "Our summary.", "reason_by": "Postcheck"}
    checks = [check("Our wording", claim_is_summary=True, **ours), check("Their wording", **ours)]
    assert write_checks(tmp_path / "a.json", checks) == 1
    assert "Our" not in (tmp_path / "a.json").read_text()
    write_checks(tmp_path / "a.csv", checks)
    summary, _ = read_checks(tmp_path / "a.csv")
    assert (summary.claim_is_summary, summary.reason_by) == (True, "Postcheck")


def test_the_commands_with_the_real_embedder(tmp_path, monkeypatch):
    def run(*arguments):
        result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0
        return result.output

    monkeypatch.setenv("POSTCHECK_HOME", str(tmp_path))
    (tmp_path / "in.csv").write_text(
        "claim,rating,publisher,date\nThe reservoir is poisoned,False,Town desk,2026-02-01\n"
        "The library opens on Sundays,True,Town desk,\n,False,,\n"
    )
    assert "empty" in run("status")
    assert "Line 4 was skipped" in run("import", tmp_path / "in.csv")
    assert "2 fact-checks by Town desk; the newest is from 1 Feb 2026." in run("status")
    assert "reservoir" in run("search", "toxic drinking water", "--limit", "1")
    assert "Sources that failed: 7" in run("sync")  # The tests' mirror is empty.
    assert "Wrote 2" in run("export", tmp_path / "out.xlsx")
    assert "no private checks" in run("mine")
    own = Services(Settings()).library.remember(check("The pier is closed"), "local")
    assert f"{own.id}  False: The pier is closed" in run("mine")
    run("forget", own.id)
    assert "no private checks" in run("mine")
