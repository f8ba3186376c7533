"""Names who would know about a post that no fact-check settles: a vet, the bank, the council."""

from assistant.answer.phrases import authority
from models.cache import WEIGHTS
from models.embedder import Embedder
from models.text_classifier import TextClassifier
from tools.verdict.sentences import plain

READ_CHARACTERS = 600
LIKELY = 0.25


class Authorities:
    def __init__(self, embedder: Embedder) -> None:
        self._classifier = TextClassifier(embedder, WEIGHTS / "authorities.safetensors")

    def fields(self, post: str) -> list[str]:
        """At most two that the post is likely to belong to, the likelier first."""
        (chances,) = self._classifier.probabilities([plain(post[:READ_CHARACTERS])])
        ranked = sorted(chances, key=chances.__getitem__, reverse=True)
        return [field for field in ranked[:2] if chances[field] >= LIKELY]

    def on(self, post: str) -> str:
        """Words that follow "ask" or "check with"."""
        return ", or ".join(map(authority, self.fields(post))) or authority()
