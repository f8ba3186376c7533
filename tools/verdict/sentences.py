"""Splits a post into sentences, and writes each in the one plain form that the models read."""

import html
import unicodedata
from dataclasses import dataclass

import regex

_LINK = regex.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S+", regex.IGNORECASE)
_HTML_TAG = regex.compile(r"</?[a-z]+\d?(?: [a-z-]+=[^<>]{0,300})?/?>", regex.IGNORECASE)
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]")
_LEADING_HANDLES = regex.compile(r"^(?:rt )?(?:@\w+:?\s*)+", regex.IGNORECASE)
_TAG = regex.compile(r"[#@](\w+)")
_WORD_JOINT = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})|_")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\p{Variation_Selector}]")
_DECORATION = regex.compile(
    r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\p{Cc}\u20e3"
    r"\"“”„«»*~`•<>]|(?<![\p{L}\d])'|'(?![\p{L}\d])"
)
_REPEATED_MARK = regex.compile(r"([!?.])[!?.]+")
# Case is never a clue here: a post in capitals must split as it does in lower case.
_BOUNDARY = regex.compile(
    r"(?<=[.!?…][\"”’')]?)(?<!\b(?:\p{L}|mrs?|ms|dr|st|vs|sen|rep|gov|gen|prof|jr|inc|\d)\.)\s+"
    r"|(?<=\d{2}\.)\s+|\n",
    regex.IGNORECASE,
)
MAX_SENTENCE_WORDS = 60


@dataclass(frozen=True)
class Sentence:
    written: str
    plain: str

    @property
    def words(self) -> int:
        return len(self.plain.split())


def has_link(text: str) -> bool:
    return _LINK.search(text) is not None


def plain(text: str) -> str:
    """Lower case, with no links, markup, emoji or quote marks, so that none can move a verdict."""
    text = _INVISIBLE.sub("", html.unescape(text)).replace("’", "'").replace("‘", "'")
    text = _DECORATION.sub(" ", _LINK.sub(" ", _HTML_TAG.sub(" ", text)))
    text = _LEADING_HANDLES.sub("", unicodedata.normalize("NFKC", text).strip())
    text = _TAG.sub(lambda tag: _WORD_JOINT.sub(" ", tag[1]), text)
    text = _REPEATED_MARK.sub(r"\1", text)
    return regex.sub(r" (?=[.,!?:;])", "", " ".join(text.lower().split()))


def split(post: str) -> list[Sentence]:
    """Each different sentence once. A run with no punctuation is cut into overlapping parts."""
    sentences: dict[str, Sentence] = {}
    for run in _BOUNDARY.split(_unwrapped(post)):
        words = run.split()
        overlap = MAX_SENTENCE_WORDS // 4
        for start in range(0, max(1, len(words) - overlap), MAX_SENTENCE_WORDS - overlap):
            written = " ".join(words[start : start + MAX_SENTENCE_WORDS])
            text = plain(written)
            if _WORD.search(text):
                sentences.setdefault(text, Sentence(written, text))
    return list(sentences.values())


def joined(sentences: list[Sentence]) -> str:
    return " ".join(
        sentence.plain if sentence.plain[-1] in ".!?:,;" else f"{sentence.plain}."
        for sentence in sentences
    )


def _unwrapped(post: str) -> str:
    """Rejoin lines that an e-mail or a screenshot broke in the middle of a sentence."""
    return regex.sub(r"(?<=[^\n]{30}[\p{L}\d,]) ?\r?\n(?=\p{Ll}(?![.)] ))", " ", post)
