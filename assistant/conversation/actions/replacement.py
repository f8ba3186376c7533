"""Applies a correction such as "it's 15, not 75" or "change hoax to rumour" to a text."""

import re

TERM = r"(?:[\"“]([^\"“”]+)[\"”]|([\w$£€%'’.,-]*[\w%]))"
NEW_THEN_OLD = re.compile(rf"{TERM},? (?:not|instead of|rather than) {TERM}", re.IGNORECASE)
OLD_THEN_NEW = re.compile(
    rf"(?:(?:change|replace|swap) {TERM} (?:to|with|for)|{TERM} should (?:be|say|read)) {TERM}",
    re.IGNORECASE,
)


def replaced(text: str, correction: str) -> str | None:
    """None unless the correction is short and names words that the text has."""
    if len(correction.split()) > 16:
        return None
    for pattern, order in ((OLD_THEN_NEW, 1), (NEW_THEN_OLD, -1)):
        if not (match := pattern.search(correction)):
            continue
        old, new = [term for term in match.groups() if term][::order]
        whole_word = re.compile(rf"(?<![\w/-]){re.escape(old)}(?![\w/-])", re.IGNORECASE)
        if old.lower() not in ("it", "that", "text") and whole_word.search(text):
            return whole_word.sub(new.replace("\\", r"\\"), text)
    return None
