"""A candidate taken apart: its name for the post's story, its facts, and its other sentences.

The policy is free in the first two, which are checked against the record. The rest states no fact
that could be checked, so it must be made of phrases that the example replies use for such a post.
"""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import regex

from tools.misinfocorrect import words
from tools.misinfocorrect.grounds import CHECKER, RATING, Finding, Grounds
from tools.misinfocorrect.mood import Mood

PHRASEBOOK = Path(__file__).with_name("phrasebook.json")  # Written by training.replies.rewards.
STORY = "[story]"
_NAME = regex.compile(r"\{([^{}]+)\}")


@dataclass(frozen=True)
class Wording:
    name: str  # Empty unless the story is named exactly once.
    sentences: tuple[str, ...]  # With `STORY` in the name's place.

    @classmethod
    def parse(cls, text: str) -> "Wording":
        names = _NAME.findall(text)
        sentences = words.sentences(_NAME.sub(STORY, text))
        return cls(names[0] if len(names) == 1 else "", tuple(sentences))

    def facts(self, grounds: Grounds) -> list[str]:
        """The sentences that draw on the reason."""
        known = words.vocabulary([grounds.reason or ""])
        return [each for each in self.sentences if _draws_on(each, known)]

    def pleasantries(self, grounds: Grounds) -> list[str]:
        facts = self.facts(grounds)
        return [each for each in self.sentences if each not in facts and not has_placeholder(each)]

    def is_official(self) -> bool:
        """Whether it has a phrase that only moderators use, such as "We checked"."""
        said = {phrase for sentence in self.sentences for phrase in phrases(sentence)}
        return not said.isdisjoint(phrasebook()["official"])

    def without(self, unwanted: list[str]) -> "Wording":
        return replace(self, sentences=tuple(s for s in self.sentences if s not in unwanted))

    def shortenings(self, grounds: Grounds) -> list["Wording"]:
        """Itself, then with less and less that the correction can do without."""
        brisk = self.without(self.pleasantries(grounds))
        if not (facts := self.facts(grounds)):
            return [self, brisk]
        credit = [each for each in self.sentences if CHECKER in each and STORY not in each]
        return [self, brisk, brisk.without(credit), brisk.without([*credit, *facts[1:]])]

    def filled(self, grounds: Grounds) -> str:
        texts = [grounds.fill(each).replace(STORY, self.name) for each in self.sentences]
        return " ".join(
            text[0].upper() + text[1:] if sentence.startswith((STORY, CHECKER)) else text
            for sentence, text in zip(self.sentences, texts, strict=True)
        )


def has_placeholder(sentence: str) -> bool:
    return any(placeholder in sentence for placeholder in (STORY, CHECKER, RATING))


def phrases(sentence: str) -> list[str]:
    """Split at punctuation, and at the story, which ends one phrase and begins the next."""
    pieces = regex.split(r"[,.:;!?]", sentence.replace("’", "'").replace(STORY, f"{STORY},{STORY}"))
    return [piece for each in pieces if (piece := each.strip()) not in ("", STORY)]


def is_familiar(sentence: str, finding: Finding, mood: Mood) -> bool:
    """Whether the example replies use each of its phrases with this finding and mood."""
    suits = phrasebook()["phrases"]
    return all({finding, mood} <= set(suits.get(each, "").split()) for each in phrases(sentence))


@cache
def phrasebook() -> dict[str, Any]:
    book: dict[str, Any] = json.loads(PHRASEBOOK.read_text("utf-8"))
    return book


def _draws_on(sentence: str, reason: set[str]) -> bool:
    said = set(words.stems(sentence)) - words.FUNCTION_WORDS - words.NEGATIONS
    return not has_placeholder(sentence) and 2 * len(said & reason) > len(said)
