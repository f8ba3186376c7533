"""Names the claim that was checked, in words that can be shown to be all of it.

A paraphrase that loses one word ("abandoned", "staff") corrects a claim that nobody made.
"""

from dataclasses import dataclass
from difflib import SequenceMatcher

import regex

from models.perplexity import Perplexity
from tools.misinfocorrect import words
from tools.misinfocorrect.grounds import Grounds

SUBJECT_WORDS = 16  # Past this, a reader loses the sentence before its verb comes.
NAMED_WORDS, QUOTED_WORDS = 30, 45
_NAME = regex.compile(r"the (?:story|claim|idea|warning|rumou?r|tip) (that|about) (.+)")
_NOT_A_CLAIM = regex.compile(
    r"^(?:Say|Said|Claim|Quote|Suggest|Show|Impl|Accuse|Call|Refer|Attribute)\w* "
    r"|^(?:\S+ ){0,3}claims? |^(?:[Oo]n|[Oo]f) [^,]+$|\?"
    r"|^(?:S?[Hh]e|His|Her|It|This|That|They|Did|Was|Has)\b"
)
_UNTIDY = regex.compile(r"[…\[;:]|\.\.\.|\p{Lu}{3,} \p{Lu}{2,}|\p{Lu}{7}")
_CAPTION = regex.compile(
    r"(?:Photo(?:graph)?|Picture|Video|Image|Clip|Map|Letter|E-?mail|Account|Article|Report|Study)"
    r" \w+s\b"
)
_DATE_OR_PLACE = regex.compile(r"(?:[Ii]n|[Oo]n|at) (?:the )?(?:[\p{Lu}\d]\S* ?)+")
_BE = {"is", "are", "was", "were", "been"}
_ROOTS = {
    **{"said": "say", "wrote": "wri", "bought": "buy", "sold": "sel", "gave": "giv"},
    **{"made": "mak", "took": "tak", "died": "dyi", "told": "tel", "has": "hav"},
}
_HELPERS = {"have", "had", "can", "could", "will", "would", "may", "says", "shows", "to", "who"}
_JOINTS = {"and", "or", "but", "not", "no"}


@dataclass(frozen=True)
class Name:
    text: str
    can_lead: bool = False  # Whether it reads well before a verb, and not only after one.

    @property
    def runs_on(self) -> bool:
        """Whether an "and" after it would be read as part of it."""
        return not self.text.endswith("”")


def quoted(grounds: Grounds) -> Name | None:
    """The checker's own words, which need no grammar of ours. A summary is never quoted."""
    claim = _claim(grounds).replace('"', "")
    # An untidy claim is quoted only where a reply cannot do without it.
    needed = grounds.finding == "true" or not grounds.is_whole_post
    quotable = _is_tidy(claim) or (needed and _is_claim(claim))
    if not (grounds.claim_is_checkers and quotable):
        return None
    whose = f"{grounds.speaker}'s claim" if grounds.speaker else "the claim"
    return Name(f"{whose} “{_unended(claim)}”")


def is_whole(name: str, grounds: Grounds) -> bool:
    """Whether a name is the checked claim word for word, but for changes that cannot hurt it."""
    named, statement = _NAME.fullmatch(name), _statement(grounds)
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


def name_of(text: str) -> Name:
    plain = not regex.search(r'[,"]', text) and text.split()[-1] not in {*_BE, "has", "have", "had"}
    return Name(text, plain and len(text.split()) <= SUBJECT_WORDS)


class Namer:
    def __init__(self, perplexity: Perplexity) -> None:
        self._perplexity = perplexity

    def of(self, grounds: Grounds) -> Name | None:
        """ "The claim that…" where the claim is a plain statement, or else a quotation."""
        statement = _statement(grounds)
        if not statement:
            return quoted(grounds)
        first, _, rest = statement.partition(" ")
        if first.lower() in ("a", "an", "the"):
            first = first.lower()
        elif first[1:].islower() and not _is_proper(first, grounds):
            # Only a language model can tell "Apple is…" from "Apples are…".
            context = " ".join(rest.split()[:3])
            ways = [f"He said that {way} {context}" for way in (first, first.lower())]
            capital, small = map(sum, self._perplexity.token_scores(ways))
            first = first.lower() if small > capital else first
        return name_of(f"the claim that {first} {rest}")


def _is_proper(word: str, grounds: Grounds) -> bool:
    """Whether the post or the reason gives it a capital in the middle of a sentence."""
    within = rf"[\p{{Ll}},] {regex.escape(word)}\b"
    return any(regex.search(within, text) for text in (grounds.post, grounds.reason or ""))


def _claim(grounds: Grounds) -> str:
    claim = grounds.claim.removeprefix(f"{grounds.speaker}: ")
    claim = regex.sub("[“”]", '"', claim)
    # Some archives lost a mark at one end or both.
    claim = '"' * bool(regex.match(r'[^"]*[^"\s(]"', claim)) + claim
    return claim + '"' * (claim.count('"') % 2)


def _is_claim(claim: str) -> bool:
    """Whether it asserts something by itself, unlike "Quotes Lincoln as saying…"."""
    return 1 < len(claim.split()) <= QUOTED_WORDS and not _NOT_A_CLAIM.search(claim)


def _is_tidy(claim: str) -> bool:
    """One short sentence, with no cuts or shouting."""
    brief = len(words.sentences(claim)) == 1 and len(claim.split()) <= NAMED_WORDS
    return brief and _is_claim(claim) and not _UNTIDY.search(claim)


def _statement(grounds: Grounds) -> str | None:
    """The claim, if it can follow "that". Headlines and quotations often lack a verb."""
    claim = _claim(grounds)
    long_words = regex.findall(r"\b\p{L}{4,}", claim)
    if (
        grounds.speaker
        or claim.startswith('"')
        or not _is_tidy(claim.replace('"', ""))
        or not claim.rstrip("\"'’").endswith(".")
        or all(word[0].isupper() for word in long_words)
    ):
        return None
    article = "an " if claim[0] in "AEI" else "a "
    if _CAPTION.match(claim):
        claim = article + claim[0].lower() + claim[1:]
    return _unended(claim)


def _unended(claim: str) -> str:
    return regex.sub(r"""(?<!\.\p{Lu}| Jr| Inc)[.!,]+(?=["'’]*$)""", "", claim)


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
    """ "Bought" as "buying", "has been" as "being", or "is giving" as "giving"."""
    if not old or not set(old[:-1]) <= {"has", "have", "will"}:
        return False
    verb = old[-1]
    if verb in _BE:
        return new == ["being"] or (not new and " ".join(rest[:1]).endswith("ing"))
    return len(new) == 1 and new[0].endswith("ing") and _ROOTS.get(verb, verb[:3]) == new[0][:3]
