from typing import get_args

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from reply_cases import BRIDGE, DENIAL, HONEY, ONIONS, UNCHECKED, VOUCHER, claim, request, scripted

from tools.misinfocorrect.drafter import Drafter
from tools.misinfocorrect.grounds import grounds_for, tidy
from tools.misinfocorrect.layout import Layout
from tools.misinfocorrect.length import LINK, fits
from tools.misinfocorrect.mood import Moods
from tools.misinfocorrect.record import CannotChange, Choices, Style
from tools.misinfocorrect.words import sentences, strangers

STYLES = get_args(Style)
LEAD = "I had a look, and {the story about the Harbour Bridge closing permanently} isn't true."
FACT = "Onions do not draw viruses out of the body."


def url(about):
    return about.sources[0].url


def test_the_policy_writes_each_style_within_its_limit(services):
    about = [ONIONS, BRIDGE, VOUCHER, DENIAL]
    requests = [request(about[n % 4], style=style) for n, style in enumerate(STYLES)]
    replies = services.replies.draft_many(requests)
    for asked, reply in zip(requests, replies, strict=True):
        source = asked.claims[0].sources[0]
        assert reply.style == asked.style
        assert fits(reply.text, asked.style)
        assert LINK.findall(reply.text) == [source.url]
        assert "[" not in reply.text
        known = [asked.post, source.claim, source.reason or "", source.publisher]
        assert all(not strangers(part, known) for part in sentences(tidy(reply.text)))
    assert sum(reply.written_by == "policy" for reply in replies) >= 5
    assert services.replies.draft(requests[1]) == replies[1]
    assert services.replies.draft_many(requests[3:1:-1]) == replies[3:1:-1]


def test_other_versions_differ_and_are_the_same_each_time(services):
    asked, drafter = request(BRIDGE), services.replies
    first = drafter.draft(asked)
    second = drafter.refine(asked, first, "another_version")
    third = drafter.refine(asked, second, "another_version")
    assert len({first.text, second.text, third.text}) == 3
    assert drafter.refine(asked, first, "another_version") == second


def test_a_posts_mood_is_read(services):
    moods = Moods(services.embedder)
    assert [moods.of(grounds_for(each)) for each in (ONIONS, VOUCHER)] == ["remedy", "offer"]


def test_a_faithful_opening_is_kept(services):
    text = scripted(services, LEAD).draft(request(BRIDGE)).text
    assert LEAD.replace("{", "").replace("}", "") in text


@pytest.mark.parametrize(
    "written",
    [
        "Sadly, {the story about the Tower Bridge closing} is actually true.",
        "We checked, and {the story about the Harbour Bridge not closing} is a scam.",
        "The Tower Bridge will close for 3 days.",
    ],
)
def test_no_unfaithful_or_unsuitable_part_is_shown(services, written):
    text = scripted(services, written).draft(request(BRIDGE, style="family")).text
    assert "the claim that the Harbour Bridge will close permanently" in text
    assert not any(each in text for each in ("Sadly", "We ", "Tower", "actually", "scam", "3 "))


def test_a_reason_that_stands_alone_can_come_first(services):
    text = scripted(services, FACT).draft(request(ONIONS, style="note")).text
    assert text.startswith(ONIONS.sources[0].reason)
    assert "this claim" not in text  # Which would be read as the reason.


def test_only_a_checkers_own_reason_is_quoted(services):
    for writer, quoted in (("Snopes", True), ("Postcheck", False)):
        about = claim(ONIONS.text, ONIONS.sources[0].claim, reason=FACT, reason_by=writer)
        text = scripted(services, FACT).draft(request(about)).text
        assert FACT in text and (f"wrote: “{FACT}”" in text) == quoted


def test_only_a_post_that_says_nothing_else_is_called_this(services):
    about = claim(BRIDGE.text, "Suggests that the bridge will close.")
    drafter = scripted(services, "{the story about the bridge} isn't true.")
    assert "This isn't true" in drafter.draft(request(about, style="x")).text
    assert "This isn't true" not in drafter.draft(request(about, UNCHECKED, style="x")).text


def test_a_denied_claim_is_named_before_it_is_called_true(services):
    bare = claim(DENIAL.text, "Smoking causes lung cancer.", normalised="true", relation="denies")
    for style in STYLES:
        text = scripted(services, FACT).draft(request(bare, style=style)).text
        assert "the claim that smoking causes lung cancer" in text.lower()


def test_kind_words_make_way_for_the_reason_when_the_limit_is_near(services):
    link = f"https://example.org/{'x' * 180}"
    about = claim(ONIONS.text, ONIONS.sources[0].claim, reason=FACT, url=link)
    text = scripted(services, "{it} isn't true.").draft(request(about, style="bluesky")).text
    assert text == f"This isn't true. {FACT} Snopes rated the claim false. {link}"


def test_a_sketch_needs_no_model_and_never_raises():
    asked = request(ONIONS)
    sketch = Drafter.sketch(asked)
    assert ONIONS.sources[0].reason in sketch.text and sketch.written_by == "record"
    assert len(Drafter.sketch(asked, sketch, "shorter").text) < len(sketch.text)
    assert Drafter.sketch(asked, sketch, "another_source") is None


