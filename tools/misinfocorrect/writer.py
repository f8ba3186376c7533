"""Samples candidates from the policy, and offers the faithful ones, best reward first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from models.seq2seq import Generated, Seq2Seq
from tools.misinfocorrect.gate import Gate, wording_fault
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.policy import Credit, Manner, Voice
from tools.misinfocorrect.polish import polished
from tools.misinfocorrect.record import Size, Tone
from tools.misinfocorrect.rewards import Rewards, total

SAMPLES_PER_MANNER = 2
TEMPERATURE = 0.5
ROUNDS = 2
LOWEST_SCORE = 0.5  # A candidate that refutes less surely than this is dropped.
# The rewards cannot tell a garbled sentence from a sound one, but the policy's own doubt can.
CONFIDENCE_WEIGHT = 2.0


@dataclass(frozen=True)
class Order:
    grounds: Grounds
    state: str
    voice: Voice
    tone: Tone
    size: Size

    def manners(self, again: bool = False) -> list[Manner]:
        """A second try is partly shorter, as a short reply has less room to go wrong."""
        grounds = self.grounds
        credits: tuple[Credit, Credit] = ("rated", "rated")
        if grounds.reason:
            may_quote = grounds.checker and grounds.reason_is_checkers
            credits = ("said" if may_quote else "none", "none")
        second: Size = "short" if again and self.size == "medium" else self.size
        return [
            Manner(self.voice, self.tone, size, credit)
            for size, credit in zip((self.size, second), credits, strict=True)
        ]


class Writer:
    def __init__(self, policy: Seq2Seq, rewards: Rewards, gate: Gate) -> None:
        self._policy = policy
        self._rewards = rewards
        self._gate = gate

    def sample(self, orders: Sequence[Order], again: bool = False) -> list[list[Generated]]:
        """Candidates for each order, made in one batch."""
        jobs = [(order.state, manner.prefix) for order in orders for manner in order.manners(again)]
        states, prefixes = [job[0] for job in jobs], [job[1] for job in jobs]
        made = self._policy.sample(states, prefixes, SAMPLES_PER_MANNER, TEMPERATURE)
        return [first + second for first, second in zip(made[::2], made[1::2], strict=True)]

    def best(
        self, order: Order, candidates: list[Generated], wanted: Callable[[str], bool]
    ) -> str | None:
        """The best faithful candidate that is `wanted`, filled in; sampling again if need be."""
        for attempt in range(ROUNDS):
            if attempt:
                candidates = self.sample([order], again=True)[0]
            for text in self._ranked(order, candidates, wanted):
                if self._gate.fault(text, order.grounds) is None:
                    return order.grounds.fill(text)
        return None

    def _ranked(
        self, order: Order, candidates: list[Generated], wanted: Callable[[str], bool]
    ) -> list[str]:
        grounds = order.grounds
        confidence: dict[str, float] = {}
        for candidate in candidates:
            ways = polished(candidate.text, grounds, order.voice, order.tone, order.size)
            text = next((way for way in ways if wanted(grounds.fill(way))), None)
            if text and candidate.finished and not wording_fault(text, grounds):
                confidence[text] = candidate.log_probability
        scores = self._rewards.score(grounds.post, [grounds.fill(text) for text in confidence])
        worth = {
            text: total(each) + CONFIDENCE_WEIGHT * confidence[text]
            for text, each in zip(confidence, scores, strict=True)
            if each["refutation"] >= LOWEST_SCORE
        }
        return sorted(worth, key=lambda text: -worth[text])
