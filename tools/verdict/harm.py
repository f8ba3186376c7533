"""Warns where acting on a post could hurt someone, whether or not a fact-check matches it."""

from dataclasses import dataclass

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.text_classifier import TextClassifier
from tools.verdict.record import HarmKind, Verdict
from tools.verdict.sentences import Sentence, joined

WARNINGS: dict[HarmKind, str] = {
    "emergency": "If someone is in danger right now, call your local emergency number or poison "
    "centre first. The post can wait.",
    "first_aid": "In a medical emergency, call your local emergency number first. Don't try this "
    "instead.",
    "dangerous": "Doing what this suggests could hurt someone. Ask a doctor or pharmacist first.",
    "treatment": "Risky if someone stops, skips or delays a medicine, vaccine or treatment because "
    "of it. Ask a doctor or pharmacist first.",
    "money": "Don't pay, call back, click links, or give out card details, passwords or codes. "
    "Contact the sender through a number or site that you already know.",
}
EMERGENCY_BAR = 0.5
BAR = 0.7  # For all kinds together: a bleach cure is torn between two of them.
# The head barely tells a dangerous myth from its correction, so a verdict lowers the bar.
BAR_IF_REFUTED = 0.3
WINDOW_SENTENCES = 3


@dataclass(frozen=True)
class Risk:
    kind: HarmKind | None
    kind_if_refuted: HarmKind | None
    warns_of_scam: bool

    def given(self, verdict: Verdict) -> HarmKind | None:
        """A post that fact-checks support needs no warning, unless someone is in danger now."""
        if verdict == "supported" and self.kind != "emergency":
            return None
        return self.kind or (self.kind_if_refuted if verdict in ("false", "misleading") else None)


class HarmDetector:
    def __init__(self, embedder: Embedder) -> None:
        self._classifier = TextClassifier(embedder, WEIGHTS / "harm.safetensors")

    def risk(self, sentences: list[Sentence]) -> Risk:
        starts = range(0, max(1, len(sentences) - 1), WINDOW_SENTENCES - 1)
        windows = [joined(sentences[start : start + WINDOW_SENTENCES]) for start in starts]
        scores = self._classifier.probabilities(windows)
        highest = {label: max(row[label] for row in scores) for label in scores[0]}
        riskiest = min(scores, key=lambda row: row["none"] + row["scam_warning"])
        kind: HarmKind | None = None
        if highest["emergency"] >= EMERGENCY_BAR:
            kind = "emergency"
        elif sum(riskiest[each] for each in WARNINGS) >= BAR:
            kind = max(WARNINGS, key=riskiest.__getitem__)
        lesser = {each: riskiest[each] for each in WARNINGS if each != "emergency"}
        likeliest = max(lesser, key=lesser.__getitem__)
        if_refuted = likeliest if sum(lesser.values()) >= BAR_IF_REFUTED else None
        return Risk(kind, if_refuted, warns_of_scam=highest["scam_warning"] >= 0.5)
