"""Draws openings from the policy, completes each from the record, and takes the best by reward.

Each order is decoded by itself, so a reply never depends on what else is in a batch.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice

from models.seq2seq import Seq2Seq
from tools.misinfocorrect import gate
from tools.misinfocorrect.composition import Composition
from tools.misinfocorrect.faithfulness import Faithfulness
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.naming import Namer
from tools.misinfocorrect.phrasing import Phrasing
from tools.misinfocorrect.policy import Manner, from_marks, state
from tools.misinfocorrect.rewards import REWARD_WEIGHTS, Rewards, total
from tools.misinfocorrect.wording import Wording

CANDIDATES = 3
OPENING_TOKENS = 56  # With the prefix. A longer name would not be used.
UNMENDED = 0.02  # All are faithful once mended, so passing the gate only breaks a near tie.
Wanted = Callable[[str], bool]


@dataclass(frozen=True)
class Order:
    grounds: Grounds
    manner: Manner
    version: int = 0  # How many the user has already turned down.


class Writer:
    def __init__(
        self, policy: Seq2Seq, namer: Namer, rewards: Rewards, faithfulness: Faithfulness
    ) -> None:
        self._policy = policy
        self._namer = namer
        self._rewards = rewards
        self._faithfulness = faithfulness

    def best(self, order: Order, wanted: Wanted) -> str | None:
        """The best candidate that is `wanted`; None if the policy gave none."""
        grounds, manner = order.grounds, order.manner
        name = self._namer.of(grounds)
        if not name and not grounds.is_whole_post:
            return None
        # What follows the first sentence is copied from the record, so it is not generated.
        drawn = self._policy.alternatives(
            state(grounds), manner.prefix, CANDIDATES, last_word=".", max_tokens=OPENING_TOKENS
        )
        corrects = cache(lambda excerpt: self._faithfulness.disputes(excerpt, grounds))
        faithful: dict[str, bool] = {}
        # Other versions go down the ranking, and then start again with other phrases.
        rounds, place = divmod(order.version, CANDIDATES)
        for turn, candidate in enumerate(islice(cycle(drawn), CANDIDATES), rounds):
            wording = Wording.parse(from_marks(candidate.text))
            phrasing = Phrasing(wording, manner, grounds.post, turn)
            ways = Composition(grounds, phrasing, name, corrects).ways()
            if text := next(filter(wanted, ways), None):
                faithful.setdefault(text, gate.fault(wording, grounds) is None)
        texts = list(faithful)
        # With no reason to give, the evidence score is only noise.
        weights = REWARD_WEIGHTS | {"faithfulness": UNMENDED, "evidence": bool(grounds.reason)}
        worth = {
            text: total(scores | {"faithfulness": faithful[text]}, weights)
            for text, scores in zip(texts, self._rewards.score(grounds.post, texts), strict=True)
        }
        ranked = sorted(texts, key=lambda text: -worth[text])
        return ranked[place % len(ranked)] if ranked else None
