"""Actions about sources: listing and citing them, searching the library, and the user's own."""

import datetime
import re

from assistant.answer.first_answer import searched_line, searched_parts
from assistant.answer.parts import Items, Line, Part
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import clipped, day, evidence_parts, source_list
from assistant.checking import searched_checks
from assistant.conversation.actions import drafts, lessons
from assistant.conversation.message import LINK, QUOTED, unquote
from assistant.conversation.record import Case, Evidence
from assistant.conversation.references import latest_group
from assistant.conversation.turn import Turn
from retrieval.record import FactCheck
from tools.verdict.record import Source

TOPIC_START = re.compile(
    r"\b(?:about|on|for|of|mentioning|regarding|search|look up)\b:?", re.IGNORECASE
)
NEAR_TOPIC = 0.35
FOUND = 8


def sources(turn: Turn) -> list[Part]:
    cases = turn.named or (latest_group(turn.state) if turn.case.number else [turn.case])
    parts: list[Part] = []
    for case in cases:
        claims = case.report.claims or []
        for claim in claims:
            if len(cases) > 1 or len(claims) > 1:
                parts.append(Line(lead=f"{case.number or 'On'}:", text=f"“{clipped(claim.text)}”"))
            parts += [*([] if claim.matches else [say("no_sources")]), *evidence_parts(claim)]
        parts += own_evidence(case)
    if "newer" in turn.plan.tags and _matches(turn):
        same = {source.url for source in _matches(turn)}
        near = [
            check for check in _near(turn, turn.case.report.text[:500]) if check.url not in same
        ]
        near.sort(key=lambda check: check.date or datetime.date.min, reverse=True)
        return [say("no_newer"), *parts, *source_list(near[:3], "Related, but not the same claim")]
    if "another_source" in turn.plan.tags and _matches(turn):
        parts.insert(0, say("only_these"))
    return parts or [say("no_sources")]


def searched(turn: Turn) -> list[Part]:
    report = turn.case.report
    claims = [Line(text=f"“{claim.text}”") for claim in report.claims or ()]
    looked_for: list[Part] = [Items(title="I looked for", lines=claims)] if claims else []
    found = searched_parts(
        turn.services.library.status(), searched_checks(turn.services, report, turn.owner)
    )
    return [*looked_for, *found, *([] if turn.preferences.online else [say("online_off")])]


def cite(turn: Turn) -> list[Part]:
    lines = [
        Line(
            text=f"{source.publisher} ({day(source.date) or 'n.d.'}). {_title(turn, source)}",
            url=source.url,
            link_text=source.url,
        )
        for source in _matches(turn)
    ]
    return (
        [Items(lines=lines), Line(text=phrase("cite"), quiet=True)]
        if lines
        else [say("no_sources")]
    )


def find(turn: Turn) -> list[Part]:
    """List the library's checks on a topic, or near the current post."""
    if "true" in turn.plan.tags:
        return lessons.true_example(turn)
    text = turn.plan.material or turn.message
    if not turn.plan.instruction or not turn.plan.material:
        text = TOPIC_START.split(text, maxsplit=1)[-1]
    if turn.state.case and not turn.plan.material:
        text = turn.case.report.text[:500]
    near = _near(turn, text)
    found = source_list(near, f"Checks near “{clipped(text.strip(' ?'))}”")
    library = Line(text=searched_line(turn.services.library.status()), quiet=True)
    return [*found, say("found" if near else "found_none"), library]


def evidence(turn: Turn) -> list[Part]:
    """Keep what the user supplies, and put it into the draft."""
    case = turn.case
    link, quoted = LINK.search(turn.message), QUOTED.search(turn.message)
    statement = " ".join(
        LINK.sub("", unquote(quoted) if quoted else turn.plan.material).split()
    ).strip(" :,")
    statement = re.sub(r"^(?:and )?(?:it says|which shows)(?: that)? ", "", statement)
    supplied = Evidence(
        url=link and link[0], statement=statement if len(statement.split()) > 3 else None
    )
    if not (supplied.url or supplied.statement):
        return [say("ask_evidence")]
    case.evidence.append(supplied)
    noted = [say("evidence_noted"), *own_evidence(case)]
    if not (supplied.statement or case.report.needs_correction):
        return [*noted, say("evidence_unread")]
    redrafting = any(draft.asked_for for draft in case.drafts)
    turn.intent = "reply" if "write" in turn.plan.tags else "refine" if redrafting else "sources"
    return [*noted, *drafts.reply(turn)]


def own_evidence(case: Case) -> list[Part]:
    lines = [
        Line(text=each.statement or "", url=each.url, link_text=each.url or "")
        for each in case.evidence
    ]
    return [Items(title="From you, not checked by me", lines=lines)] if lines else []


def _near(turn: Turn, text: str) -> list[FactCheck]:
    with turn.toolbox.running("find_fact_checks"):
        (hits,) = turn.services.library.search([text], FOUND, turn.owner)
    return [hit.check for hit in hits if hit.similarity >= NEAR_TOPIC]


def _matches(turn: Turn) -> list[Source]:
    return [source for claim in turn.case.report.claims or () for source in claim.matches]


def _title(turn: Turn, source: Source) -> str:
    check = turn.services.library.get(source.id, turn.owner)
    return (
        f"“{check.title}”"
        if check and check.title
        else f"[Fact-check of the claim: {source.claim}]"
    )
