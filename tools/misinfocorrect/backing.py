"""Does the record back a sentence of the user's own? Their news and experience need no backing.

A record is only a summary of its article. So a plain fact that it lacks is merely pointed out,
while a figure, an authority or an absolute that it lacks is a fault.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import regex

from tools.misinfocorrect import words
from tools.misinfocorrect.faithfulness import Faithfulness
from tools.misinfocorrect.grounds import Grounds, grounds_for
from tools.misinfocorrect.layout import corrected
from tools.misinfocorrect.record import ReplyRequest
from tools.verdict.record import Source

# "I raised three children", but not "my doctor says…", which passes on a claim.
_OWN_STORY = regex.compile(
    r"(?:\w+,? ){0,3}(?:i|i['’]?(?:m|ve|ll|d)|we|my|our)\b"
    r"(?!.*\b(?:sa[iy]|told|tell|kn[oe]w|read|hear|found))",
    regex.IGNORECASE,
)
_ADDRESS = regex.compile(r"^(?:\p{L}+ ){0,2}\p{L}+, |, \p{Lu}\p{Ll}+(?=\W*$)")  # "Hi Dad, "
_CALLS_IT_FALSE = regex.compile(
    r"\b(?:false|untrue|fake|hoax|myth|debunked|made up|liar|a lie|(?:not|isn['’]?t) true)\b",
    regex.IGNORECASE,
)
OF_SEVERAL = regex.compile(r"(?i)\b(?:both|all (?:three|four|five|of them|these|the claims))\b")
_ABSOLUTES = words.vocabulary(
    ["never always ever nobody anyone everyone every totally completely entirely zero harmless"]
)
_AUTHORITY = words.vocabulary(
    ["prove proven proof confirmed admitted confession study research scientists doctors experts"]
)
# What any correction may say of a check.
_OF_A_CHECK = words.vocabulary(["myth hoax false untrue nonsense scam debunked evidence rumour"])


@dataclass(frozen=True)
class Doubt:
    text: str  # For the user.
    level: Literal["uncovered", "overreaches", "misleads"] = "misleads"


class Backing:
    def __init__(self, faithfulness: Faithfulness, request: ReplyRequest) -> None:
        self._faithfulness = faithfulness
        self._is_note = request.style == "note"  # Which has no room for anything but evidence.
        self._wrong = corrected(request)
        self._checked = list(filter(None, map(grounds_for, request.claims)))
        self._sources = [source for claim in request.claims for source in claim.matches]
        self._evidence = [text for source in self._sources for text in _findings(source)]
        self._given = [request.post, *self._evidence, *map(_particulars, self._sources)]
        self._known = words.vocabulary(self._given)
        self._topic = self._known - words.everyday() - words.FUNCTION_WORDS

    def doubt(self, sentence: str) -> Doubt | None:
        quoted = f"“{sentence.rstrip('.')}”"
        if any(self._repeats(sentence, grounds) for grounds in self._checked):
            return Doubt(f"{quoted} says the opposite of what the fact-check found.")
        if source := self._misreported(sentence):
            return Doubt(f"{source.publisher} rated it {source.rating}, so {quoted} goes too far.")
        clauses = regex.split(r" so (?=[Ii]\b)| because ", _ADDRESS.sub("", sentence))
        stated = [
            clause
            for each in clauses
            for clause in words.clauses(each)
            if not _OWN_STORY.match(clause) and self._states_a_fact(clause)
        ]
        unbacked = [clause for clause in stated if not self._is_backed(clause)]
        if not unbacked:
            return None
        record = "The fact-check in my record" if self._sources else "My record"
        if marks := [word for clause in unbacked for word in self._overreach(clause)]:
            named = ", ".join(f"“{word}”" for word in dict.fromkeys(marks))
            cites = any("%" in word or _AUTHORITY & set(words.stems(word)) for word in marks)
            return Doubt(
                f"{record} doesn't back {quoted}, in particular {named}. It needs a source.",
                "misleads" if cites else "overreaches",
            )
        return Doubt(f"{record} doesn't cover {quoted}, so be sure of your source.", "uncovered")

    def covers(self, sentence: str) -> bool:
        """Stricter than having no doubt: nothing in it is new, or the record says as much."""
        said = _ADDRESS.sub("", sentence)
        new = set(words.stems(said)) - self._known - words.FUNCTION_WORDS - words.NEGATIONS
        return new <= _OF_A_CHECK or self._faithfulness.entails(self._evidence, said)

    def is_on_topic(self, text: str) -> bool:
        return not self._topic.isdisjoint(words.stems(text))

    def _repeats(self, sentence: str, grounds: Grounds) -> bool:
        # The claim of a scam's check may be the warning, and not the lure.
        if grounds.finding == "scam" or sentence.endswith("?") or _CALLS_IT_FALSE.search(sentence):
            return False
        return self._faithfulness.sides_with_post(sentence, grounds)

    def _misreported(self, sentence: str) -> Source | None:
        """The check of a claim that the sentence calls false, when none found it plainly so."""
        mixed = [source for source in self._sources if source.normalised == "mixed"]
        means_mixed = OF_SEVERAL.search(sentence) or all(
            each.finding == "misleading" for each in self._wrong
        )
        too_strong = _CALLS_IT_FALSE.search(sentence) and not regex.search(
            r"(?i)\b(?:part(?:ly|ially)?|mix\w*|half)\b", sentence
        )
        return mixed[0] if mixed and means_mixed and too_strong else None

    def _states_a_fact(self, clause: str) -> bool:
        """About the post's subject or the check, unlike "see you at 6"."""
        said = set(words.stems(clause))
        telling = said & (self._topic | _AUTHORITY | _ABSOLUTES)
        bears = self._is_note or telling or regex.search(r"%|\d\d", clause)
        is_fact = said & _AUTHORITY or self._credits(clause) or self._faithfulness.is_fact(clause)
        return bool(bears and is_fact) and not clause.endswith("?")

    def _is_backed(self, clause: str) -> bool:
        if self._overreach(clause) and words.strangers(clause, self._given):
            return False
        if self._faithfulness.entails(self._evidence, clause):
            return True
        leeway = 0 if self._is_note else 1
        return not self._overreach(clause) and len(self._new_words(clause)) <= leeway

    def _overreach(self, clause: str) -> list[str]:
        """The words of a clause that claim more than a summary could have left out."""
        marks = words.strangers(clause, self._given)
        new = self._new_words(clause)
        disputes = not new and any(self._faithfulness.disputes(clause, g) for g in self._wrong)
        strong = set() if disputes else (_ABSOLUTES | _AUTHORITY) - self._known
        if self._credits(clause) and len(new) > 1:  # Words put in the checker's mouth.
            strong |= new
        marks += [word for word in words.written(clause) if strong & set(words.stems(word))]
        return [
            each
            for each in regex.findall(r"\w(?:[\w,.'’]*\w)?%?", clause)
            if each.rstrip("%") in marks
        ]

    def _new_words(self, clause: str) -> set[str]:
        usual = words.everyday() | words.FUNCTION_WORDS | words.NEGATIONS | _OF_A_CHECK
        return set(words.stems(clause)) - self._known - usual

    def _credits(self, clause: str) -> bool:
        return any(source.publisher.lower() in clause.lower() for source in self._sources)


def calls_it_false(text: str) -> bool:
    return bool(_CALLS_IT_FALSE.search(text))


def _findings(source: Source) -> Sequence[str]:
    """Apart, or the judge would read "rated it false" as denying the reason beside it."""
    found = words.sentences(source.reason or "")
    return [*found, source.claim] if source.normalised == "true" else found


def _particulars(source: Source) -> str:
    date = f"{source.date:%d %B %Y}" if source.date else ""
    return words.joined(source.publisher, source.claim, source.claimant, source.rating, date)
