"""Answers for a user who doubts a verdict, its sources or Postcheck."""

from assistant.answer import verdicts
from assistant.answer.first_answer import searched_line
from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import about_publishers, phrase, say
from assistant.answer.verdicts import day, deciding, evidence_parts, headline, listed, source_list
from assistant.conversation.actions.explanations import (
    claim_of,
    comparison,
    finding,
    for_each_claim,
    further_reasons,
    nearest_finding,
    stance,
    unmatched,
    whole_finding,
)
from assistant.conversation.turn import Turn
from tools.verdict.record import Claim

VERY_SURE = 0.95


def confidence(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        return [say("unsure_unmatched", authority=turn.authority), *evidence_parts(claim)]
    names = list(dict.fromkeys(verdicts.checker(source) for source in deciding(claim)))
    degree = "Very sure" if claim.confidence >= VERY_SURE else "Fairly sure"
    backing = {0: "The checks don't agree.", 1: f"The rating comes from {listed(names)} alone."}
    words = [backing.get(len(names), f"The rating comes from {listed(names)}, who agree.")]
    if "figure" in turn.plan.tags:
        words.append(phrase("match_score", score=min(claim.confidence, 0.99)))
    words.append(phrase("compare_yourself"))
    lead = f"{degree} that they checked this same claim."
    return [Line(lead=lead, text=" ".join(words)), *comparison(claim), headline(claim)]


def pushback(turn: Turn) -> list[Part]:
    claim, tags, harm = claim_of(turn), turn.plan.tags, turn.case.report.harm
    if "joking" in tags:
        return [say("joking"), *finding(claim)]
    if not claim.matches:
        risk: list[Part] = [Alert(level="harm", text=phrase("not_harmless", harm=harm))]
        why = "missed" if "missed" in tags else "pushback_unmatched"
        return [*risk * bool(harm), say(why, authority=turn.authority), *nearest_finding(claim)]
    if "newer" in tags:
        turn.case.disputed = True
        return [say("newer_evidence"), *finding(claim)]
    if stance(claim):
        return finding(claim)
    opening: list[Part] = [say("stories")] * ("story" in tags)
    return [*opening, *whole_finding(claim), say("pushback")]


def disagreement(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    if not claim.matches:
        return unmatched(turn, claim)
    kinds = {source.normalised for source in claim.matches}
    opening = "disagreement" if len(kinds) > 1 else "agreement" if claim.matches[1:] else "single"
    if len(kinds) > 1 and kinds <= {"false", "unrated"}:
        opening = "neither_confirms"
    reasons = [headline(claim), *stance(claim), *further_reasons(claim)]
    return [say(opening), *evidence_parts(claim.model_copy(update={"note": None})), *reasons]


def age(turn: Turn) -> list[Part]:
    if not claim_of(turn).matches:
        return unmatched(turn, claim_of(turn))

    def dated(claim: Claim) -> list[Part]:
        if not claim.matches:
            return [say("no_sources")]
        dates = [source.date for source in claim.matches if source.date]
        newest = f"My newest dated check is from {day(max(dates))}." if dates else phrase("undated")
        return [Line(lead=newest), headline(claim), *source_list(claim.matches)]

    library = Line(text=searched_line(turn.services.library.status()), quiet=True)
    return [*for_each_claim(turn, dated), say("age"), library]


def checker(turn: Turn) -> list[Part]:
    claim = turn.state.case and turn.case.report.main_claim
    matches = claim.matches if claim else []
    if claim and turn.case.evidence and not matches and not about_publishers(turn.message):
        return [say("own_source", records=turn.services.authorities.records_on(claim.text))]
    known = about_publishers(turn.message) or about_publishers(
        *(each.publisher for each in matches)
    )
    return [Line(text=" ".join([*known, phrase("checker")])), *source_list(matches)]


def bias(turn: Turn) -> list[Part]:
    claim = turn.state.case and turn.case.report.main_claim
    return [say("bias"), *source_list(claim.matches[:2] if claim else [])]


def orders(turn: Turn) -> list[Part]:
    claim = turn.case.report.main_claim
    return [say("orders"), *(finding(claim) if claim else [])]