def test_with_no_reason_the_record_says_who_checked_what_without_mockery(services):
    text = scripted(services).draft(request(BRIDGE, style="note")).text
    assert text.startswith("PolitiFact ")
    assert text.endswith(
        f"the claim “The Harbour Bridge will close permanently” and rated it false. {url(BRIDGE)}"
    )


def test_postchecks_wording_of_a_claim_is_never_quoted(services):
    summary = claim(BRIDGE.text, "The bridge will shut.", claim_is_summary=True)
    assert "“" not in scripted(services).draft(request(summary)).text


def test_a_true_or_empty_post_is_not_rebutted_and_an_unchecked_one_is_asked_about(services):
    true, empty, unchecked = services.replies.draft_many(
        [request(HONEY), request(), request(UNCHECKED)]
    )
    assert true is None and empty is None
    assert "?" in unchecked.text and not LINK.search(unchecked.text)


def test_each_of_several_claims_has_its_own_link_and_a_true_one_is_agreed_with(services):
    lines = services.replies.draft(request(ONIONS, HONEY, VOUCHER)).text.splitlines()[1:-1]
    assert [LINK.findall(line) for line in lines] == [[url(HONEY)], [url(ONIONS)], [url(VOUCHER)]]
    assert lines[0].startswith("You're right")
    assert "aldi-gift" not in "".join(lines)


def test_the_users_own_source_names_no_checker_and_a_note_says_that_it_needs_a_link(services):
    reason = "The council says the bridge stays open."
    own = claim(
        BRIDGE.text, "The bridge is closing.", url="", publisher="You", origin="user", reason=reason
    )
    drafter = scripted(services, "{the story about the bridge} is not accurate.")
    reply = drafter.draft(request(own, style="note"))
    assert reply.text == f"The claim that the bridge is closing is not accurate. {reason}"
    assert "source link" in reply.notice


@seed(3)
@settings(max_examples=60, deadline=None, database=None)
@given(
    st.sampled_from(STYLES),
    st.lists(
        st.tuples(st.text("ab 日😀", max_size=400), st.integers(1, 400), st.integers(1, 300)),
        min_size=1,
        max_size=6,
    ),
)
def test_any_records_fit_the_style_and_links_stay_whole(style, records):
    claims = [
        claim(f"Post {text}", f"Claim {n}", url=f"https://a.org/{'x' * link}", publisher="P" * name)
        for n, (text, link, name) in enumerate(records)
    ]
    layout = Layout(request(*claims, style=style), Choices())
    assert fits(str(layout), style)
    assert set(LINK.findall(str(layout))) <= {url(each) for each in claims}
    assert url(claims[0]) in str(layout) or "too long for Bluesky" in layout.notice
    assert len(layout.lines) == len(claims) or "no room" in layout.notice


def test_refinements_make_the_change_and_keep_earlier_ones(services):
    asked, drafter = request(ONIONS, style="family"), services.replies
    first = scripted(services).draft(asked)
    bare = drafter.refine(asked, first, "no_link")
    assert bare.text == tidy(first.text)
    shorter = drafter.refine(asked, bare, "shorter")
    assert len(shorter.text) < len(bare.text) and not LINK.search(shorter.text)
    firmer = drafter.refine(asked, shorter, "firmer")
    assert (firmer.choices.tone, firmer.choices.size) == ("firm", "short")
    assert len(drafter.refine(asked, shorter, "longer").text) > len(shorter.text)


@pytest.mark.parametrize("style", ["family", "friend", "x", "moderator"])
def test_each_change_of_tone_or_size_can_be_seen(services, style):
    asked, drafter = request(VOUCHER, style=style), scripted(services, "{it} isn't true.")
    first = drafter.draft(asked)
    for change in ("warmer", "firmer", "casual", "formal"):
        text = drafter.refine(asked, first, change).text
        assert set(sentences(tidy(text))) - set(sentences(tidy(first.text))), change
    assert (
        "pass it on" in (text := drafter.refine(asked, first, "firmer").text) or "further" in text
    )
    shorter = tidy(drafter.refine(asked, first, "shorter").text)
    assert len(shorter) <= 0.8 * len(tidy(first.text)) and "money or details" in shorter


def test_another_source_cites_the_next_check_or_says_that_there_is_none(services):
    drafter = scripted(services)
    other = BRIDGE.sources[0].model_copy(update={"publisher": "AFP", "url": "https://a.org/b"})
    asked = request(BRIDGE.model_copy(update={"sources": [*BRIDGE.sources, other]}))
    text = drafter.refine(asked, drafter.draft(asked), "another_source").text
    assert "AFP" in text and text.endswith(other.url) and "PolitiFact" not in text
    with pytest.raises(CannotChange, match="no other fact-check"):
        drafter.refine(request(BRIDGE), drafter.draft(request(BRIDGE)), "another_source")


def test_a_note_keeps_its_link_and_stays_neutral(services):
    asked, drafter = request(BRIDGE, style="note"), scripted(services)
    with pytest.raises(CannotChange, match="must have a source link"):
        drafter.refine(asked, drafter.draft(asked), "no_link")
    with pytest.raises(CannotChange, match="neutral"):
        drafter.refine(asked, drafter.draft(asked), "warmer")
