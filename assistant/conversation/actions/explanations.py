"""Answers to the common questions about a verdict, built from the report alone."""

from collections.abc import Callable

from assistant.answer.first_answer import searched_line
from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import phrase, rating_meanings, say
from assistant.answer.verdicts import (
    VERDICT_WORDS,
    checker,
    clipped,
    credit,
    day,
    deciding,
    evidence_parts,
    headline,
    listed,
    one_line,
    quoted,
    source_list,
)
from assistant.conversation.record import Case
from assistant.conversation.turn import Question, Turn
from assistant.report import Report
from tools.misinfocorrect.words import sentences
from tools.verdict.record import Claim


def claim_of(turn: Turn) -> Claim:
    """The current post's main claim. Without one, the answer is why there is none."""
    report = turn.case.report
    if report.main_claim is None:
        raise Question(report.notice or phrase("meaning_no_claim"))
    return report.main_claim


def checked_claims(case: Case) -> list[Claim]:
    """The claims that have a fact-check, or else the main one."""
    matched = [claim for claim in case.report.claims or () if claim.matches]
    return matched or list(filter(None, [case.report.main_claim]))


def for_each_claim(turn: Turn, answer: Callable[[Claim], list[Part]]) -> list[Part]:
    """`answer` for every claim in question, each named if there are several."""
    cases = turn.named or [turn.case]
    claims = [(case, claim) for case in cases for claim in checked_claims(case)]
    if len(claims) < 2 and len(cases) < 2:
        return answer(claims[0][1] if claims else claim_of(turn))
    parts: list[Part] = []
    for case, claim in claims:
        parts.append(Line(lead=f"{case.number or 'On'}:", text=quoted(clipped(claim.text))))
        parts += answer(claim)
    return parts + [one_line(case.report, label(case)) for case in cases if not case.report.claims]


def label(case: Case) -> str:
    return f"{case.number}." if case.number else ""


def finding(claim: Claim) -> list[Part]:
    """The verdict, its reason and the one check that it rests on most."""
    sources = deciding(claim) or claim.matches
    explained = [source for source in sources if source.reason]
    return [headline(claim), *stance(claim), *source_list((explained or sources)[:1])]


def warning(report: Report) -> list[Part]:
    return [Alert(level="harm", text=report.harm)] if report.harm else []


def stance(claim: Claim) -> list[Part]:
    """Why a post can be right beside a source that says False."""
    denies = claim.verdict == "supported" and deciding(claim)[0].relation == "denies"
    return [say("rating_is_of_the_rumour")] * denies


def further_reasons(claim: Claim) -> list[Part]:
    reasons = {each.reason: each for each in reversed(claim.matches) if each.reason}
    reasons.pop(headline(claim).reason or "", None)
    return [
        Line(lead=f"On the check by {checker(source)}:", text=f"{reason} ({credit(source)})")
        for reason, source in reasons.items()
    ]


def unmatched(turn: Turn, claim: Claim) -> list[Part]:
    searched = searched_line(turn.services.library.status())
    return [
        headline(claim),
        Line(text=f"{searched} None is clearly of this claim."),
        *evidence_parts(claim),
    ]


def why(turn: Turn) -> list[Part]:
    def reasons(claim: Claim) -> list[Part]:
        if not claim.matches:
            return [*unmatched(turn, claim), say("until_known")]
        parts = [headline(claim), *stance(claim), *further_reasons(claim)]
        if not any(source.reason for source in claim.matches):
            parts.append(say("no_reason"))
        return [*parts, *evidence_parts(claim)]

    return for_each_claim(turn, reasons)


def bottom_line(turn: Turn) -> list[Part]:
    if len(turn.cases) > 1:
        return [one_line(case.report, label(case)) for case in turn.cases]
    report = turn.case.report
    return [*for_each_claim(turn, finding), *warning(report), say(f"bottom_line_{report.verdict}")]


def summary(turn: Turn) -> list[Part]:
    def simply(claim: Claim) -> list[Part]:
        top = headline(claim)
        sources = deciding(claim) or claim.matches
        plain = phrase(f"simply_{claim.verdict}" if sources else "simply_unmatched")
        reason = top.reason and sentences(top.reason)[0]
        return [
            top.model_copy(update={"title": plain, "reason": reason}),
            *source_list(sources[:1]),
        ]

    return for_each_claim(turn, simply)


def checked_what(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        return unmatched(turn, claim)
    if "whose" in turn.plan.tags:
        return [say("whose"), *finding(claim)]
    if "quote" in turn.plan.tags:
        return [say("no_article"), headline(claim), *source_list(claim.matches)]
    compared = for_each_claim(turn, lambda each: [headline(each), *comparison(each)])
    return [*compared, say("only_that_claim")]


def comparison(claim: Claim) -> list[Part]:
    return [Line(lead="The post:", text=quoted(claim.text)), *source_list(claim.matches)]


def scope(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        return [say("scope_unmatched"), *evidence_parts(claim)]
    return [say("scope"), *finding(claim), say("scope_next")]


def meaning(turn: Turn) -> list[Part]:
    """What the verdicts or ratings that the user names mean, or else the current ones."""
    said = turn.message.lower()
    claim = turn.state.case and turn.case.report.main_claim
    ratings = [each.rating for each in (claim.matches if claim else [])]
    explained = [
        Line(text=f"“{rating}” means: {text}.")
        for rating, text in (rating_meanings(said) or rating_meanings(*ratings)).items()
    ]
    asked = [word for word in VERDICT_WORDS if word.replace("_", " ") in said]
    current = turn.state.case and turn.case.report.verdict
    if current == "unverified" or not (asked or explained):
        asked = [current] if current else list(VERDICT_WORDS)
    here = finding(claim) if claim and claim.matches else []
    return [*explained, *(say(f"meaning_{verdict}") for verdict in asked), *here]


def motive(turn: Turn) -> list[Part]:
    report = turn.case.report
    known = finding(report.main_claim) if report.main_claim else []
    return [say("motive" if report.needs_correction else "motive_not_wrong"), *known]


def origin(turn: Turn) -> list[Part]:
    def history(claim: Claim) -> list[Part]:
        if not claim.matches:
            return [say("origin_unmatched")]
        claimants = list(dict.fromkeys(each.claimant for each in claim.matches if each.claimant))
        dates = [source.date for source in claim.matches if source.date]
        known = [f"The checks attribute it to {listed(claimants)}."] * bool(claimants)
        known += [f"It was going around by {day(min(dates))}."] if dates else []
        return [
            headline(claim),
            *further_reasons(claim),
            Line(text=" ".join([*known, phrase("origin_unknown")])),
            *source_list(claim.matches[:2]),
        ]

    return for_each_claim(turn, history)


def danger(turn: Turn) -> list[Part]:
    warnings: list[Part] = [
        Alert(level="harm", text=f"{label(case)} {case.report.harm}".strip())
        for case in turn.cases
        if case.report.harm
    ]
    claim = turn.case.report.main_claim
    verdict = finding(claim) if claim and len(turn.cases) == 1 else []
    return [*warnings, *verdict] if warnings else [*verdict, say("no_warning")]
