"""How much of a fact-check's reason a reply gives: whole sentences, in the record's own words."""

from collections.abc import Callable, Iterator

import regex

from tools.misinfocorrect import words

_CAVEAT = regex.compile(r"(?:However|But|Yet|Although|Though|Nevertheless|Even so|Still)\b")
_PRONOUN = regex.compile(
    r"^(?:it|its|they|their|he|she|his|her|those|these)\b|\b(?:them|this (?!is\b))",
    regex.IGNORECASE,
)
_REFERS_BACK = regex.compile(
    r"\b(?:this|these|those|such|it|its|they|them|their|he|she|his|her)\b|^(?:the|that)\b",
    regex.IGNORECASE,
)


def excerpts(reason: str, limit: int, corrects: Callable[[str], bool]) -> Iterator[str]:
    """The reason and its openings that lose no caveat and still correct, longest first.

    One of more than `limit` words is given only if there is no shorter one.
    """
    said = words.sentences(reason)
    too_long = ""
    for count in range(len(said), 0, -1):
        excerpt = words.ended(" ".join(said[:count]))
        if count == len(said) or (not _CAVEAT.match(said[count]) and corrects(excerpt)):
            too_long = excerpt if len(excerpt.split()) > limit else ""
            if not too_long:
                yield excerpt
    if too_long:
        yield too_long


def has_pronoun(reason: str) -> bool:
    """Whether it starts by speaking of something that only the claim names."""
    return any(_PRONOUN.search(each) for each in words.sentences(reason)[:1])


def stands_alone(reason: str) -> bool:
    """Whether it can open a reply: "No such records exist" needs the claim before it."""
    return any(not _REFERS_BACK.search(each) for each in words.sentences(reason)[:1])
