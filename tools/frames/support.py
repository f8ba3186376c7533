"""How far a post bears out an intent, by natural language inference."""

from dataclasses import dataclass
from pathlib import Path

from models.head import softmax
from models.lazy import lazy
from models.text_network import TextNetwork
from tools.verdict.judge import load_backbone
from tools.verdict.sentences import plain


@dataclass(frozen=True)
class Support:
    entailed: float
    contradicted: float

    @property
    def odds(self) -> float:
        return self.entailed / self.contradicted


class Entailment:
    """The judge's backbone without its adapter, which calls any generalisation another claim."""

    def __init__(self, cache: Path) -> None:
        self._cache = cache

    @lazy
    def _network(self) -> TextNetwork:
        return load_backbone(self._cache)

    def support(self, post: str, intent: str) -> Support:
        [(entailed, _, contradicted)] = softmax(self._network.run([(post, plain(intent))])).tolist()
        return Support(entailed, contradicted)
