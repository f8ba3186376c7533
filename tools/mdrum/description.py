"""Keeps, of a vision-language model's words, only what is safe to repeat."""

import re
from dataclasses import dataclass

JUDGEMENTS = (
    "real fake authentic genuine true false edit manipulat photoshop alter doctor swap deepfake "
    "forge tamper unedited unaltered hoax generated original name called headline"
)
# What a small model guesses badly, or hurtfully.
GUESSES = r"complexion skin underwear bra\b naked nude suggest possibl news\b date\b not\b"
_UNSAFE = re.compile(rf"\b({'|'.join(JUDGEMENTS.split() + GUESSES.split())})")
_OPENING = re.compile(r"^(The|This) (photo|image|picture) (shows|depicts) ")
_COMMON_CAPITAL = re.compile(r"^(An?|The|Two|Three|Several|Both|He|She|They|His|Her|In)\b|T-shirt")
# Capitals mark names and places, and digits dates; quotes and markup come from the picture.
_PLAIN = re.compile(r"(?:[a-z]+(?:[-'’][a-z]+)*,?(?: |$))+")
_CLAUSE = re.compile(r",| (?:and|at|in|on|with|of|near|beside|before|behind|that|who|next to) ")


@dataclass(frozen=True)
class Description:
    summary: str | None  # Follows "The photo shows".
    details: tuple[str, ...] = ()  # Whole sentences.


def safe_words(sentence: str) -> str | None:
    """The sentence as a phrase in lower case, unless it names, judges or guesses."""
    words = _OPENING.sub("", " ".join(sentence.split()))
    words = _COMMON_CAPITAL.sub(lambda word: word[0].lower(), words)
    plain = _PLAIN.fullmatch(words) and len(words.split()) >= 2
    return words if plain and not _UNSAFE.search(words) else None


def safe_summary(written: str) -> str | None:
    """The longest opening clauses of the first sentence that are safe."""
    sentence, stop, _ = " ".join(written.split()).partition(".")
    ends = [clause.start() for clause in _CLAUSE.finditer(sentence)] + [len(sentence)] * bool(stop)
    openings = (sentence[:end].removesuffix(" in front").rstrip(",") for end in reversed(ends))
    return next(filter(None, map(safe_words, openings)), None)
