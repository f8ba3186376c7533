"""The default planner: a tuned MiniLM reads each word, and linear heads decide."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np

from assistant.conversation.message import (
    GAP_BUCKETS,
    Situation,
    Split,
    abridged,
    best_split,
    gap_features,
    read_words,
    state_features,
)
from assistant.conversation.plan import INTENT_OF, NEW_POSTS, TAKE_PASTED_TEXT, Plan
from assistant.conversation.references import list_items
from models.cache import WEIGHTS
from models.embedder import Embedder
from models.head import Head, softmax
from models.lazy import lazy
from models.ngrams import with_ngrams
from models.text_network import Floats
from models.word_encoder import WordEncoder
from tools.misinfocorrect.record import Style

ADAPTER = WEIGHTS / "planner.safetensors"
WORD_HEAD = WEIGHTS / "planner-words.safetensors"
MESSAGE_HEAD = WEIGHTS / "planner-message.safetensors"
GAP_HEAD = WEIGHTS / "planner-gaps.safetensors"
TAG_HEAD = WEIGHTS / "planner-tags.safetensors"
SURE = 0.25  # Below this chance for the likeliest intent, Postcheck asks.
URGENT = 0.2  # Missing an emergency costs more than raising one in vain.
WORD_SHARE = 0.3  # Each word's vote on being pasted, against those of the two gaps around a run.
KEEP_POST_WHOLE = 0.1  # Losing part of a post is worse than keeping the user's words.
ANY_PASTE = 6  # Offsets how unlikely any one gap is.
EXCLUSIVE = (
    get_args(Style),
    ("warmer", "firmer"),
    ("casual", "formal"),
    ("shorter", "longer"),
    ("no_link", "add_link", "another_source"),
    ("no_checker", "another_source"),
    ("removed", "stays"),
    ("add", "open", "sign", "cut", "emoji"),
)
NEED_A_TAG = ("refine", "restyle", "preference")


@dataclass(frozen=True)
class Reading:
    """What the models make of one message. `plan` turns it into a decision."""

    message: str
    chances: dict[str, float]
    pasted: Floats  # Log-odds, for each word.
    tags: Floats  # The tuned model's log-odds, in the tag head's order.


class Planner:
    def __init__(self, cache: Path, embedder: Embedder) -> None:
        self._encoder = WordEncoder(cache, ADAPTER)
        self._embedder = embedder

    @lazy
    def _heads(self) -> dict[Path, Head]:
        return {file: Head(file) for file in (WORD_HEAD, MESSAGE_HEAD, GAP_HEAD, TAG_HEAD)}

    def plan(self, message: str, situation: Situation, among: Collection[str] = INTENT_OF) -> Plan:
        """The likeliest plan whose action is one of `among`."""
        if not any(map(str.isalnum, message)):  # Nothing, or only emoji and punctuation.
            nods = message and situation.has_case and not situation.picture_attached
            return Plan("thanks" if nods and "?" not in message else "this")
        reading = self.read(message, situation)
        action = _choose({name: p for name, p in reading.chances.items() if name in among})
        split = self._split(reading, action, situation)
        tags = self._tags(reading, split, action)
        return Plan(action, split.instruction, split.material, tags, reading.chances)

    def read(self, message: str, situation: Situation) -> Reading:
        (words,) = self._encoder.encode([[word.text for word in read_words(message)]])
        pasted, importance = self._heads[WORD_HEAD].outputs(words).T
        # The middle layer's half and the last layer's half each get unit length.
        halves = (softmax(importance) @ words).reshape(2, -1)
        halves /= np.linalg.norm(halves, axis=1, keepdims=True).clip(1e-9)
        state = np.array([state_features(message, situation)], np.float32)
        tuned = self._heads[MESSAGE_HEAD].outputs(np.hstack([halves.reshape(1, -1), state]))[0]
        actions, tags = np.split(tuned, [-len(self._heads[TAG_HEAD].labels)])
        names = self._heads[MESSAGE_HEAD].labels
        chances = dict(zip(names, softmax(actions).tolist(), strict=False))
        return Reading(message, chances, pasted, tags)

    def _split(self, reading: Reading, action: str, situation: Situation) -> Split:
        message = reading.message
        if action not in TAKE_PASTED_TEXT:
            return Split(message, 0, 0)
        clues = gap_features(message, action)
        features = np.zeros((len(clues), GAP_BUCKETS), np.float32)
        np.put_along_axis(features, np.array(clues), 1, axis=1)
        gaps, pasted = self._heads[GAP_HEAD].outputs(features), WORD_SHARE * reading.pasted
        if action not in NEW_POSTS:
            return best_split(message, pasted, gaps, ANY_PASTE)
        bonus = 0 if situation.picture_attached else np.inf
        split = best_split(message, pasted + KEEP_POST_WHOLE, gaps, bonus)
        heading, _, rest = message.partition("\n")
        if list_items(message):
            return Split(message, 0, len(message))
        if list_items(rest) and split.start:
            return Split(message, len(heading), len(message))
        return split

    def _tags(self, reading: Reading, split: Split, action: str) -> frozenset[str]:
        head = self._heads[TAG_HEAD]
        votes = reading.tags + head.outputs(tag_features(self._embedder, [split]))[0]
        # A label is a tag, followed by the actions that can carry it.
        labels = (label.split() for label in head.labels)
        odds = {
            tag: vote
            for (tag, *carriers), vote in zip(labels, votes, strict=True)
            if action in carriers
        }
        ranked = sorted(odds, key=odds.__getitem__, reverse=True)
        needs_one = action in NEED_A_TAG or (action == "edit" and bool(split.material))
        tags = [tag for tag in ranked if odds[tag] > 0] or ranked[:needs_one]
        beaten = [tag for rivals in EXCLUSIVE for tag in [t for t in tags if t in rivals][1:]]
        return frozenset(tags).difference(beaten)


def tag_features(embedder: Embedder, splits: Sequence[Split]) -> Floats:
    """For a second vote on tags, since tuning blurs the words that it has not met."""
    meanings = embedder.embed([abridged(each.message) for each in splits])
    # A post's own words, such as "my mum", are not the user's wishes.
    return with_ngrams(meanings, [abridged(each.instruction or each.message) for each in splits])


def _choose(chances: dict[str, float]) -> str:
    """The likeliest action of the likeliest intent."""
    total = sum(chances.values())
    if chances.get("emergency", 0) >= URGENT:
        return "emergency"
    families: dict[str, dict[str, float]] = {}
    for action, chance in chances.items():
        # The actions under "other" have nothing in common, so they do not pool their chances.
        family = action if INTENT_OF[action] == "other" else INTENT_OF[action]
        families.setdefault(family, {})[action] = chance
    best = max(families.values(), key=lambda family: sum(family.values()))
    return max(best, key=best.__getitem__) if sum(best.values()) >= SURE * total else "unsure"
