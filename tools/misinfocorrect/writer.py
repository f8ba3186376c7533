"""Draws candidates from the policy, and offers the faithful ones, best reward first.

Each order is decoded by itself, so a reply never depends on what else is in a batch.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from models.seq2seq import Generated, Seq2Seq
from tools.misinfocorrect import plain
from tools.misinfocorrect.closing import chance, with_closing
from tools.misinfocorrect.gate import Gate, wording_fault
from tools.misinfocorrect.grounds import RATING, Grounds
from tools.misinfocorrect.policy import MARKS, Manner, from_marks, state
from tools.misinfocorrect.rewards import Rewards, total
from tools.misinfocorrect.wording import Wording, is_familiar

CANDIDATES = 3
# The rewards cannot tell a garbled sentence from a sound one, but the policy's own doubt can.
CONFIDENCE_WEIGHT = 0.15
# Near ties are broken by a hash of the text, or one way of opening would win for every post.
NEAR_TIE = 0.25
Wanted = Callable[[str], bool]


@dataclass(frozen=True)
class Order:
    grounds: Grounds
    manner: Manner
    passed_over: int = 0  # How many of the best candidates the user has already turned down.


class Writer:
    def __init__(self, policy: Seq2Seq, rewards: Rewards, gate: Gate) -> None:
        self._policy = policy
        self._rewards = rewards
        self._gate = gate

    def best(self, order: Order, wanted: Wanted) -> str | None:
        """The best faithful candidate that is `wanted`, filled in.

        A second try names the claim the other way, and is short if nothing was `wanted`.
        """
        grounds, manner = order.grounds, order.manner
        for _ in range(2):
            # Only a closing follows the rating, and one is quicker picked than written.
            drawn = self._policy.alternatives(
                state(grounds), manner.prefix, CANDIDATES, last_word=MARKS[RATING]
            )
            sound = _sound(drawn, order)
            ranked = self._ranked(sound, order, wanted)
            for wording in ranked:
                if self._gate.fault(wording, grounds, manner.mood) is None:
                    return wording.filled(grounds)
            manner = replace(
                manner,
                naming="claim" if manner.naming == "story" else "story",
                size="short" if sound and not ranked else manner.size,
            )
        return None

    def _ranked(self, sound: dict[Wording, float], order: Order, wanted: Wanted) -> list[Wording]:
        grounds = order.grounds
        confidence = {}
        for wording, sureness in sound.items():
            ways = (way for way in wording.shortenings(grounds) if wanted(way.filled(grounds)))
            if way := next(ways, None):
                confidence[way] = sureness
        texts = [wording.filled(grounds) for wording in confidence]
        worth = {
            wording: total(scores)
            + CONFIDENCE_WEIGHT * confidence[wording]
            + NEAR_TIE * chance(text)
            for wording, text, scores in zip(
                confidence, texts, self._rewards.score(grounds.post, texts), strict=True
            )
        }
        ranked = sorted(worth, key=lambda wording: -worth[wording])
        start = order.passed_over % (len(ranked) or 1)
        return ranked[start:] + ranked[:start]


def _sound(drawn: list[Generated], order: Order) -> dict[Wording, float]:
    """Those with no fault in their words, once their kind words have been made to suit the post."""
    grounds, manner = order.grounds, order.manner
    sound = {}
    for candidate in drawn:
        whole = Wording.parse(plain.ended(from_marks(candidate.text)))
        kind = whole.pleasantries(grounds)
        unsuited = [each for each in kind if not is_familiar(each, manner.finding, manner.mood)]
        wording = with_closing(whole.without(unsuited), grounds, manner)
        in_voice = manner.voice == "moderator" or not wording.is_official()
        if candidate.finished and in_voice and not wording_fault(wording, grounds, manner.mood):
            sound[wording] = candidate.log_probability
    return sound
