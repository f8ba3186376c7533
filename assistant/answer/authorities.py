"""Names who would know about a post that no fact-check settles: a vet, the bank, the council."""

from assistant.answer.phrases import authority, records
from models.cache import WEIGHTS
from models.embedder import Embedder
from models.text_classifier import TextClassifier
from tools.verdict.sentences import plain

READ_CHARACTERS = 600
LIKELY, SURE = 0.25, 0.6


class Authorities:
    def __init__(self, embedder: Embedder) -> None:
        self._classifier = TextClassifier(embedder, WEIGHTS / "authorities.safetensors")

    def fields(self, post: str) -> dict[str, float]:
        """At most two that the post is likely to belong to, the likelier first."""
        (chances,) = self._classifier.probabilities([plain(post[:READ_CHARACTERS])])
        ranked = sorted(chances, key=chances.__getitem__, reverse=True)
        return {field: chances[field] for field in ranked[:2] if chances[field] >= LIKELY}

    def on(self, post: str) -> str:
        """Words that follow "ask" or "check with"."""
        return ", or ".join(map(authority, self._hedged(post, "named"))) or authority()

    def records_on(self, post: str) -> str:
        """What would settle it: words that follow "look for"."""
        return ", or ".join(map(records, self._hedged(post, "any"))) or records()

    def _hedged(self, post: str, general: str) -> list[str]:
        """A lone guess can be absurd, such as a vet for rats in a restaurant."""
        fields = self.fields(post)
        return [general, *fields] if 0 < sum(fields.values()) < SURE else list(fields)
