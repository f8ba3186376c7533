"""The HTML of answers, and the notices above them."""

import logging
from typing import get_args

import pytest
from lxml import html

from assistant.answer import parts
from assistant.web.background import LIBRARY_LOG, MODELS_LOG, Notices
from assistant.web.rendering import in_page_order, marked_pieces, render
from assistant.web.widgets import Upload
from retrieval.outcomes import LibraryStatus

MARKUP = "\"><script>alert(1)</script><img src=x onerror='y'> $$ {{7*7}} ${z}"
LINE = parts.Line(lead=MARKUP, text=MARKUP, url="javascript:alert(1)", link_text=MARKUP)
SOURCE = dict.fromkeys(["publisher", "url", "date", "rating", "checked", "remark"], MARKUP)
EVERY_PART = [
    LINE,
    parts.Headline(verdict="false", title=MARKUP, reason=MARKUP, credit=MARKUP, claim=MARKUP),
    parts.Alert(level="harm", text=MARKUP),
    parts.Items(title=MARKUP, lines=[LINE]),
    parts.Quote(title=MARKUP, text=MARKUP),
    parts.Sources(title=MARKUP, cards=[parts.SourceCard(tone="false", **SOURCE)]),
    parts.DraftCard(title=MARKUP, text=MARKUP, style="x", length=9, limit=280),
    parts.FramesCard(lines=[LINE], spread=3, post=MARKUP, marks=[(2, 9)], caveat=MARKUP),
    parts.PictureCard(picture=None, lines=[LINE]),
    parts.FileCard(name=MARKUP, text=MARKUP),
    parts.Suggestions(options=[parts.Suggestion(label=MARKUP, message=MARKUP)]),
    parts.Fold(title=MARKUP, parts=[LINE]),
]


def test_every_kind_of_part_is_covered_here():
    assert {type(part) for part in EVERY_PART} == set(get_args(get_args(parts.Part)[0]))


@pytest.mark.parametrize("part", EVERY_PART, ids=lambda part: part.kind)
def test_each_part_is_drawn_and_its_markup_stays_text(part):
    answer = html.fromstring(render("answer", parts=[part], turn=None))
    assert MARKUP in answer.text_content()
    assert not answer.xpath("//script | //img | //a | //*[@onerror]")


def test_several_claims_are_counted_above_their_verdicts():
    claims = [
        parts.Headline(verdict=verdict, title="Title", claim="Claim")
        for verdict in ("false", "supported", "false")
    ]
    (tally,) = html.fromstring(render("answer", parts=claims, turn=None)).find_class("tally")
    assert " ".join(tally.text_content().split()) == "3 claims: 2 false 1 supported"
    assert "tally" not in render("answer", parts=claims[:1], turn=None)


def test_a_line_that_stands_for_a_report_has_its_colour():
    listed = parts.Items(lines=[parts.Line(text="Lemons", verdict="false"), parts.Line(text="No")])
    (line,) = html.fromstring(render("answer", parts=[listed], turn=None)).find_class("tone-false")
    assert line.text_content() == "Lemons"


def test_refinements_stand_right_under_their_draft():
    draft, suggestions, fold = (
        next(part for part in EVERY_PART if part.kind == kind)
        for kind in ("draft", "suggestions", "fold")
    )
    assert in_page_order([draft, fold, suggestions, LINE]) == [draft, suggestions, fold, LINE]
    assert in_page_order([fold, suggestions]) == [fold, suggestions]


def test_overlapping_marks_keep_the_post_whole():
    pieces = list(marked_pieces("share this now, friends", [(6, 14), (0, 10), (7, 9)]))
    assert "".join(text for text, _ in pieces) == "share this now, friends"
    assert "".join(text for text, marked in pieces if marked) == "share this now"


def test_the_banner_shows_the_fill_and_a_download_only_while_they_last():
    def banner(**state):
        status = LibraryStatus(size=800, publishers={"Snopes": 800}, newest=None, **state)
        return render("banner", status=status, notices=notices, problem="")

    def log(logger, level, message):
        notices.handle(
            logging.makeLogRecord({"name": logger.name, "levelno": level, "msg": message})
        )

    notices = Notices()
    with notices.awaiting_models():
        log(MODELS_LOG, logging.INFO, "Downloading MiniLM: 40%")
        log(LIBRARY_LOG, logging.WARNING, "Skipped the archive “Snopes”.")
        shown = banner(filled=False, progress=0.25)
    assert (
        "Downloading MiniLM: 40%" in shown
        and '<progress aria-label="Filling the library" value="0.25"' in shown
    )
    assert not banner(filled=True).strip()
    assert "Skipped the archive “Snopes”." in render(
        "library_details", status=None, notices=notices
    )


@pytest.mark.parametrize("name", ["../../checks.csv", "/tmp/checks.csv", "C:\\a\0\\checks.csv"])
def test_an_uploads_name_cannot_choose_where_it_is_written(name):
    with Upload(name=name, data="aGk=").as_file() as path:
        assert [path] == list(path.parent.iterdir())
        assert path.name.endswith("checks.csv") and path.read_bytes() == b"hi"
    assert not path.parent.exists()
