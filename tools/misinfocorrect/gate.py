"""Is what the policy wrote faithful to the record? Only words are compared, so no model can err."""

from difflib import SequenceMatcher

import regex

from tools.misinfocorrect import naming, words
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.phrasebook import phrases
from tools.misinfocorrect.wording import Wording

_NAME = regex.compile(r"the (?:story|claim|idea|warning|rumou?r|tip) (that|about) (.+)")
_DATE_OR_PLACE = regex.compile(r"(?:[Ii]n|[Oo]n|at) (?:the )?(?:[\p{Lu}\d]\S* ?)+")
_BE = {"is", "are", "was", "were", "been"}
_ROOTS = {
    **{"said": "say", "wrote": "wri", "bought": "buy", "sold": "sel", "gave": "giv"},
    **{"made": "mak", "took": "tak", "died": "dyi", "told": "tel", "has": "hav"},
}
_HELPERS = {"have", "had", "can", "could", "will", "would", "may", "says", "shows", "to", "who"}
_JOINTS = {"and", "or", "but", "not", "no"}


def fault(wording: Wording, grounds: Grounds) -> str | None:
    """The first part that cannot be shown as it was written; None if all can."""
    if wording.name and not is_whole(wording.name, grounds):
        return "changes the claim"
    tones = ("plain", "firm", "formal")
    verdicts = [each for tone in tones for each in phrases("verdict", grounds.finding, tone)]
    if wording.verdict and wording.verdict not in verdicts:
        return "changes the finding"
    if not all(words.quotes(each, [grounds.reason or ""]) for each in facts(wording)):
        return "changes the reason"
    return None if wording.name or facts(wording) else "corrects nothing"


def facts(wording: Wording) -> list[str]:
    """Its sentences that are more than small talk."""
    return [each for each in wording.others if not set(words.stems(each)) <= words.everyday()]


def is_whole(name: str, grounds: Grounds) -> bool:
    """Whether a name is the checked claim word for word, but for changes that cannot hurt it."""
    named, statement = _NAME.fullmatch(name), naming.statement_of(grounds)
    if not named or not statement:
        return False
    checked, said = statement.split(), named[2].split()
    before, after = (each.lower().replace("’", "'").split() for each in (statement, named[2]))
    posted, verbs = words.vocabulary([grounds.post]), 0
    for change, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        old, new, rest = checked[start:end], said[first:last], checked[end:]
        if change == "equal" or (not new and _is_spare(old, rest, posted)):
            continue
        if not _is_gerund(old, new, rest) or any(map(_may_be_verb, before[:start])):
            return False
        verbs += 1
    if named[1] == "that":
        return not verbs
    simple = _JOINTS.isdisjoint(before) and before[0] not in ("in", "on", "if", "there")
    return verbs == 1 and simple and "," not in name


def _is_spare(dropped: list[str], rest: list[str], posted: set[str]) -> bool:
    """A title before a name, or a date or place at the end, that the post does without too."""
    said = words.vocabulary(dropped)
    if said & posted - words.FUNCTION_WORDS:
        return False
    if not rest:
        return bool(_DATE_OR_PLACE.fullmatch(" ".join(dropped)))
    is_title = all(word[0].isupper() and word[-1] not in ",s" for word in dropped)
    is_name = rest[0][0].isupper() and words.vocabulary(rest[:1]) <= posted
    return is_title and is_name and not {"a", "an", "the"} & said


def _may_be_verb(word: str) -> bool:
    """Only a claim's first verb can become "-ing"."""
    return word.endswith(("ed", "n't")) or word in {*_BE, *_ROOTS, *_HELPERS}


def _is_gerund(old: list[str], new: list[str], rest: list[str]) -> bool:
    """Such as "bought" as "buying", "has been" as "being", or "is giving" as "giving"."""
    if not old or not set(old[:-1]) <= {"has", "have", "will"}:
        return False
    verb = old[-1]
    if verb in _BE:
        return new == ["being"] or (not new and " ".join(rest[:1]).endswith("ing"))
    return len(new) == 1 and new[0].endswith("ing") and _ROOTS.get(verb, verb[:3]) == new[0][:3]
