"""The default planner: a tuned MiniLM and three linear heads, on a message and the state."""

from pathlib import Path
from typing import get_args

import numpy as np

from assistant.conversation.message import (
    Situation,
    Split,
    abridged,
    best_split,
    segment_features,
    segments,
    state_features,
    tag_features,
)
from assistant.conversation.plan import INTENT_OF, Plan
from assistant.conversation.references import list_items
from models.cache import WEIGHTS
from models.embedder import Embedder
from models.head import Head
from models.lazy import lazy
from models.tuned_embedder import TunedEmbedder
from tools.misinfocorrect.record import Style
from tools.verdict import sentences
from tools.verdict.finder import ClaimFinder

ADAPTER = WEIGHTS / "planner.safetensors"
ACTION_HEAD = WEIGHTS / "planner-action.safetensors"
PASTED_HEAD = WEIGHTS / "planner-pasted.safetensors"
TAG_HEAD = WEIGHTS / "planner-tags.safetensors"
SURE = 0.3  # Below this chance for the likeliest intent, Postcheck asks.
URGENT = 0.25  # Missing an emergency costs more than raising one in vain.
KEEP_POST_WHOLE = 0.7  # Log-odds. Losing part of a post is worse than keeping the user's words.
EXCLUSIVE = (
    get_args(Style),
    ("warmer", "firmer"),
    ("casual", "formal"),
    ("shorter", "longer"),
    ("no_link", "add_link", "another_source"),
)
NEED_A_TAG = ("refine", "restyle", "preference")


class Planner:
    def __init__(self, cache: Path, plain: Embedder) -> None:
        self._embedder = TunedEmbedder(cache, ADAPTER)
        self._finder = ClaimFinder(plain)
        self._plain = plain  # Tuning blurs the words that tell one tag from another.

    @lazy
    def _heads(self) -> dict[Path, Head]:
        return {file: Head(file) for file in (ACTION_HEAD, PASTED_HEAD, TAG_HEAD)}

    def plan(self, message: str, situation: Situation) -> Plan:
        if not segments(message):  # Nothing, or only emoji and punctuation.
            nods = message and situation.has_case and not situation.picture_attached
            return Plan("thanks" if nods and "?" not in message else "this")
        meaning = self._embedder.embed([abridged(message)])
        features = np.hstack([meaning, [state_features(message, situation)]], dtype=np.float32)
        chances = self._heads[ACTION_HEAD].probabilities(features)[0]
        action = _choose(chances)
        split = self._split(message, action, situation)
        guesses = tuple(sorted(chances, key=chances.__getitem__, reverse=True)[:3])
        return Plan(action, split.instruction, split.material, self._tags(split, action), guesses)

    def _split(self, message: str, action: str, situation: Situation) -> Split:
        odds = self._heads[PASTED_HEAD].outputs(segment_features(self._embedder, [message]))[:, 0]
        if action not in ("post", "follow_on"):
            return best_split(message, odds.tolist())
        heading, _, rest = message.partition("\n")
        if list_items(rest) and not list_items(message) and not self._reads_as(heading, "claim"):
            split = Split(message, len(heading), len(message))
        else:
            split = best_split(message, (odds + KEEP_POST_WHOLE).tolist())
        # Cutting "This is a hoax:" off a post would reverse its stance.
        if split.material and not self._reads_as(split.instruction, "rebuttal"):
            return split
        only_a_picture = situation.picture_attached and not split.material
        return split if only_a_picture else Split(message, 0, len(message))

    def _reads_as(self, words: str, kind: str) -> bool:
        """Whether the claim finder takes these words for a post's own claim, or its rebuttal."""
        written = sentences.split(words)
        kinds = self._finder.outline(written).kinds if written else []
        return any(chances[kind] > 0.5 for chances in kinds)

    def _tags(self, split: Split, action: str) -> frozenset[str]:
        head = self._heads[TAG_HEAD]
        outputs = head.outputs(tag_features([self._embedder, self._plain], [split]))[0]
        # A label is a tag, followed by the actions that can carry it.
        labels = (label.split() for label in head.labels)
        odds = {
            tag: v
            for (tag, *carriers), v in zip(labels, outputs, strict=True)
            if action in carriers
        }
        ranked = sorted(odds, key=odds.__getitem__, reverse=True)
        tags = [tag for tag in ranked if odds[tag] > 0] or ranked[: action in NEED_A_TAG]
        beaten = [tag for rivals in EXCLUSIVE for tag in [t for t in tags if t in rivals][1:]]
        return frozenset(tags).difference(beaten)


def _choose(chances: dict[str, float]) -> str:
    """The likeliest action of the likeliest intent."""
    if chances["emergency"] >= URGENT:
        return "emergency"
    families: dict[str, dict[str, float]] = {}
    for action, chance in chances.items():
        # The actions under "other" have nothing in common, so they do not pool their chances.
        family = action if INTENT_OF[action] == "other" else INTENT_OF[action]
        families.setdefault(family, {})[action] = chance
    best = max(families.values(), key=lambda family: sum(family.values()))
    return max(best, key=best.__getitem__) if sum(best.values()) >= SURE else "unsure"
