"""Answers to the common questions about a verdict, built from the report alone."""

import re

from assistant.answer.first_answer import searched_line
from assistant.answer.parts import Alert, Headline, Items, Line, Part
from assistant.answer.phrases import bullets, phrase, say
from assistant.answer.verdicts import (
    VERDICT_WORDS,
    checked,
    checker,
    credit,
    day,
    deciding,
    evidence_parts,
    headline,
    listed,
    source_list,
    verdict_parts,
)
from assistant.conversation.references import latest_group
from assistant.conversation.turn import Question, Turn
from tools.verdict.record import Claim


def claim_of(turn: Turn) -> Claim:
    """The current post's main claim. Without one, the answer is why there is none."""
    report = turn.case.report
    if report.main_claim is None:
        raise Question(report.notice or phrase("meaning_no_claim"))
    return report.main_claim


def why(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        return [*_unmatched(turn, claim), bullets("next_steps")]
    parts = verdict_parts(turn.case.report)
    shown = {part.reason for part in parts if isinstance(part, Headline)}
    reasons = {each.reason: each for each in claim.matches if each.reason}
    more = [
        Line(text=f"{reason} ({credit(source)})", lead=f"On the check by {checker(source)}:")
        for reason, source in reasons.items()
        if reason not in shown
    ]
    return [*parts, *more, *([] if reasons else [say("no_reason")])]


def summary(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    sources = deciding(claim) or claim.matches
    return [
        Line(lead="The post says:", text=f"“{claim.text}”"),
        headline(claim),
        *source_list(sources[:1]),
    ]


def confidence(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        return [say("unsure_unmatched"), *_unmatched(turn, claim)]
    publishers = list(dict.fromkeys(checker(source) for source in deciding(claim)))
    degree = "Very sure" if claim.confidence >= 0.95 else "Fairly sure"
    wants_figure = re.search(r"confiden|percent|%|odds|likely|scale", turn.message, re.IGNORECASE)
    figure = f" (about {min(claim.confidence, 0.99):.0%})" if wants_figure else ""
    backing = {0: "The checks don't agree.", 1: f"It rests on one publisher, {listed(publishers)}."}
    return [
        Line(
            lead=f"{degree} that this is the same claim{figure}.",
            text="That is my model's estimate of the match, not the chance that the claim "
            f"is true. The verdict, {VERDICT_WORDS[claim.verdict].lower()}, is the checkers'. "
            + backing.get(len(publishers), f"{listed(publishers)} agree.")
            + " Compare the wording yourself:",
        ),
        *_comparison(claim),
    ]


def checked_what(turn: Turn) -> list[Part]:
    claims = turn.case.report.claims or [claim_of(turn)]
    parts: list[Part] = []
    for claim in claims:
        parts += _comparison(claim) if claim.matches else _unmatched(turn, claim)
    top = claims[0]
    reason = [headline(top)] if any(source.reason for source in top.matches) else []
    return [*parts, *reason, say("only_that_claim")]


def pushback(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        harm = turn.case.report.harm
        risk: list[Part] = [Alert(level="harm", text=f"Unchecked is not harmless. {harm}")] * bool(
            harm
        )
        return [*risk, say("pushback_unmatched"), *evidence_parts(claim)]
    if "newer" in turn.plan.tags:
        turn.case.disputed = True
        return [say("newer_evidence"), *evidence_parts(claim)]
    stories: list[Part] = [say("stories")] * ("story" in turn.plan.tags)
    return [headline(claim), *stories, *evidence_parts(claim), say("pushback")]


def disagreement(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        return _unmatched(turn, claim)
    lines = [
        Line(
            lead=f"{checker(source)}: {source.rating or 'no rating'}.",
            text=f"{day(source.date) or 'Undated'}, {checked(source)}"
            + (f" Reason: {source.reason} ({credit(source)})" if source.reason else ""),
            url=source.url,
        )
        for source in claim.matches
    ]
    differ = len({source.normalised for source in claim.matches}) > 1
    closing = "disagreement" if differ else "agreement" if len(lines) > 1 else "single"
    return [Items(lines=lines), say(closing)]


def age(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        return _unmatched(turn, claim)
    dates = [source.date for source in claim.matches if source.date]
    newest = (
        f"The newest dated check that I have of this claim is from {day(max(dates))}."
        if dates
        else "My records give no date for this; the article will."
    )
    library = Line(text=searched_line(turn.services.library.status()), quiet=True)
    return [Line(lead=newest), say("age"), *source_list(claim.matches), library]


def about_checker(turn: Turn) -> list[Part]:
    claim = turn.state.case and turn.case.report.main_claim
    return [say("checker"), *source_list(claim.matches if claim else [], "Who checked this claim")]


def orders(turn: Turn) -> list[Part]:
    claim = turn.case.report.main_claim
    return [say("orders"), *source_list(claim.matches[:2] if claim else [])]


def meaning(turn: Turn) -> list[Part]:
    """What the verdicts that the user names mean, or else the current one."""
    asked = [word for word in VERDICT_WORDS if word.replace("_", " ") in turn.message.lower()]
    current = turn.state.case and turn.case.report.verdict
    if current == "unverified" or not asked:
        asked = [current] if current else list(VERDICT_WORDS)
    claim = turn.state.case and turn.case.report.main_claim
    sources = source_list(claim.matches if claim else [], "In the publishers' own words")
    return [*(say(f"meaning_{verdict}") for verdict in asked), *sources]


def verify(turn: Turn) -> list[Part]:
    claim = turn.state.case and turn.case.report.main_claim
    reading = source_list(claim.matches if claim else [], "Start with the evidence that these cite")
    return [bullets("next_steps"), *reading]


def origin(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    claimants = list(dict.fromkeys(each.claimant for each in claim.matches if each.claimant))
    dates = [source.date for source in claim.matches if source.date]
    reasons = [source for source in claim.matches if source.reason][:1]
    known = [f"What I hold on it: {each.reason} ({credit(each)}.)" for each in reasons]
    if claimants:
        known.append(
            f"The checks attribute it to {listed(claimants)}, perhaps not the first to say it."
        )
    if dates:
        known.append(f"It was going around by {day(min(dates))}, the date of my earliest check.")
    known.append(phrase("origin_unknown"))
    return [Line(text=" ".join(known)), *source_list(claim.matches)]


def danger(turn: Turn) -> list[Part]:
    cases = [turn.case] if turn.named or not turn.case.number else latest_group(turn.state)
    warnings: list[Part] = [
        Alert(level="harm", text=f"{f'{case.number}: ' if case.number else ''}{case.report.harm}")
        for case in cases
        if case.report.harm
    ]
    claim = turn.case.report.main_claim
    verdict = (
        [headline(claim), *source_list(claim.matches[:1])] if claim and len(cases) == 1 else []
    )
    return [*(warnings or [say("no_warning")]), *verdict]


def _comparison(claim: Claim) -> list[Part]:
    return [Line(lead="The post:", text=f"“{claim.text}”"), *evidence_parts(claim)]


def _unmatched(turn: Turn, claim: Claim) -> list[Part]:
    searched = searched_line(turn.services.library.status())
    return [
        headline(claim),
        Line(text=f"{searched} None is of “{claim.text}”"),
        *evidence_parts(claim),
    ]
