"""The words, figures, names and links in a text, compared with those that were given."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import regex

from tools.misinfocorrect.length import ANY_LINK, LINK
from tools.verdict.sentences import split

# Words that the example replies use whatever the topic; written by training.replies.rewards.
EVERYDAY = Path(__file__).with_name("everyday.txt")
_WORD = regex.compile(r"\d+(?:[.,]\d+)*|%|(?:\p{L}\.){2,}|\p{L}+(?:'\p{L}+)?")
_CLAUSE_END = regex.compile(
    r"(?:[,;] (?:but|so|and(?! rated)|though|because)|[;:]| [—–-]| but(?= ))\s+|—", regex.IGNORECASE
)
_PHRASE_END = regex.compile(r"[.,;:!?][\"”]?\s| (?:and|but|because|[—–-]) ")
_LONG_NAME = regex.compile(r"\b(?!The )\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+")
# A mark, an emoji or a kiss.
_ENDED = regex.compile(r"""(?:^|[.!?…\p{ExtPict}\p{EMod}\ufe0f]| x+)["”’')]*$""")
COPIED_SHARE = 0.75
_ENDING = regex.compile(
    r"(?<=\p{L}{3})(?:(?<=([bdgmnprt]))\1(?:ing|ed)|ies|ied|ing|ed|es|e|s|ly|y)$"
)
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "%": "percent"}
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety"
_DIGITS = {
    **{word: str(value) for value, word in enumerate(_UNITS.split())},
    **{word: str(10 * value) for value, word in enumerate(_TENS.split(), 3)},
}
_AMOUNTS = {"dozen", "hundred", "thousand", "million", "billion", "trillion", "percent"}
NEGATIONS = {"not", "no", "never", "none", "nothing", "nobody", "neither", "nor", "without"}


def sentences(text: str) -> list[str]:
    return [sentence.written for sentence in split(text)]


def whole_sentences(text: str) -> list[str]:
    """A quotation of several sentences counts as one, so that it is never left open."""
    found: list[str] = []
    for sentence in sentences(LINK.sub("\n", text)):
        if found and found[-1].count("“") > found[-1].count("”"):
            sentence = f"{found.pop()} {sentence}"
        found.append(sentence)
    return found


def joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def ended(text: str) -> str:
    return text if _ENDED.search(text) else f"{text}."


def as_sentence(text: str) -> str:
    return ended(text[:1].upper() + text[1:])


def clauses(sentence: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(sentence) if _WORD.search(clause)]


def stems(text: str) -> list[str]:
    """Words with case, accents, contractions and common endings taken off; numbers as digits."""
    found = []
    for word in written(text.lower()):
        word = _CONTRACTIONS.get(word, word).replace("n't", " not").partition("'")[0]
        word = word.replace(",", "") if word[0].isdigit() else word.replace(".", "")
        for part in word.split():
            found.append(part if part in NEGATIONS else _DIGITS.get(part, _ENDING.sub("", part)))
    return found


def vocabulary(texts: Iterable[str]) -> set[str]:
    return {stem for text in texts for stem in stems(text)}


@cache
def everyday() -> frozenset[str]:
    return frozenset(EVERYDAY.read_text("utf-8").split())


def strangers(sentence: str, given: Iterable[str]) -> list[str]:
    """The links, figures and names in a sentence that none of the `given` texts has."""
    given = list(given)
    links = {link.lower() for text in given for link in ANY_LINK.findall(text)}
    found = [link for link in ANY_LINK.findall(sentence) if link.lower() not in links]
    known = vocabulary(LINK.sub(" ", text) for text in given)
    known |= vocabulary(_initials(name) for text in given for name in _LONG_NAME.findall(text))
    for clause in regex.split(r"[:“\"!?]", ANY_LINK.sub(" ", sentence)):
        for place, word in enumerate(written(clause)):
            stem = stems(word)[0]
            figure = (stem[0].isdigit() or stem in _AMOUNTS) and word.lower() != "one"
            name = place > 0 and word != word.lower() and stem not in ("i", "ok")
            if (figure or name) and stem not in known:
                found.append(word)
    return found


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split())


def quotes(sentence: str, texts: Iterable[str]) -> bool:
    """Whether it is one of their sentences, word for word."""
    said = stems(sentence)
    return any(said == stems(each) for text in texts for each in sentences(text))


def flips(statement: str, evidence: Iterable[str]) -> bool:
    """Whether a phrase repeats one from the evidence with a negation put in or taken out.

    The judge can miss that when the rest of a long sentence is unchanged.
    """
    sources = [phrase for text in evidence for phrase in _phrases(text)]
    for said, negations in _phrases(statement):
        shared = max((len(said & each) for each, _ in sources), default=0)
        closest = [count for each, count in sources if len(said & each) == shared]
        if shared >= max(2, COPIED_SHARE * len(said)) and negations not in closest:
            return True
    return False


def _phrases(text: str) -> list[tuple[set[str], int]]:
    """The telling words of each phrase, and how many negations it has."""
    found = [stems(phrase) for phrase in _PHRASE_END.split(text)]
    return [
        (set(each) - FUNCTION_WORDS - NEGATIONS, sum(word in NEGATIONS for word in each))
        for each in found
    ]


def written(text: str) -> list[str]:
    return _WORD.findall(unaccented(text.replace("’", "'")))


def unaccented(text: str) -> str:
    return regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFKD", text))


FUNCTION_WORDS = vocabulary(
    [
        "a an the i you we it he she they me him her them us my your our his their this that these "
        "is am are was were be been do does did have has had will would and or but so to of in on "
        "at for with by from as about also too just there"
    ]
)
