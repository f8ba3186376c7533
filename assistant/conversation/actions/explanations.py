"""Answers to the common questions about a verdict, built from the report alone."""

from collections.abc import Callable

from assistant.answer.first_answer import searched_line, until_known
from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import phrase, rating_meanings, say
from assistant.answer.verdicts import (
    VERDICT_WORDS,
    beyond_the_check,
    checker,
    clipped,
    credit,
    day,
    deciding,
    evidence_parts,
    headline,
    listed,
    look_alikes,
    near_miss,
    one_line,
    quoted,
    source_list,
)
from assistant.conversation.record import Case
from assistant.conversation.turn import Question, Turn
from assistant.report import Report
from retrieval.starter import SUMMARY_AUTHOR
from tools.misinfocorrect.words import sentences
from tools.verdict.record import Claim, Source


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
    """The verdict, its reason and the one check that it rests on most, or that came closest."""
    if not claim.matches:
        return [headline(claim), *closest(claim)]
    sources = deciding(claim) or claim.matches
    explained = [source for source in sources if source.reason]
    return [headline(claim), *stance(claim), *source_list((explained or sources)[:1])]


def known_so_far(turn: Turn) -> list[Part]:
    """The current finding, if there is one to show beside an answer on something else."""
    case = turn.state.case
    claim = case.report.main_claim if case and not case.withheld else None
    return finding(claim) if claim and (claim.matches or near_miss(claim)) else []


def closest(claim: Claim) -> list[Part]:
    """The check that may be of an unmatched claim after all."""
    return evidence_parts(claim) if near_miss(claim) else []


def nearest_finding(claim: Claim) -> list[Part]:
    """For someone who asks further about an unmatched claim, what its look-alike found."""
    nearest = claim.sources[0] if claim.sources else None
    if near_miss(claim) or not (nearest and nearest.reason):
        return evidence_parts(claim)
    found = say("look_alike_found", reason=nearest.reason, credit=credit(nearest))
    return [*look_alikes([nearest]), found]


def warning(report: Report) -> list[Part]:
    return [Alert(level="harm", text=report.harm)] if report.harm else []


def stance(claim: Claim) -> list[Part]:
    """Why a post can be right beside a source that says False."""
    denies = claim.verdict == "supported" and deciding(claim)[0].relation == "denies"
    return [say("rating_is_of_the_rumour")] * denies


def further_reasons(claim: Claim) -> list[Part]:
    reasons = {each.reason: each for each in reversed(claim.matches) if each.reason}
    reasons.pop(headline(claim).reason or "", None)
    return [reason_line(source) for source in reasons.values()]


def reason_line(source: Source) -> Line:
    lead = f"On the check by {checker(source)}:"
    return Line(lead=lead, text=f"{source.reason} ({credit(source)})")


def whole_finding(claim: Claim) -> list[Part]:
    """With every reason on record, for a question that any of them may answer."""
    if not claim.matches:
        return finding(claim)
    return [*finding(claim), *further_reasons(claim), *beyond_the_check(claim)]


def unmatched(turn: Turn, claim: Claim) -> list[Part]:
    searched = searched_line(turn.services.library.status())
    return [
        headline(claim),
        Line(text=f"{searched} None is clearly of this claim. {phrase('only_published')}"),
        *nearest_finding(claim),
        *until_known(turn.case.report, turn.authority),
    ]


def why(turn: Turn) -> list[Part]:
    def reasons(claim: Claim) -> list[Part]:
        if not claim.matches:
            return unmatched(turn, claim)
        parts = [headline(claim), *stance(claim), *further_reasons(claim)]
        if not any(source.reason for source in claim.matches):
            parts.append(say("no_reason"))
        return [*parts, *evidence_parts(claim), *beyond_the_check(claim)]

    return for_each_claim(turn, reasons)


def bottom_line(turn: Turn) -> list[Part]:
    if len(turn.cases) > 1:
        return [one_line(case.report, label(case)) for case in turn.cases]
    report = turn.case.report
    advice = say(f"bottom_line_{report.verdict}", authority=turn.authority)
    return [*for_each_claim(turn, finding), *warning(report), advice]


def summary(turn: Turn) -> list[Part]:
    def simply(claim: Claim) -> list[Part]:
        top = headline(claim)
        sources = deciding(claim) or claim.matches
        plain = phrase(f"simply_{claim.verdict}" if sources else "simply_unmatched")
        reason = top.reason and " ".join(sentences(top.reason)[:2])
        if sources and not reason:
            reason = f"What they checked: {quoted(sources[0].claim)}"
        more = [
            Line(url=each.url, link_text=f"Read it at {each.publisher}") for each in sources[:1]
        ]
        return [top.model_copy(update={"title": plain, "reason": reason}), *more]

    return for_each_claim(turn, simply)


def checked_what(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        return unmatched(turn, claim)
    if "whose" in turn.plan.tags:
        return [say("whose"), *finding(claim)]
    if "quote" in turn.plan.tags:
        record = for_each_claim(turn, lambda each: [headline(each), *evidence_parts(each)])
        return [say("no_article"), *record]
    compared = for_each_claim(turn, lambda each: [headline(each), *comparison(each)])
    is_summary = any(each.reason and each.reason_by == SUMMARY_AUTHOR for each in deciding(claim))
    notes = ["by_wording", "only_that_claim", *["summary_is_mine"] * is_summary]
    return [*compared, Line(text=" ".join(map(phrase, notes)))]


def comparison(claim: Claim) -> list[Part]:
    post = Line(lead="The post:", text=quoted(claim.text))
    return [post, *source_list(claim.matches), *beyond_the_check(claim)]


def scope(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        return [say("scope_unmatched", authority=turn.authority), *closest(claim)]
    known = for_each_claim(turn, whole_finding)
    return [say("scope"), *known, say("scope_next", authority=turn.authority)]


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
    # Of an unverified post, another verdict is explained only if a look-alike is rated so.
    on_show = {each.rating.lower() for each in (claim.sources if claim else [])} - {"false"}
    if current == "unverified":
        asked = [*(word for word in asked if word in on_show), current]
    elif not (asked or explained):
        asked = [current] if current else list(VERDICT_WORDS)
    meanings = [*explained, *(say(f"meaning_{verdict}") for verdict in asked)]
    if not (claim and claim.matches):
        return [*meanings, *(closest(claim) if claim else [])]
    no_reason: list[Part] = [say("no_reason")] * (not any(each.reason for each in claim.matches))
    here = [headline(claim), *stance(claim), *further_reasons(claim), *no_reason]
    return [*meanings, *here, *source_list(claim.matches)]


def motive(turn: Turn) -> list[Part]:
    report = turn.case.report
    known = finding(report.main_claim) if report.main_claim else []
    return [say("motive" if report.needs_correction else "motive_not_wrong"), *known]


def origin(turn: Turn) -> list[Part]:
    def history(claim: Claim) -> list[Part]:
        if not claim.matches:
            return [say("origin_unmatched"), *closest(claim)]
        claimants = list(dict.fromkeys(each.claimant for each in claim.matches if each.claimant))
        dates = [source.date for source in claim.matches if source.date]
        known = [f"The version that was checked came from {listed(claimants)}."] * bool(claimants)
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
    verdict = whole_finding(claim) if claim and len(turn.cases) == 1 else []
    return (
        [*warnings, *verdict]
        if warnings
        else [*verdict, say("no_warning", authority=turn.authority)]
    )
