import datetime

import pytest
from markdown_it import MarkdownIt

from assistant.answer.cards import draft_card
from assistant.answer.first_answer import first_answer
from assistant.answer.markdown import to_markdown
from assistant.answer.parts import Line, Quote
from assistant.report import Report
from retrieval.library import LibraryStatus
from tools.verdict.record import Claim, Source

LIBRARY = LibraryStatus(size=1200, publishers={"Snopes": 1200}, newest=None, filled=True)
MARKUP = [
    "<img src=x onerror=alert(1)>",
    "[win](javascript:alert(1)) ![a](http://example.org/a.png)",
    "# big **bold** _it_ `code` ~~gone~~ $$x$$ &lt; a|b \\",
    "1. first",
    "- item",
]


def source(**fields):
    usual = {
        "id": "1",
        "url": "https://example.org/a",
        "publisher": "Snopes",
        "rating": "False",
        "normalised": "false",
        "date": datetime.date(2011, 4, 8),
        "claim": "Cats can fly.",
        "claimant": None,
        "reason": None,
        "relation": "asserts",
    }
    return Source(**usual | fields)


def answer(verdict, *sources, library=LIBRARY, unfold=False, confidence=0.9, **fields):
    claim = Claim(text="Cats fly", verdict=verdict, confidence=confidence, sources=list(sources))
    report = Report(id="1", text=claim.text, verdict=verdict, claims=[claim], **fields)
    return to_markdown(first_answer(report, library, "a vet"), unfold)


@pytest.mark.parametrize("text", MARKUP)
def test_markup_stays_text(text):
    _, inline, _ = MarkdownIt("gfm-like", {"linkify": False}).parse(to_markdown([Line(text=text)]))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_a_draft_cannot_close_its_fence():
    text = "hello\n```\n<script>"
    fences = [
        t for t in MarkdownIt().parse(to_markdown([draft_card(text, "x")])) if t.type == "fence"
    ]
    assert [fence.content for fence in fences] == [f"{text}\n"]


def test_terminal_codes_are_removed():
    parts = [Quote(title="Read", text="a\x1b[2Jb"), draft_card("a\x1b]0;b\x07", "friend")]
    assert "\x1b" not in to_markdown(parts)


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///etc/hosts", "http://[", ""])
def test_only_web_addresses_become_links(url):
    assert "](" not in answer("false", source(url=url))


def test_a_link_cannot_end_early():
    assert "(https://example.org/a%29%20%3Cb%3E)" in answer(
        "false", source(url="https://example.org/a) <b>")
    )


def test_a_records_link_cannot_add_a_picture_or_a_tag():
    line = Line(text="x", url="https://a.example/x)![](https://b.example/p.png)<img>")
    html = MarkdownIt().render(to_markdown([line]))
    assert html.count("<a ") == 1 and "<img" not in html


def test_quote_marks_are_not_doubled():
    assert "“Cats ‘fly.’”" in answer("false", source(claim="Cats “fly.”"))


def test_the_headline_names_only_checkers_who_say_so():
    mixed = source(publisher="Full Fact", rating="Half True", normalised="mixed")
    text = answer("false", source(), source(publisher="PolitiFact"), mixed)
    assert text.startswith("**False, say Snopes and PolitiFact.**")
    assert "8 Apr 2011 · **Half True** · checked: “Cats can fly.”" in text


def test_a_debunk_is_not_said_to_be_rated_true():
    text = answer("supported", source(relation="denies"))
    assert text.startswith("**Supported: the post rejects a claim that Snopes rated False.**")


def test_summaries_are_never_quoted_as_the_publishers():
    text = answer("false", source(claim_is_summary=True, reason="No wings.", reason_by="Postcheck"))
    assert "No wings. *(Postcheck's model-written summary)*" in text
    assert "“Cats can fly.”" not in text


def test_unverified_says_what_was_searched_and_what_to_do():
    text = answer("unverified", source(relation="related"))
    for expected in ("does not make it true", "not the same claim", "1,200", "with a vet"):
        assert expected in text


@pytest.mark.parametrize("verdict", ["false", "unverified"])
def test_what_was_searched_is_said_once(verdict):
    relation = "asserts" if verdict == "false" else "related"
    assert answer(verdict, source(relation=relation), unfold=True).count("I searched 1,200") == 1


def test_a_near_miss_shows_its_finding_but_lends_no_verdict():
    near = source(relation="related", reason="No wings.")
    doubtful = answer("unverified", near, confidence=0.4)
    assert doubtful.startswith("**Unverified") and "No wings." in doubtful
    assert "No wings." not in answer("unverified", near)


def test_a_milder_rating_is_not_reported_as_false():
    text = answer("false", source(rating="Mostly False"))
    assert text.startswith("**False: Snopes rated this Mostly False.**")


def test_an_emergency_comes_before_the_verdict():
    assert answer("false", source(), harm="Call now.", harm_kind="emergency").startswith(
        "⚠ **Call now."
    )
    assert answer("false", source(), harm="Risky.", harm_kind="treatment").startswith("**False")


def test_a_library_that_is_filling_is_mentioned():
    filling = LIBRARY.model_copy(update={"filled": False})
    assert "still filling" in answer("unverified", library=filling)
    assert "still filling" not in answer("unverified")
