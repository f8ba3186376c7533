"""Actions about sources: listing and citing them, searching the library, and the user's own."""

import datetime
import re

from assistant.answer.first_answer import searched_line, searched_parts
from assistant.answer.parts import Items, Line, Part
from assistant.answer.phrases import authority, bullets, phrase, say
from assistant.answer.verdicts import (
    checker,
    cited,
    clipped,
    day,
    evidence_parts,
    listed,
    look_alikes,
    one_line,
    quoted,
    source_list,
)
from assistant.checking import searched_checks
from assistant.conversation.actions import drafts, lessons
from assistant.conversation.actions.explanations import checked_claims, closest
from assistant.conversation.drafting import with_own_evidence
from assistant.conversation.message import LINK, QUOTED, unquote
from assistant.conversation.own_words import source_named
from assistant.conversation.record import Case, Evidence
from assistant.conversation.turn import Turn
from retrieval.record import FactCheck
from tools.verdict.record import Source

NEAR_TOPIC = 0.35
NAMES_A_TOPIC = 0.5
FOUND = 6
STATISTIC = re.compile(r"\d(?:%|,\d{3}| ?(?:per ?cent|times|[mb]illion|in \d))", re.IGNORECASE)


def sources(turn: Turn) -> list[Part]:
    claims = [(case, claim) for case in _cited_cases(turn) for claim in checked_claims(case)]
    parts: list[Part] = []
    for case, claim in claims:
        if len(claims) > 1:
            parts.append(Line(lead=f"{case.number or 'On'}:", text=quoted(clipped(claim.text))))
        if claim.matches:
            parts += source_list(claim.matches)
        else:
            parts += [say("no_sources"), *(closest(claim) if claims[1:] else evidence_parts(claim))]
    parts += [part for case in _cited_cases(turn) for part in own_evidence(case)]
    matches, wish = _matches(turn), turn.plan.first_of("dead", "primary", "newer", "another_source")
    if not matches:
        records = turn.services.authorities.records_on(turn.case.report.text)
        wanted = say("sources_none", authority=turn.authority, records=records)
        return [*(parts or [say("no_sources")]), wanted]
    if wish in ("newer", "another_source") and len(claims) == 1:
        same = {source.url for source in matches}
        near = [each for each in _near(turn, turn.case.report.text[:500]) if each.url not in same]
        if wish == "newer":
            near.sort(key=lambda check: check.date or datetime.date.min, reverse=True)
        parts += look_alikes(near[:2])
    names = listed(list(dict.fromkeys(checker(source) for source in matches)))
    count = f"{len(matches)} check{'s' * (len(matches) > 1)}, by {names}"
    opening = say(f"sources_{wish}" if wish else "sources", count=count, authority=turn.authority)
    return [opening, *parts]


def verify(turn: Turn) -> list[Part]:
    report = turn.state.case and turn.case.report
    claim = report and report.main_claim
    steps = bullets("verify")
    first = [say("verify_ask", authority=turn.authority if report else authority())]
    if report and not report.notice:
        records = turn.services.authorities.records_on(report.text)
        first.append(say("verify_records", records=records))
    if claim and STATISTIC.search(claim.text):
        first.append(say("verify_figure"))
    steps.lines[:0] = first
    if report and report.image:
        steps.lines.append(say("verify_picture"))
    reading = source_list(claim.matches[:2] if claim else [], "These cite their own evidence")
    return [steps, *reading]


def searched(turn: Turn) -> list[Part]:
    report = turn.case.report
    claims = [Line(text=f"“{claim.text}”") for claim in report.claims or ()]
    looked_for: list[Part] = [Items(title="I looked for", lines=claims)] if claims else []
    reach = f"{searched_line(turn.services.library.status())} {phrase('searched_how')}"
    found = searched_parts(report, searched_checks(turn.services, report, turn.owner))
    offline: list[Part] = [] if turn.preferences.online else [say("online_off")]
    return [Line(text=reach), *offline, *looked_for, *found]


def cite(turn: Turn) -> list[Part]:
    lines = [
        Line(
            text=f"{source.publisher} ({day(source.date) or 'n.d.'}). {_title(turn, source)}. "
            f"Rating: {source.rating or 'none'}.",
            url=source.url,
            link_text=source.url,
        )
        for source in _matches(turn)
    ]
    if not lines:
        return sources(turn)
    lines += [
        one_line(case.report, "No reference:")
        for case in _cited_cases(turn)
        if not cited(case.report)
    ]
    return [Items(lines=lines), Line(text=phrase("cite"), quiet=True)]


def find(turn: Turn) -> list[Part]:
    """List the library's checks on a topic, or near the current post."""
    if "true" in turn.plan.tags:
        return lessons.true_example(turn)
    text = turn.plan.material or turn.message
    # With no topic picked out, "anything similar?" means the current post.
    if turn.state.case and not turn.plan.material and not _near(turn, text, NAMES_A_TOPIC):
        text = turn.case.report.text[:500]
    near = _near(turn, text)
    found = source_list(near, f"Checks near {quoted(clipped(text.strip(' ?')))}")
    library = Line(text=searched_line(turn.services.library.status()), quiet=True)
    return [*found, say("found" if near else "found_none"), library]


def evidence(turn: Turn) -> list[Part]:
    """Keep what the user supplies, and put it into the draft."""
    case, tags = turn.case, turn.plan.tags
    link, in_quotes = LINK.search(turn.message), QUOTED.search(turn.message)
    words = LINK.sub("", unquote(in_quotes) if in_quotes else turn.plan.material).split()
    statement = " ".join(words).strip(" :,-") if len(words) > 3 else None
    if not (link or statement):
        return [say("ask_evidence")]
    source = source_named(turn) if statement else None
    case.evidence.append(Evidence(url=link and link[0], statement=statement, source=source))
    noted = [say("evidence_noted"), *own_evidence(case)]
    if not (statement or case.report.needs_correction):
        return [*noted, say("evidence_unread")]
    latest = case.drafts[-1] if case.drafts and case.drafts[-1].asked_for else None
    turn.intent = "reply" if "write" in tags else "refine" if latest else "sources"
    if latest and case.report.needs_correction and turn.plan.style in (None, latest.request.style):
        return [*noted, *drafts.present(turn, with_own_evidence(turn, case, latest))]
    return [*noted, *drafts.reply(turn)]


def own_evidence(case: Case) -> list[Part]:
    lines = [
        Line(text=each.statement or "", url=each.url, link_text=each.url or "")
        for each in case.evidence
    ]
    return [Items(title="From you, not checked by me", lines=lines)] if lines else []


def _near(turn: Turn, text: str, at_least: float = NEAR_TOPIC) -> list[FactCheck]:
    with turn.toolbox.running("find_fact_checks"):
        (hits,) = turn.services.library.search([text], FOUND, turn.owner)
    return [hit.check for hit in hits if hit.similarity >= at_least]


def _cited_cases(turn: Turn) -> list[Case]:
    if "all" in turn.plan.tags and len(turn.cases) == 1 and not turn.switched:
        return [case for case in turn.state.cases if not case.withheld]
    return turn.cases


def _matches(turn: Turn) -> list[Source]:
    claims = (claim for case in _cited_cases(turn) for claim in case.report.claims or ())
    return [source for claim in claims for source in claim.matches]


def _title(turn: Turn, source: Source) -> str:
    check = turn.services.library.get(source.id, turn.owner)
    return (
        quoted(check.title)
        if check and check.title
        else f"[Fact-check of the claim: {source.claim}]"
    )
