"""Decides whether a candidate from the policy may be shown. Cheap checks come first.

Words are compared before the judge is asked, and the judge need only lean the right way.
"""

from collections import Counter

import regex

from tools.misinfocorrect import words
from tools.misinfocorrect.faithfulness import Faithfulness
from tools.misinfocorrect.grounds import CHECKER, RATING, Grounds
from tools.misinfocorrect.mood import Mood
from tools.misinfocorrect.wording import Wording, is_familiar

LIKELY, POSSIBLE = 0.5, 0.2
REPEATED_RUN = 4
GIST = 0.35
_KINDS = (
    "story claim idea warning rumor rumour tip photo picture image video clip quote post figure "
    "offer giveaway report message"
)
_LINKING = "about being having getting causing saying showing calling making under over into really"
_NAMING_WORDS = words.vocabulary([_KINDS, _LINKING])
_TONE_WORDS = words.vocabulary(["actually though however really can sadly unfortunately"])
_INTRODUCTION = regex.compile(r"^the \w+ (?:that|about) ", regex.IGNORECASE)


def wording_fault(wording: Wording, grounds: Grounds, mood: Mood) -> str | None:
    """What is wrong with a candidate, as far as can be told with no model."""
    text, facts = " ".join(wording.sentences), wording.facts(grounds)
    others = [sentence for sentence in wording.sentences if sentence not in facts]
    if not wording.name:
        return "names no claim"
    if not all(is_familiar(sentence, grounds.finding, mood) for sentence in others):
        return "unfamiliar wording"
    if text.count(CHECKER) != text.count(RATING) or text.count(CHECKER) > bool(grounds.checker):
        return "garbles the rating"
    if grounds.reason and not _gives_the_gist(facts, grounds.reason):
        return "leaves out the reason"
    if not grounds.reason and RATING not in text:
        return "gives no rating"
    if any(map(_repeats_itself, (wording.name, " ".join(facts), " ".join(others)))):
        return "repeats itself"
    if any(_adds_to(fact, grounds.reason or "", grounds) for fact in facts):
        return "adds to the reason"
    return _name_fault(wording.name, grounds)


def _repeats_itself(text: str) -> bool:
    stems = words.stems(text)
    runs = Counter(zip(*(stems[start:] for start in range(REPEATED_RUN)), strict=False))
    return max(runs.values(), default=0) > 1


def _gives_the_gist(facts: list[str], reason: str) -> bool:
    """Enough of the reason's first sentence, which is its point as a rule, or of the whole."""
    said = words.vocabulary(facts)
    parts = (words.sentences(reason)[:1], [reason])
    telling = (words.vocabulary(part) - words.FUNCTION_WORDS for part in parts)
    return any(len(said & each) > GIST * len(each) for each in telling)


def _adds_to(fact: str, reason: str, grounds: Grounds) -> bool:
    known = words.vocabulary([reason, grounds.claim]) | words.FUNCTION_WORDS | words.NEGATIONS
    return bool(words.strangers(fact, [reason]) or set(words.stems(fact)) - known - _TONE_WORDS)


def _name_fault(name: str, grounds: Grounds) -> str | None:
    given = [grounds.claim, grounds.post]
    said, checked = words.stems(name), words.stems(grounds.claim)
    if words.strangers(name, given) or "[" in name:
        return "invented figure, name or link"
    new = set(said) - words.vocabulary(given) - words.FUNCTION_WORDS - _NAMING_WORDS
    if new - words.everyday() - words.NEGATIONS or len(new) > 1:
        return "words from nowhere"
    # A post that denies a true claim is full of negations that the claim lacks.
    negated = checked if grounds.finding == "true" else words.vocabulary(given)
    if words.NEGATIONS & set(said) and not words.NEGATIONS & set(negated):
        return "negates the claim"
    if said[0] != "the" or {"i", "we", "you", "my", "our"} & set(name.lower().split()):
        return "speaks as the poster"
    telling = Counter(word for word in said if word not in words.FUNCTION_WORDS)
    if any(
        count > max(1, checked.count(word)) for word, count in telling.items() if word != "about"
    ):
        return "repeats itself"
    if not set(said) & set(checked) - words.FUNCTION_WORDS - _NAMING_WORDS:
        return "names no claim"
    return None


class Gate:
    def __init__(self, faithfulness: Faithfulness) -> None:
        self._faithfulness = faithfulness

    def fault(self, wording: Wording, grounds: Grounds, mood: Mood) -> str | None:
        """Why a candidate must be dropped; None if it passes."""
        return wording_fault(wording, grounds, mood) or self._meaning_fault(wording, grounds)

    def sides_with_post(self, text: str, grounds: Grounds) -> bool:
        asserts, denies = self._faithfulness.stance(text, grounds.claim)
        return (denies if grounds.finding == "true" else asserts) >= LIKELY

    def _meaning_fault(self, wording: Wording, grounds: Grounds) -> str | None:
        if not self._names_the_claim(wording.name, grounds):
            return "misstates the claim"
        reason = [grounds.reason or ""]
        for fact in wording.facts(grounds):
            if not words.quotes(fact, reason) and not self._faithfulness.entails(reason, fact):
                return "states what the reason does not"
        return None

    def _names_the_claim(self, name: str, grounds: Grounds) -> bool:
        """What is called true must follow from the claim; what is called false must imply it."""
        said = _INTRODUCTION.sub("", name)
        if words.quotes(said, [grounds.claim]):
            return True
        pair = (grounds.claim, said) if grounds.finding == "true" else (said, grounds.claim)
        follows, reverses = self._faithfulness.stance(*pair)
        return follows >= LIKELY and reverses < POSSIBLE
