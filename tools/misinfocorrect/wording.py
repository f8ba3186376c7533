"""What the policy wrote, taken apart, so that each part can be checked and kept or replaced."""

from dataclasses import dataclass

import regex

from tools.misinfocorrect import words
from tools.misinfocorrect.grounds import CHECKER, Grounds

STORY = "[story]"
_NAME = regex.compile(r"\{([^{}]+)\}")


@dataclass(frozen=True)
class Wording:
    """`Wording()` leaves every choice to the record and the phrasebook."""

    lead_in: str | None = None
    name: str = ""
    verdict: str = ""
    others: tuple[str, ...] = ()  # The sentences that neither name the claim nor credit a checker.
    fact_first: bool = False

    @classmethod
    def parse(cls, text: str) -> "Wording":
        said = words.sentences(_NAME.sub(STORY, text))
        others = tuple(each for each in said if STORY not in each and CHECKER not in each)
        fact_first = bool(others) and others[0] == said[0]
        if not (name := _NAME.search(text)):
            return cls(others=others, fact_first=fact_first)
        before, _, after = next(each for each in said if STORY in each).partition(STORY)
        verdict = "" if CHECKER in before else regex.split(r"[,.!]", after)[0].strip()
        return cls(before.strip(), name[1], verdict, others, fact_first)


def as_written(text: str, grounds: Grounds) -> str:
    """A whole reply of the policy's, unchecked, as training and the benchmark score it."""
    text = regex.sub(r"(?<=^|[.!?] )\{(\w)", lambda first: first[1].upper(), text)
    return grounds.fill(regex.sub("[{}]", "", text))
