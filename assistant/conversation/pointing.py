"""Finds the sentence, of a draft or of its fact-check, that the user's words point to."""

import re

from assistant.answer.verdicts import checker, day
from assistant.conversation.record import Draft
from assistant.conversation.references import ordinal
from assistant.conversation.trimming import body, reasons_of, sources_of
from assistant.conversation.turn import Turn
from tools.misinfocorrect.words import FUNCTION_WORDS, as_sentence, vocabulary, whole_sentences

SAME_SUBJECT = 0.25
# How people ask for the two kinds of fact whose own wording says nothing of what they are.
CREDIT = "the source, the publisher, who checked it, the rating, the date, when it was checked"
REASON = "the reason, the evidence, why it is wrong, the real cause"


def reason_naming(draft: Draft, subject: str) -> str | None:
    """The sentence of the fact-check's reason that has all of the subject's words."""
    return next(iter(_having(subject, reasons_of(draft))), None)


def fact_about(turn: Turn, draft: Draft, subject: str) -> str | None:
    """The sentence of the fact-check's record that the user means."""
    if named := reason_naming(draft, subject):
        return named
    reasons = reasons_of(draft)
    facts = {reason: reason for reason in reasons} | dict(zip([REASON], reasons, strict=False))
    for source in sources_of(draft)[:1]:
        when = f" on {day(source.date)}" if source.date else ""
        credit = as_sentence(f"{checker(source)} rated it {source.rating or 'unsettled'}{when}")
        facts |= {CREDIT: credit, source.publisher: credit}
    meant = _nearest(turn, subject, list(facts))
    return facts[meant[0]] if meant else None


def sentences_meant(turn: Turn, draft: Draft) -> list[str]:
    """The draft's sentences that the user points to, by their place, words or meaning."""
    said = whole_sentences(body(draft))
    subject = turn.plan.material or turn.message
    place = ordinal(subject, ("sentence", "line", "bit", "part"))
    if place is None and re.search(r"\b(?:greeting|opening|opener|intro)", subject):
        place = 1
    if place is not None and place <= len(said):
        return [said[place - 1]]
    advice = [each for each in said if each in draft.closing]
    if advice and re.search(r"\b(?:warning|danger|safety|advice)", subject):
        return advice
    return _nearest(turn, subject, said)


def _nearest(turn: Turn, subject: str, said: list[str]) -> list[str]:
    """The sentences that have the subject's words, or else the one nearest in meaning."""
    if (named := _having(subject, said)) or not said:
        return named
    vectors = turn.services.embedder.embed([subject, *said])
    closeness = vectors[1:] @ vectors[0]
    return [said[int(closeness.argmax())]] * bool(closeness.max() >= SAME_SUBJECT)


def _having(subject: str, said: list[str]) -> list[str]:
    telling = vocabulary([subject]) - vocabulary(["bit part word line sentence thing"])
    telling -= FUNCTION_WORDS
    return [each for each in said if telling and telling <= vocabulary([each])]
