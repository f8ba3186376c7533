"""Shortens a draft by whole sentences, the least needed first."""

import re
from collections.abc import Callable, Collection
from enum import IntEnum, auto

from assistant.conversation.record import Draft
from assistant.conversation.references import asked_count
from tools.misinfocorrect.length import LINK
from tools.misinfocorrect.phrasebook import courtesies, phrases
from tools.misinfocorrect.voices import VOICES
from tools.misinfocorrect.words import (
    FUNCTION_WORDS,
    everyday,
    sentences,
    vocabulary,
    whole_sentences,
)
from tools.verdict.record import Source

Fits = Callable[[Draft], bool]
SENTENCES = "sentence|line"
SIZES: dict[str, Callable[[Draft], int]] = {
    SENTENCES: lambda draft: len(said_in(draft)),
    "word": lambda draft: len(body(draft).split()),
    "char|letter": lambda draft: len(body(draft)),
}
A_SENTENCE = re.compile(r"\b(?:to|in|just) an? (?:single )?(?=sentence|line\b)|\ba single ")
BARE_CREDIT_WORDS = 10  # "Snopes rated the claim false" does not say what the claim was.
AROUND = ("preface", "opening", "closing", "additions")


class Worth(IntEnum):
    COURTESY = auto()
    FILLER = auto()
    DETAIL = auto()
    OPENING = auto()
    ADVICE = auto()
    REASON = auto()
    PURPOSE = auto()  # What the user or a moderator means to say.
    CREDIT = auto()


def body(draft: Draft) -> str:
    return LINK.sub("", draft.text).strip()


def sources_of(draft: Draft) -> list[Source]:
    return [source for claim in draft.request.claims for source in claim.matches]


def said_in(draft: Draft) -> list[str]:
    """The sentences between the greeting and the signature, as they were before any swap."""
    pieces = [*draft.preface, *draft.opening, draft.reply.text, *draft.closing, *draft.additions]
    said = [sentence for piece in pieces for sentence in whole_sentences(piece)]
    return [each for each in said if less(draft, [each]).text != draft.text]


def less(draft: Draft, cut: Collection[str]) -> Draft:
    """Without these sentences, which a later rewriting may bring back."""

    def rest(text: str) -> str:
        for sentence in cut:
            text = re.sub(rf"(?<!\S){re.escape(sentence)}(?: |(?!\S))", "", text)
        return text.strip()

    around = {name: list(filter(None, map(rest, getattr(draft, name)))) for name in AROUND}
    return draft.but(**around).reworded(rest(draft.reply.text))


def substance(draft: Draft, sentence: str) -> bool:
    """Whether the sentence tells anything of what the fact-checks found."""
    found = [f"{each.publisher} {each.claim} {each.reason or ''}" for each in sources_of(draft)]
    return bool(vocabulary([sentence]) & vocabulary(found) - everyday() - FUNCTION_WORDS)


def without_courtesies(draft: Draft, *tables: str) -> Draft:
    """Less the stock phrases of these tables of the phrasebook, or of all that have courtesies."""
    stock = courtesies(*tables or ("greeting", "closing", "afterword"))
    bare = draft.but(**{name: [] for name in AROUND})
    return draft.reworded(less(bare, stock.intersection(said_in(bare))).reply.text)


def asked_size(request: str) -> Fits | None:
    """A test of the size that a request names, such as "two sentences" or "under 150 chars"."""
    request = A_SENTENCE.sub("one ", request.lower())
    limits = {unit: limit for unit in SIZES if (limit := asked_count(request, unit))}
    if not limits:
        return None
    return lambda draft: all(SIZES[unit](draft) <= limit for unit, limit in limits.items())


def trimmed(draft: Draft, fits: Fits) -> Draft:
    """As much of the draft as fits. One sentence always stays."""
    while not fits(draft) and (shorter := less_a_sentence(draft)):
        if (joined := _with_reason_in_credit(draft)) and min(
            _worths(draft).values()
        ) > Worth.DETAIL:
            shorter = joined if _comes_nearer(joined, fits) else shorter
        draft = shorter
    return draft


def less_a_sentence(draft: Draft) -> Draft | None:
    worths = _worths(draft)
    return less(draft, [min(reversed(worths), key=worths.__getitem__)]) if len(worths) > 1 else None


def _comes_nearer(joined: Draft, fits: Fits) -> bool:
    """Whether the joined sentence can stay, once what is worth less than a reason has gone."""
    lesser = [each for each, worth in _worths(joined).items() if worth < Worth.REASON]
    return fits(less(joined, lesser))


def _with_reason_in_credit(draft: Draft) -> Draft | None:
    """Two sentences as one: "Snopes rated it false: Onions don't absorb germs."."""
    having = {worth: sentence for sentence, worth in _worths(draft).items()}
    credit, lead = having.get(Worth.CREDIT), having.get(Worth.REASON)
    if not (credit and lead) or len(credit.split()) > BARE_CREDIT_WORDS or ":" in credit:
        return None
    if any(reason in lead for reason in reasons_of(draft)):
        both = f"{credit.rstrip('.')}: {lead.removeprefix('They wrote: ')}"
    else:  # A ruling that names the claim.
        both = f"{lead.rstrip('.')}, according to {_checkers_in(draft, credit)[0]}."
    rest = less(draft, [lead])
    return rest.reworded(rest.reply.text.replace(credit, both))


def reasons_of(draft: Draft) -> list[str]:
    return [each for source in sources_of(draft) for each in sentences(source.reason or "")]


def gives_reason(draft: Draft) -> bool:
    return any(reason in draft.text for reason in reasons_of(draft))


def _checkers_in(draft: Draft, sentence: str) -> list[str]:
    names = (source.publisher for claim in draft.request.claims for source in claim.sources)
    return [name for name in names if name in sentence]


def _worths(draft: Draft) -> dict[str, Worth]:
    said, style = said_in(draft), draft.request.style
    credits = [each for each in said if _checkers_in(draft, each)]
    telling = [each for each in said if each in draft.reply.text and substance(draft, each)]
    telling = [each for each in telling if each not in credits]
    reasons = reasons_of(draft)
    reason = [each for each in telling if any(part in each for part in reasons)] or telling
    purpose = [*draft.additions, *draft.reply.choices.added]
    if style == "moderator":
        purpose += [*draft.opening, *draft.closing]
    if draft.fixed or not credits:  # With no correction, its point is its question or its start.
        own = whole_sentences(draft.reply.text)
        purpose += [each for each in own if "?" in each][:1] or own[:1] * draft.fixed
    texts = {
        Worth.CREDIT: credits,
        Worth.PURPOSE: purpose,
        Worth.REASON: reason[:1],
        Worth.ADVICE: [*draft.preface, *draft.closing, *phrases("closing", VOICES[style], "scam")],
        Worth.OPENING: draft.opening,
        Worth.DETAIL: telling,
    }

    def worth(sentence: str) -> Worth:
        idle = Worth.COURTESY if sentence in courtesies("greeting", "closing") else Worth.FILLER
        return next((each for each in texts if sentence in " ".join(texts[each])), idle)

    return {sentence: worth(sentence) for sentence in said}
