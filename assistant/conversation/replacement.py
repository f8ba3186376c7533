"""Reads a correction such as "it's 15, not 75" or "change hoax to rumour", and applies it."""

import re

from assistant.conversation.message import LINK

TERM = r"(?:[\"“']([^\"“”]+?)[\"”'](?!\w)|([\w$£€%'’.,-]*[\w%]))"
NEW_THEN_OLD = re.compile(rf"{TERM},? (?:not|instead of|rather than) {TERM}", re.IGNORECASE)
OLD_THEN_NEW = re.compile(
    rf"(?:(?:change|replace|swap)(?: the word)? {TERM} (?:to|with|for)"
    rf"|{TERM} should (?:be|say|read)) {TERM}",
    re.IGNORECASE,
)
MAX_WORDS = 20


def asked_swap(text: str, correction: str) -> tuple[str, str] | None:
    """The old words and the new. None unless the correction is short and the text has the old."""
    if len(correction.split()) > MAX_WORDS:
        return None
    for pattern, order in ((OLD_THEN_NEW, 1), (NEW_THEN_OLD, -1)):
        if match := pattern.search(correction):
            old, new = [term for term in match.groups() if term][::order]
            if old.isdigit() and not new[0].isdigit():  # "21 Nov, not 12"
                new = next((each for each in re.findall(r"\d+", correction) if each != old), new)
            vague = old.lower() in ("it", "that", "this", "text", "the", "a", "to", "in")
            if not vague and swapped(text, old, new) != text:
                return old, new
    return None


def swapped(text: str, old: str, new: str) -> str:
    """Whole words only, and never inside a link."""
    words = rf"({LINK.pattern})|(?<![\w/-]){re.escape(old)}(?![\w/-])"

    def replacement(match: re.Match[str]) -> str:
        before = text[: match.start()].rstrip(" ")
        opens_a_sentence = match[0][0].isupper() and before[-1:] in ("", "\n", ".", "!", "?")
        return match[1] or (new[:1].upper() + new[1:] if opens_a_sentence else new)

    return re.sub(words, replacement, text, flags=re.IGNORECASE)
