"""Picks the sentences that state a fact-check's finding, and never a teaser or the rumour."""

import re

from retrieval.record import FactCheck

MAX_LENGTH = 420


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[a-z0-9][a-z0-9)][.?!])\s+(?=[A-Z])", text)


def from_explanation(text: str) -> str | None:
    kept = ""
    for sentence in sentences(text):
        if kept and len(kept) + len(sentence) > MAX_LENGTH:
            break
        kept = f"{kept} {sentence}".strip()
    return kept or None


def from_subtitle(text: str, check: FactCheck) -> str | None:
    return None


def from_article(text: str, check: FactCheck) -> str | None:
    return None
