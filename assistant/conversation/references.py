"""Works out what a message points to: a case, a list's items, or the subject behind "it"."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np

from assistant.conversation.message import LINK
from assistant.conversation.record import Case, State
from assistant.report import Report
from models.embedder import Embedder
from tools.misinfocorrect.words import FUNCTION_WORDS, everyday, stems, vocabulary

ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "last": 0}
ORDINAL = re.compile(rf"\b({'|'.join(ORDINALS)})\b(?: (\w+))?", re.IGNORECASE)
NOT_AN_ITEM = r"(?<!rule )(?<!rules )(?<!version )(?<!option )(?<!draft )(?<!year )(?<![\d.,:])"
UNIT = (
    r"(?![.,:]?\d|%| (?:sentence|line|word|char|version|option|more|year|min|question"
    r"|alt|day|hour|week|shar|say|people))"
)
NUMBER = re.compile(rf"{NOT_AN_ITEM}\b(\d{{1,2}})\b{UNIT}", re.IGNORECASE)
ITEM_MARK = re.compile(
    r"(?:^|(?<=\s))\(?(?:#?(\d{1,2})[.):]|([a-zA-Z])(?:\)|(?<![^\n].)\.)|(?<![^\n])[-•*])\s"
)
ITEM_LETTER = re.compile(
    r"(?:^|\b(?:for|about|on|to|of|and|item) )\(?([b-hj-t]|a(?=[).,?]| and |$))(?![\w/'’&-])",
    re.IGNORECASE | re.ASCII,
)
PRONOUN = re.compile(
    r"\b(?:(?P<is>(?:it|s?he)['’]?s)|(?P<are>they['’]?re)|it|that stuff|they|them|s?he)\b(?! true)",
    re.IGNORECASE,
)
NAME = re.compile(r"(?:[A-Z][\w.]* )+[A-Z]\w*")
SUBJECT_WORDS = 3
LEADING_PRONOUN = re.compile(r"^(?:that )?(?:they|it|he|she)(?= )", re.IGNORECASE)
WORD = re.compile(r"\w{2,}")
SEVERAL = re.compile(
    r"\b(?:(?P<two>both|neither|either of|(?:these|those) two)(?! (?:sources|checks|ratings|sides))"
    r"|(?:all|each|any|which) of (?:them|these|those)|all (?:\d+|three|four|five|the posts)"
    r"|which (?:ones?|posts?|would|should|will|needs?))\b",
    re.IGNORECASE,
)
THE_OTHER = re.compile(
    r"\b(?:other|previous|earlier)(?: (?:post|claim|story)\b|(?: one)?\W*$)", re.IGNORECASE
)
POINTED_AT = re.compile(
    r"\bthe ((?:\w+ ){1,2}?)(?:one|post|message|msg|story|thing|claim|draft|rumou?r|tweet|piece)\b"
)
COUNTS = {
    word: number
    for number, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
}
ABOUT_A_CASE = 0.38  # A word this close to a post names it…
CLEARLY_CLOSER = 0.15  # …if it is this much closer than to the current one.
POINTER = 0.15  # Added for "fruit" in "the fruit one", which must mean some post.
SAME_WORD = 0.25  # Added where the post has that very word.


def list_items(text: str) -> list[tuple[int, str]]:
    """The numbered, lettered or bulleted items of a text that opens with one."""
    marks: list[re.Match[str]] = []
    for mark in ITEM_MARK.finditer(text):
        previous = _item_number(marks[-1]) if marks else None
        if not marks or _item_number(mark) == (None if previous is None else previous + 1):
            marks.append(mark)
    if len(marks) < 2 or text[: marks[0].start()].strip():
        return []
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    return [
        (_item_number(mark) or place, text[mark.end() : end].strip())
        for place, (mark, end) in enumerate(zip(marks, ends, strict=True), 1)
    ]


def _item_number(mark: re.Match[str]) -> int | None:
    return int(mark[1]) if mark[1] else _place_of(mark[2]) if mark[2] else None


def _place_of(letter: str) -> int:
    return ascii_lowercase.index(letter.lower()) + 1


def ordinal(text: str, nouns: Sequence[str | None] | None = None) -> int | None:
    """The number in "the second one"; 0 for the last. `nouns` are the words that may follow."""
    for match in ORDINAL.finditer(text.lower()):
        if nouns is None or match[2] in nouns:
            return ORDINALS[match[1]]
    return None


def latest_group(state: State) -> list[Case]:
    """The last pasted list if one of its posts is current; otherwise every case."""
    if not (state.case and state.case.number):
        return state.cases
    group: list[Case] = []
    for case in reversed(state.cases):
        if case.number and (not group or case.number < (group[0].number or 0)):
            group.insert(0, case)
        elif group:
            break
    return group


def named_cases(embedder: Embedder, state: State, text: str) -> list[Case]:
    """The cases that the text names by number, by position or by subject."""
    if len(state.cases) < 2 or state.current is None:
        return []
    text = LINK.sub("", text)
    by_number = {case.number: case for case in state.cases if case.number}
    numbers = dict.fromkeys(
        [*map(int, NUMBER.findall(text)), *map(_place_of, ITEM_LETTER.findall(text))]
    )
    if numbered := [by_number[number] for number in numbers if number in by_number]:
        return numbered
    group = latest_group(state)
    if several := SEVERAL.search(text):
        return group[-2:] if several["two"] and not group[0].number else group
    place = ordinal(text, ("one", "post", "claim", "tweet", "story", "thing"))
    if place is not None and place <= len(group):
        return [group[place - 1]]
    if by_subject := _by_subject(embedder, state, text):
        return by_subject
    if (place := ordinal(text, [None])) is not None and place <= len(group) and "the" in text:
        return [group[place - 1]]
    return [state.cases[state.current - 1]] if THE_OTHER.search(text) else []


def _by_subject(embedder: Embedder, state: State, text: str) -> list[Case]:
    """The case that the first telling word belongs to; or several, if "and" joins their words."""
    # Words such as "message" and "link" are in many posts, and name none of them.
    plain = everyday() | FUNCTION_WORDS
    words = [word for word in WORD.findall(text.lower()) if not set(stems(word)) <= plain][:30]
    pointers = " ".join(POINTED_AT.findall(text.lower())).split()
    words = list(dict.fromkeys([*pointers, *words]))
    if not words:
        return []
    names = [_names_for(case.report) for case in state.cases]
    closeness = embedder.embed(words) @ embedder.embed(names).T
    vocabularies = [vocabulary([name]) for name in names]
    has_word = np.array([[set(stems(word)) <= each for each in vocabularies] for word in words])
    fit = closeness + SAME_WORD * has_word + POINTER * np.isin(words, pointers)[:, None]
    named: dict[int, str] = {}
    for word, row in zip(words, fit, strict=True):
        second, best = np.argsort(row)[-2:]
        rival = second if best == state.current else state.current
        if row[best] >= ABOUT_A_CASE and row[best] - row[rival] >= CLEARLY_CLOSER:
            named.setdefault(int(best), word)
    joined = re.search(r"(?: \w+)? (?:and|&) (?:\w+ )?".join(named.values()), text, re.IGNORECASE)
    return [state.cases[place] for place in named][: None if joined else 1]


def asked_count(text: str, units: str) -> int | None:
    """The number in "3 discussion questions" or "two sentences"; `units` is a pattern."""
    found = re.search(rf"\b(\d{{1,4}}|{'|'.join(COUNTS)})(?: \w+)??[ -]?(?:{units})", text.lower())
    return (COUNTS.get(found[1]) or int(found[1])) if found else None


def with_subject(embedder: Embedder, text: str, earlier: str) -> tuple[str, str] | None:
    """The text with its "it" or "they" replaced by the earlier text's subject, and that subject."""
    words = [word for word in WORD.findall(earlier) if word.lower() not in text.lower()]
    pronoun = PRONOUN.search(text)
    if not (words and pronoun):
        return None
    subject = _subject_among(embedder, earlier, words)
    named = " ".join(filter(None, [subject, pronoun.lastgroup]))
    return text[: pronoun.start()] + named + text[pronoun.end() :], subject


def subject_of(embedder: Embedder, claim: str) -> str:
    """The key word of the claim's first half, where its subject stands."""
    words = WORD.findall(claim) or ["it"]
    return _subject_among(embedder, claim, words[: (len(words) + 1) // 2])


def _subject_among(embedder: Embedder, about: str, words: list[str]) -> str:
    """The word nearest to the whole text, with the rest of the name that it is part of."""
    if len(about.split()) <= SUBJECT_WORDS and len(words) == len(about.split()):
        return about
    vectors = embedder.embed([about, *words[:60]])
    word = words[int((vectors[1:] @ vectors[0]).argmax())]
    names = (name for name in NAME.findall(about) if len(name.split()) <= SUBJECT_WORDS)
    return next((name for name in names if word in name.split()), word)


def _names_for(report: Report) -> str:
    """The nearest check's wording too: users spell a subject better than its post did."""
    nearest = [source.claim for claim in report.claims or () for source in claim.sources][:1]
    return " ".join([subject_text(report), *nearest])


def subject_text(report: Report) -> str:
    claim = report.main_claim
    return claim.text if claim else report.text[:400]
