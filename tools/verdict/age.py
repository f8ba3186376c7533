"""Says how old a check is when its claim can change: a death hoax comes true in the end."""

import datetime

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.text_classifier import TextClassifier
from tools.verdict.record import Claim
from tools.verdict.sentences import plain

OLD_AFTER_MONTHS = 6
CAN_CHANGE = 0.35  # Under a half, because a needless note costs less than a missing one.


class AgeNotes:
    def __init__(self, embedder: Embedder) -> None:
        self._classifier = TextClassifier(embedder, WEIGHTS / "claim-change.safetensors")

    def added_to(self, claim: Claim) -> Claim:
        dates = [source.date for source in claim.matches if source.date]
        months = int((datetime.date.today() - max(dates)).days / 30.4) if dates else 0
        if claim.note or months < OLD_AFTER_MONTHS or not self._can_change(claim.matches[0].claim):
            return claim
        age = f"{months} months" if months < 24 else f"{months // 12} years"
        note = f"The newest check is {age} old, and this can change. Look for recent news of it."
        return claim.model_copy(update={"note": note})

    def _can_change(self, checked: str) -> bool:
        (scores,) = self._classifier.probabilities([plain(checked)])
        return scores["changes"] >= CAN_CHANGE
