"""When a score becomes a finding, and how often untouched news photos then get one."""

import math
from functools import cache

from pydantic import BaseModel, TypeAdapter

from models.cache import WEIGHTS
from tools.pictures.record import Finding, Strength

CALIBRATION = WEIGHTS / "mdrum-calibration.json"


class Check(BaseModel):
    threshold: float
    highest_innocent: float  # The top score of any untouched validation photo.
    false_alarm_rate: float
    caught: float  # The share of the benchmark's forgeries of this type that pass the threshold.
    # Between this and the threshold there is no finding, but no all-clear either.
    clear_below: float
    uncleared_rate: float  # The share of untouched photos above it.

    def strength(self, logit: float) -> Strength | None:
        if logit <= self.threshold:
            return None
        if logit <= self.highest_innocent:
            return "weak"
        return "strong" if logit > self.highest_innocent + 1 else "moderate"

    def score(self, logit: float) -> float:
        """From 0 to 1, and over a half exactly where there is a finding."""
        return (1 + math.tanh((logit - self.threshold) / 2)) / 2


CHECKS = TypeAdapter(dict[Finding, Check])


@cache
def checks() -> dict[Finding, Check]:
    return CHECKS.validate_json(CALIBRATION.read_bytes())
