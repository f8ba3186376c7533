"""The default planner: a tuned MPNet reads each word, and linear heads decide.

Tuning blurs the words that it has seldom met, so the action and the tags each get a second vote
from the untuned embedding and the message's own words and word pairs.
"""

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
from assistant.conversation.plan import (
    CHANGE_A_DRAFT,
    INTENT_OF,
    NEW_POSTS,
    OWN_WORDS,
    TAKE_PASTED_TEXT,
    Plan,
)
from assistant.conversation.references import list_items
from models.cache import WEIGHTS
from models.embedder import Embedder
from models.head import Head, softmax
from models.lazy import lazy
from models.ngrams import with_ngrams
from models.text_network import Floats
from models.word_encoder import Precision, WordEncoder
from tools.misinfocorrect.record import Style

BACKBONE = "sentence-transformers/all-mpnet-base-v2"
ADAPTER = WEIGHTS / "planner.safetensors"
WORD_HEAD = WEIGHTS / "planner-words.safetensors"
MESSAGE_HEAD = WEIGHTS / "planner-message.safetensors"
ACTION_HEAD = WEIGHTS / "planner-actions.safetensors"
GAP_HEAD = WEIGHTS / "planner-gaps.safetensors"
TAG_HEAD = WEIGHTS / "planner-tags.safetensors"
ACTION_BUCKETS = 16384
TUNED_SHARE, WORDING_SHARE = 0.75, 2.0  # Of the two votes on the action.
SURE = 0.26  # Below this chance for the chosen action, Postcheck asks.
SURE_OF_INTENT = 0.5  # Unless its intent has this chance.
DRAFTING = ("reply", "refine")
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
    ("removed", "hidden", "stays"),
    ("warned", "banned"),
    (*OWN_WORDS, "fact", "first", "cut"),
)
BARS = {"add": -1}  # Log-odds. Without this tag, the user's own words are lost.
NEED_A_TAG = ("refine", "restyle", "preference")


@dataclass(frozen=True)
class Reading:
    """What the models make of one message. `plan` turns it into a decision."""

    message: str
    meaning: Floats  # The untuned embedding, as one row.
    chances: dict[str, float]
    pasted: Floats  # Log-odds, for each word.
    tags: Floats  # The tuned model's log-odds, in the tag head's order.


class Planner:
    def __init__(self, cache: Path, embedder: Embedder, precision: Precision = "int8") -> None:
        self._encoder = WordEncoder(cache, BACKBONE, precision, ADAPTER)
        self._embedder = embedder

    @lazy
    def _heads(self) -> dict[Path, Head]:
        files = (WORD_HEAD, MESSAGE_HEAD, ACTION_HEAD, GAP_HEAD, TAG_HEAD)
        return {file: Head(file) for file in files}

    def plan(self, message: str, situation: Situation, among: Collection[str] = INTENT_OF) -> Plan:
        """The likeliest plan whose action is one of `among`."""
        if not any(map(str.isalnum, message)):  # Nothing, or only emoji and punctuation.
            nods = message and situation.has_case and not situation.picture_attached
            return Plan("thanks" if nods and "?" not in message else "this")
        reading = self.read(message, situation)
        action = _choose({name: p for name, p in reading.chances.items() if name in among})
        split = self._split(reading, action, situation)
        tags = self._tags(reading, split, action)
        if action in CHANGE_A_DRAFT and tags.isdisjoint(OWN_WORDS):
            split = Split(message, 0, 0)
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
        meaning, head = self._embedder.embed([abridged(message)]), self._heads[ACTION_HEAD]
        wording = head.outputs(action_features(meaning, [message]))[0]
        chances = softmax(TUNED_SHARE * actions + WORDING_SHARE * wording).tolist()
        return Reading(message, meaning, dict(zip(head.labels, chances, strict=True)), pasted, tags)

    def _split(self, reading: Reading, action: str, situation: Situation) -> Split:
        message = reading.message
        if action not in TAKE_PASTED_TEXT:
            return Split(message, 0, 0)
        clues = gap_features(message, action)
        features = np.zeros((len(clues), GAP_BUCKETS), np.float32)
        np.put_along_axis(features, np.array(clues), 1, axis=1)
        gaps, pasted = self._heads[GAP_HEAD].outputs(features), WORD_SHARE * reading.pasted
        if action not in NEW_POSTS:
            split = best_split(message, pasted, gaps, ANY_PASTE)
            return split.to_closing_quote() if action in ("critique", "comeback") else split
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
        votes = reading.tags + head.outputs(tag_features(reading.meaning, [split]))[0]
        # A label is a tag, followed by the actions that can carry it.
        labels = (label.split() for label in head.labels)
        odds = {
            tag: vote
            for (tag, *carriers), vote in zip(labels, votes, strict=True)
            if action in carriers
        }
        ranked = sorted(odds, key=odds.__getitem__, reverse=True)
        needs_one = action in NEED_A_TAG or (action == "edit" and bool(split.material))
        tags = [tag for tag in ranked if odds[tag] > BARS.get(tag, 0)] or ranked[:needs_one]
        beaten = [tag for rivals in EXCLUSIVE for tag in [t for t in tags if t in rivals][1:]]
        return frozenset(tags).difference(beaten)


def action_features(meanings: Floats, messages: Sequence[str]) -> Floats:
    return with_ngrams(meanings, [abridged(message) for message in messages], ACTION_BUCKETS)


def tag_features(meanings: Floats, splits: Sequence[Split]) -> Floats:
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
    action = max(best, key=best.__getitem__)
    # Whichever of its answers or drafts is meant, the likeliest is more use than a question.
    kin = DRAFTING if INTENT_OF[action] in DRAFTING else ()
    pooled = sum(sum(families.get(each, {}).values()) for each in kin) or sum(best.values())
    is_sure = best[action] >= SURE * total or pooled >= SURE_OF_INTENT * total
    return action if is_sure else "unsure"
