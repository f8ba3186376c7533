"""Decides whether a candidate from the policy may be shown. Cheap checks come first."""

from collections import Counter

import regex

from tools.misinfocorrect import words
from tools.misinfocorrect.faithfulness import ENTAILED, Faithfulness
from tools.misinfocorrect.grounds import CHECKER, RATING, Grounds

REPEATS_CLAIM = 0.5
REPEATED_RUN = 4
_OUTRIGHT = words.vocabulary(["false fake hoax myth untrue debunked"])
_LINKING_WORDS = words.vocabulary(["actually though however really can photo show say said"])
_RATED = regex.compile(r"\brated (?:it |(?:this|that|the) [^\[]{3,60} )?\[rating\](?:[.,]| by )")
# The checker rated a claim, and never saw this post.
_MISCREDITED = regex.compile(
    r"\bthe \[checker\]|\[checker\] (?:\w+ ){1,3}(?:this|your|the) post\b"
    r"|\b(?:this|your) post\b[^.]* by \[checker\]"
    r"|\brated\b[^.]*\brated\b|claim that .*\bclaim\b.* and rated",
    regex.IGNORECASE,
)
_NAMED_CLAIM = regex.compile(
    r"\b(?:claims?|story|idea|rumou?r|report|warning|suggestion|statement|message|post) "
    r"(?:that|saying)(?: that)? (.+?)"
    r"(?=,? (?:and|but|which) (?:\w+ ){0,2}(?:rated|gave|\[checker\])"
    r"|,? (?:was|has|is) (?:\w+ ){0,2}(?:reviewed|checked|rated|examined|assessed|looked)"
    r"|,? (?:as )?\[(?:checker|rating)\]|, though|[.!?]?$)",
    regex.IGNORECASE,
)


def wording_fault(text: str, grounds: Grounds) -> str | None:
    """What is wrong with a candidate, as far as can be told with no model."""
    stems = words.stems(text)
    given = [grounds.post, grounds.claim, grounds.reason or ""]
    if regex.search(r"[\[\]]", text.replace(CHECKER, "").replace(RATING, "")):
        return "broken placeholder"
    if any(words.strangers(sentence, given) for sentence in words.sentences(text)):
        return "invented figure, name or link"
    if set(stems) - words.vocabulary(given) - words.everyday():
        return "words from nowhere"
    runs = Counter(zip(*(stems[start:] for start in range(REPEATED_RUN)), strict=False))
    if not runs or max(runs.values()) > 1 or text.count(RATING) > 1:
        return "repeats itself"
    if grounds.finding == "misleading" and _OUTRIGHT & set(stems) - words.vocabulary(given[2:]):
        return "overstates the rating"
    if not grounds.checker and (CHECKER in text or RATING in text):
        return "credits a checker where there is none"
    if RATING in text and CHECKER not in text:
        return "a rating with no checker"
    if (RATING in text and not _RATED.search(text)) or _MISCREDITED.search(text):
        return "garbles the rating"
    if not grounds.reason and RATING not in text:
        return "gives no rating"
    if not grounds.reason and not set(stems) & words.vocabulary(given) - words.everyday():
        return "names no claim"
    if any(_reworded(named, grounds) for named in _NAMED_CLAIM.findall(text)):
        return "misstates the claim"
    if grounds.finding == "true" and RATING in text and not _NAMED_CLAIM.search(text):
        return "reads as if the denial were rated true"
    return None


def _has_new_words(text: str, given: list[str]) -> bool:
    free = words.FUNCTION_WORDS | words.NEGATIONS | _LINKING_WORDS
    return bool(set(words.stems(text)) - words.vocabulary(given) - free)


def _reworded(named: str, grounds: Grounds) -> bool:
    """The judge forgives "41 percent" for "41 percent more", and half claims joined by "and"."""
    said = words.stems(named)
    checked = f" {' '.join(words.stems(grounds.claim))} "
    spans = [said[at : at + 3] for at, word in enumerate(said) if word[0].isdigit()]
    spans += [said[max(0, at - 1) : at + 2] for at, word in enumerate(said) if word == "and"]
    return _has_new_words(named, [grounds.claim, grounds.post]) or not all(
        f" {' '.join(span)} " in checked for span in spans
    )


class Gate:
    def __init__(self, faithfulness: Faithfulness) -> None:
        self._faithfulness = faithfulness

    def fault(self, text: str, grounds: Grounds) -> str | None:
        """Why a candidate, its placeholders still unfilled, must be dropped; None if it passes."""
        return wording_fault(text, grounds) or self._meaning_fault(text, grounds)

    def sides_with_post(self, text: str, grounds: Grounds) -> bool:
        asserts, denies = self._faithfulness.stance(text, grounds.claim)
        return (denies if grounds.finding == "true" else asserts) >= REPEATS_CLAIM

    def _meaning_fault(self, text: str, grounds: Grounds) -> str | None:
        check = self._faithfulness
        denied = grounds.finding == "true"
        evidence = [grounds.reason or "", grounds.claim if denied else ""]
        mentionable = [grounds.post, grounds.claim]
        given = [*evidence, *mentionable]
        facts = {each: check.facts_in(each, given, True) for each in words.sentences(text)}
        if grounds.reason and not any(facts.values()):
            return "leaves out the reason"
        for sentence, stated in facts.items():
            if stated and CHECKER in sentence and not grounds.reason_is_checkers:
                return "credits the checker with Postcheck's summary"
            if stated and (
                _has_new_words(stated, given) or not check.entails([" ".join(evidence)], stated)
            ):
                return "states what the evidence does not"
            for named in _NAMED_CLAIM.findall(sentence) if not stated else ():
                checked = [grounds.claim] if denied else mentionable
                whole = check.stance(named, grounds.claim)[0] >= ENTAILED  # No key part is lost.
                if not (whole and any(check.entails([each], named) for each in checked)):
                    return "misstates the claim"
        if grounds.reason and self.sides_with_post(" ".join(facts.values()), grounds):
            return "sides with the post"
        return None
