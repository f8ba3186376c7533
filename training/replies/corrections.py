"""The policy's model-written examples: a post, its mood, and three replies in different manners."""

from dataclasses import dataclass
from typing import Any

import regex

from retrieval.library import Library
from tools.misinfocorrect.grounds import Grounds, checked_claim, stated_reason
from tools.misinfocorrect.mood import Mood
from tools.misinfocorrect.policy import Manner
from training.examples import is_held_out, read_jsonl
from training.replies.examples import FOLDER, HELD_OUT_ONE_IN, example_grounds

CORRECTIONS = FOLDER / "corrections.jsonl"
HELD_OUT_SHARE = 2 * HELD_OUT_ONE_IN  # A multiple, so that no reward head has seen them either.
# The publishers' words stay in the library: "[reason 0:12]" is the reason's first twelve words.
_EXCERPT = regex.compile(r"\[(claim|reason) (\d+):(\d+)\]")


@dataclass(frozen=True)
class Correction:
    grounds: Grounds
    mood: Mood
    replies: list[tuple[Manner, str]]

    @property
    def held_out(self) -> bool:
        return is_held_out(self.grounds.url, HELD_OUT_SHARE)


def corrections(library: Library) -> list[Correction]:
    """Those whose fact-check is at hand."""
    library.fill()
    records: dict[str, dict[str, Any]] = {
        check.url: {"claim": checked_claim(check), "reason": stated_reason(check)}
        for check in library.checks()
    }
    found = []
    for row in read_jsonl(CORRECTIONS):
        record = row if "claim" in row else records.get(row["url"])
        if not record or (row["explained"] and not record["reason"]):
            continue
        reason = record["reason"] if row["explained"] else None
        grounds = example_grounds(row["post"], record["claim"], row["finding"], reason, row["url"])
        replies = [
            (Manner(*manner.split(), row["mood"], row["finding"]), _whole(text, grounds))  # type: ignore[call-arg]
            for manner, text in row["replies"]
        ]
        found.append(Correction(grounds, row["mood"], replies))
    return found


def _whole(text: str, grounds: Grounds) -> str:
    def excerpt(match: regex.Match[str]) -> str:
        return " ".join(getattr(grounds, match[1]).split()[int(match[2]) : int(match[3])])

    return _EXCERPT.sub(excerpt, text)
