"""The judge: does a passage assert a fact-checked claim, deny it, or speak of something else?"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from models.cache import WEIGHTS, load_converted
from models.head import softmax
from models.lazy import lazy
from models.text_network import PAIR_TOKENS, TextNetwork
from retrieval.record import FactCheck
from tools.verdict.sentences import plain

BACKBONE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
ADAPTER = WEIGHTS / "judge.safetensors"
LABELS = ("asserts", "different", "denies")  # The backbone's entailment, neutral, contradiction.
TEMPERATURE = 1.36  # From `python -m training.judge.calibrate`.


@dataclass(frozen=True)
class Judgement:
    asserts: float
    different: float
    denies: float

    @property
    def confidence(self) -> float:
        """That the passage takes a side on this very claim."""
        return max(self.asserts, self.denies)


def statement(check: FactCheck) -> str:
    """The claim as the judge reads it, led by its speaker, whom "I" and "we" refer to."""
    return plain(f"{check.claimant}: {check.claim}" if check.claimant else check.claim)


class Judge:
    def __init__(self, cache: Path) -> None:
        self._cache = cache

    @lazy
    def _network(self) -> TextNetwork:
        return load_converted(
            self._cache,
            "models.export_text",
            BACKBONE,
            "classifier",
            "int8",
            ADAPTER,
            # One pair at a time: int8 scales are set per batch, and posts must not sway each other.
            load=lambda folder: TextNetwork(folder, PAIR_TOKENS, batch_tokens=1),
        )

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Each pair is a passage and a `statement`."""
        probabilities = softmax(self._network.run(pairs) / TEMPERATURE)
        return [Judgement(*row) for row in probabilities.tolist()]
