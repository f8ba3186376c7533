"""The default planner: three small heads that read a message with the conversation's state."""

from collections import Counter

from assistant.conversation.message import (
    Situation,
    best_split,
    segment_features,
    segments,
    turn_features,
)
from assistant.conversation.plan import INTENT_OF, Plan
from assistant.conversation.references import list_items
from models.cache import WEIGHTS
from models.embedder import Embedder
from models.head import Head
from models.lazy import lazy

PASTED_HEAD = WEIGHTS / "planner-pasted.safetensors"
ACTION_HEAD = WEIGHTS / "planner-action.safetensors"
TAG_HEAD = WEIGHTS / "planner-tags.safetensors"
TAG_BAR = 0.0  # Log-odds.
SURE = 0.35  # Below this share for the likeliest intent, Postcheck asks.
URGENT = 0.3  # Missing an emergency costs more than raising one in vain.
# Log-odds added for a post: cutting "This is a hoax:" off it would reverse its stance.
KEEP_POST_WHOLE = 1.5


class Planner:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    @lazy
    def _heads(self) -> tuple[Head, Head, Head]:
        return Head(PASTED_HEAD), Head(ACTION_HEAD), Head(TAG_HEAD)

    def plan(self, message: str, situation: Situation) -> Plan:
        if not segments(message):
            nods = message.strip() and situation.has_case and not situation.picture_attached
            return Plan("thanks" if nods and "?" not in message else "this")
        pasted_head, action_head, tag_head = self._heads
        odds = pasted_head.outputs(segment_features(self._embedder, [message]))[:, 0]
        split = best_split(message, odds.tolist())
        features = turn_features(self._embedder, [split], [situation])
        chances = action_head.probabilities(features)[0]
        tag_odds = zip(tag_head.labels, tag_head.outputs(features)[0], strict=True)
        tags = frozenset(tag for tag, value in tag_odds if value > TAG_BAR)
        action = _choose(chances)
        if action in ("post", "follow_on"):
            if not list_items(split.material):
                split = best_split(message, (odds + KEEP_POST_WHOLE).tolist())
            if not split.material:
                return Plan(action, material=message, tags=tags)
        guesses = tuple(sorted(chances, key=lambda each: -chances[each])[:3])
        return Plan(action, split.instruction, split.material, tags, guesses)


def _choose(chances: dict[str, float]) -> str:
    """The likeliest action of the likeliest intent."""
    if chances["emergency"] >= URGENT:
        return "emergency"
    # The actions under "other" have nothing in common, so they do not pool their chances.
    family = {a: a if INTENT_OF[a] == "other" else INTENT_OF[a] for a in chances}
    pooled: Counter[str] = Counter()
    for action, chance in chances.items():
        pooled[family[action]] += chance  # type: ignore[assignment]
    ((best, chance),) = pooled.most_common(1)
    if chance < SURE:
        return "unsure"
    return max((action for action in chances if family[action] == best), key=chances.__getitem__)
