"""Samples candidates from the policy, and offers the faithful ones, best reward first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from models.seq2seq import Generated, Seq2Seq
from tools.misinfocorrect.gate import Gate, wording_fault
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.policy import ADAPTER, Credit, Manner, Voice
from tools.misinfocorrect.record import Size, Tone
from tools.misinfocorrect.rewards import Rewards, Scores, total

SAMPLES_PER_MANNER = 2
TEMPERATURE = 0.6
ROUNDS = 2
LOWEST_SCORE = 0.5  # For politeness and refutation: a candidate below it is dropped.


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
        if not ADAPTER.exists():  # TEMPORARY
            return [[] for _ in orders]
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
            for text in self._ranked(order.grounds, candidates, wanted):
                if self._gate.fault(text, order.grounds) is None:
                    return order.grounds.fill(text)
        return None

    def _ranked(
        self, grounds: Grounds, candidates: list[Generated], wanted: Callable[[str], bool]
    ) -> Iterator[str]:
        usable = {
            each.text: each.log_probability
            for each in candidates
            if each.finished
            and wanted(grounds.fill(each.text))
            and not wording_fault(each.text, grounds)
        }
        scores: list[Scores] = self._rewards.score(grounds.post, list(map(grounds.fill, usable)))
        scored = dict(zip(usable, scores, strict=True))
        for text in sorted(usable, key=lambda text: -total(scored[text])):
            if min(scored[text]["politeness"], scored[text]["refutation"]) >= LOWEST_SCORE:
                yield text
