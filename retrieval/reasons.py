"""Picks the sentences that state a fact-check's finding, and never a teaser or the rumour.

It would rather give no reason than a wrong one. Its word lists are in reasons.toml.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from retrieval.keywords import STOP_WORDS
from retrieval.record import FactCheck, Rating
from retrieval.tidy import clean, words

MAX_LENGTH = 420
SAME_CLAIM_SIMILARITY = 0.85
ARTICLE_PARAGRAPHS = 14  # Further down, articles turn to background and to other rumours.
NEGATIONS = {"no", "not", "t", "never", "neither", "nor", "cannot", "none", "nothing"}
SENTENCE_END = re.compile(r"(?:(?<=[a-z0-9)]{3}[.?!])|(?<= [a-z]{2}[.?!]))\s+(?=[A-Z])")
QUOTATION = re.compile(r'["“][^"”]*["”]?')


@cache
def _cues() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _found(kind: str, text: str) -> set[str]:
    padded = f" {' '.join(words(text))} "
    return {cue for cue in _cues()[kind] if f" {cue} " in padded}


def sentences(text: str) -> list[str]:
    text = re.sub(r"\([ ,]*(archived[ ,]*)+\)", "", clean(text))
    return SENTENCE_END.split(re.sub(r" +(?=[.,;:](\s|$)| )", "", text).strip())


def negates(text: str) -> bool:
    return not NEGATIONS.isdisjoint(words(text))


def stems(text: str) -> set[str]:
    return {word[:5] for word in words(text) if word not in STOP_WORDS}


def _fitting(sentences: Iterable[str]) -> str | None:
    kept = ""
    for sentence in sentences:
        if kept and len(kept) + len(sentence) > MAX_LENGTH:
            break
        kept = f"{kept} {sentence}".strip()
    return kept or None


def _shared(sentence: str, check: FactCheck) -> int:
    return len(stems(sentence) & stems(check.claim))


def _judges(sentence: str, check: FactCheck) -> bool:
    """Whether a sentence, outside its quotations, judges the claim the way its rating does."""
    own_words = QUOTATION.sub(" ", sentence)
    against = _found("against", own_words) - _found("against", check.claim)
    if check.normalised is Rating.TRUE:
        return bool(_found("for", own_words)) and not against and not negates(own_words)
    return bool(against)


def _denies(sentence: str, check: FactCheck) -> bool:
    own_words = QUOTATION.sub(" ", sentence)
    plain_denial = negates(own_words) and not _found("reporting", own_words)
    return plain_denial and check.normalised is not Rating.TRUE and not negates(check.claim)


def from_explanation(text: str) -> str | None:
    """The opening of a field that its publisher wrote as the finding."""
    return _fitting(s for s in sentences(text) if not s.endswith("?"))


def from_subtitle(text: str, check: FactCheck) -> str | None:
    return _fitting(
        sentence
        for sentence in sentences(text)
        if check.rating
        and "?" not in sentence
        and _shared(sentence, check) >= 2
        and (_judges(sentence, check) or _denies(sentence, check))
    )


def from_article(text: str, check: FactCheck) -> str | None:
    """The first sentence near the top that states the finding and can stand alone.

    A bare denial does not count here, because articles reprint the rumour without quotation marks.
    """
    paragraphs = text.split("\n")[:ARTICLE_PARAGRAPHS] if check.rating else []
    for sentence in (sentence for paragraph in paragraphs for sentence in sentences(paragraph)):
        sentence = re.sub(
            r"^(However|In \w+|In other words|Rather|Indeed|Therefore), ", "", sentence
        )
        whole = sentence.endswith((".", '."', ".”")) and 40 < len(sentence) <= MAX_LENGTH
        if (
            whole
            and not _found("leaning", sentence.split()[0])
            and _found("subject", sentence)
            and not _found("aside", QUOTATION.sub(" ", sentence))
            and not re.search(r"[?@#]|https?:", sentence)
            and _shared(sentence, check) >= 3
            and _judges(sentence, check)
        ):
            return sentence[0].upper() + sentence[1:]
    return None


def with_reason(check: FactCheck, reason: str | None) -> FactCheck:
    """The record with a reason in its publisher's words, unless it has one."""
    if check.reason or not reason:
        return check
    return check.model_copy(update={"reason": reason, "reason_by": check.publisher})


def can_lend_reason(lender: FactCheck, borrower: FactCheck, similarity: float) -> bool:
    """Whether two checks give one rating to claims alike in meaning, names and figures."""
    if not lender.reason or lender.origin == "user" or similarity < SAME_CLAIM_SIMILARITY:
        return False
    return (
        lender.claimant == borrower.claimant
        and lender.normalised == borrower.normalised != Rating.UNRATED
        and any(
            _same_particulars(wording, borrower.claim)
            for wording in (lender.claim, lender.paraphrase)
            if wording
        )
    )


def _same_particulars(one: str, other: str) -> bool:
    """Embeddings barely notice a swapped name, figure or "not"."""

    def particulars(text: str) -> set[str]:
        return stems(" ".join(re.findall(r"\b(?!Claims|Quotes)[A-Z]\w+|\d+", text)))

    return (
        particulars(one) <= stems(other)
        and particulars(other) <= stems(one)
        and negates(one) == negates(other)
    )
