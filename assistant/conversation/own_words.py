"""Puts the user's own words into a draft: a greeting, a signature, or something more to say."""

from string import capwords

from assistant.answer.phrases import say
from assistant.answer.verdicts import checker, day
from assistant.conversation.addressing import addressed
from assistant.conversation.plan import OWN_WORDS
from assistant.conversation.record import Draft
from assistant.conversation.statements import as_sentence
from assistant.conversation.turn import Turn
from tools.misinfocorrect.words import FUNCTION_WORDS, sentences, vocabulary

GREETS = ("hi", "hey", "hello", "dear", "morning", "good", "hiya", "oi", "yo")
NAME_WORDS = 3
ASKS_FOR_A_FACT = ("when", "who", "why")
FACT_WORDS = 4
SAME_SUBJECT = 0.25
# How people ask for the two kinds of fact whose own wording says nothing of what they are.
CREDIT = "the source, the publisher, who checked it, the rating, the date, when it was checked"
REASON = "the reason, the evidence, why it is wrong, the real cause"


def with_own_words(turn: Turn, draft: Draft) -> Draft:
    kind, words = turn.plan.first_of(*OWN_WORDS), turn.plan.material
    if not (kind and words):
        return draft
    if kind == "sign" and not (words.islower() and words.split()[NAME_WORDS:]):
        return draft.but(signature=words)
    if kind == "open":
        return _greeted(turn, draft, words)
    # "Mention lightning" or "say who checked it" names a fact; it is not a sentence to add.
    first, *rest = words.lower().split()
    names_a_fact = first in ASKS_FOR_A_FACT or (not rest[1:] and _having(words, _reasons(draft)))
    fact = fact_about(turn, draft, words) if names_a_fact and not rest[FACT_WORDS:] else None
    return with_addition(draft, fact or addressed(words, turn.message, turn.services.perplexity))


def with_addition(draft: Draft, sentence: str) -> Draft:
    kept = draft.but(swaps=[swap for swap in draft.swaps if swap != (sentence, "")])
    return kept if sentence in kept.text else kept.but(additions=[*draft.additions, sentence])


def fact_about(turn: Turn, draft: Draft, subject: str) -> str | None:
    """The sentence of the fact-check's record that the user means."""
    reasons = _reasons(draft)
    if named := _having(subject, reasons):
        return named[0]
    facts = {reason: reason for reason in reasons} | dict(zip([REASON], reasons, strict=False))
    for source in [each for claim in draft.request.claims for each in claim.matches][:1]:
        when = f" on {day(source.date)}" if source.date else ""
        credit = as_sentence(f"{checker(source)} rated it {source.rating or 'unsettled'}{when}")
        facts |= {CREDIT: credit, source.publisher: credit}
    meant = pointed_to(turn, subject, list(facts))
    return facts[meant[0]] if meant else None


def pointed_to(turn: Turn, subject: str, said: list[str]) -> list[str]:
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


def _reasons(draft: Draft) -> list[str]:
    sources = [source for claim in draft.request.claims for source in claim.matches]
    return [each for source in sources for each in sentences(source.reason or "")]


def _greeted(turn: Turn, draft: Draft, words: str) -> Draft:
    """A bare name gets a "Hi"; a heading or a whole sentence stays as it is."""
    first, *rest = words.split()
    greets = first.lower().strip(",!") in GREETS
    if rest[NAME_WORDS - 1 :] or ":" in words or words.isupper():
        return draft.but(greeting=as_sentence(words))
    if not greets and words.islower() and (rest[1:] or first in FUNCTION_WORDS):  # Not a name.
        turn.notices.append(say("ask_words"))
        return draft
    text = words if greets else f"Hi {words}"
    return draft.but(
        greeting=(capwords(text) if words.islower() else text) + "," * text[-1].isalnum()
    )
