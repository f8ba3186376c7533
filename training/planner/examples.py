"""Reads the model-written turns, whose format `actions.md` gives, and varies them."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.conversation.message import LINK, Situation, Split, read_words
from assistant.conversation.plan import INTENT_OF, NEW_POSTS, OWN_WORDS
from retrieval.starter import STARTER
from training.examples import is_held_out, read_jsonl

TURNS = Path(__file__).parent / "turns"
CONVERSATIONS = TURNS.with_name("conversations")
REMARKS = TURNS.with_name("remarks.txt")  # What people say around a request, which changes nothing.
JUDGE_POSTS = TURNS.parent.parent / "judge" / "posts.jsonl"
OPENERS = (
    "ok|ok,|right.|hmm|thanks.|actually|also|wait|good.|and|so|fine.|ugh.|sorry,|oh|lol|cool,|k|"
    "makes sense.|Lovely.|fair enough.|Got it.|huh.|one more thing,|anyway|no,|yeah|great.|ok so"
)
CLOSERS = " please| pls|?|.|!|, thanks| then| lol| btw|??| x| tho|"
BARE_POSTS = 450
JOINED = 350
MANNERS = {"shorter", "longer", "warmer", "firmer", "casual", "formal", "simple", "no_link"}
TAKE_ANY_POST = ("post", "reply", "frames", "lesson")
HELD_OUT = 14  # One line, or one conversation, in this many.


@dataclass(frozen=True)
class Example:
    action: str
    tags: frozenset[str]
    before: str
    pasted: str
    after: str
    is_held_out: bool
    situation: Situation | None = None  # Known for the turns of a conversation.

    @property
    def message(self) -> str:
        return self.before + self.pasted + self.after

    @property
    def split(self) -> Split:
        return Split(self.message, len(self.before), len(self.before + self.pasted))

    @property
    def pasted_words(self) -> list[bool]:
        split = self.split
        return [split.start <= word.start < split.end for word in read_words(self.message)]

    @property
    def brings_a_post(self) -> bool:
        own_words = self.tags & {*OWN_WORDS}
        return self.action in TAKE_ANY_POST and bool(self.pasted) and not own_words


def read_examples() -> list[Example]:
    examples = []
    for file in sorted(TURNS.glob("*.txt")):
        for section in file.read_text(encoding="utf-8").split("## ")[1:]:
            action, *lines = section.splitlines()
            examples += [_example(action, line, is_held_out(line, HELD_OUT)) for line in lines]
    for file in sorted(CONVERSATIONS.glob("*.txt")):
        for conversation in file.read_text(encoding="utf-8").split("\n\n"):
            examples += _conversation(conversation)
    return examples


def _conversation(text: str) -> list[Example]:
    turns, situation = [], Situation()
    for line in text.splitlines():
        action, _, written = line.partition(": ")
        turn = _example(action, written, is_held_out(text, HELD_OUT))
        turns.append(replace(turn, situation=situation))
        opens = turn.brings_a_post or action in (*NEW_POSTS, "picture", "this")
        situation = Situation(situation.has_case or opens, last_intent=INTENT_OF[action])
    return turns


def _example(action: str, line: str, held_out: bool) -> Example:
    text, _, tags = line.replace("\\n", "\n").partition(" | ")
    if action == "post" and "{" not in text:
        text = f"{{{text}}}"
    before, _, rest = text.partition("{")
    pasted, _, after = rest.partition("}")
    return Example(action, frozenset(tags.split()), before, pasted, after, held_out)


def other_posts() -> list[Example]:
    """The starter set's claims and the judge's posts, less those that may hold a user's words."""
    texts = [row["claim"] for row in read_jsonl(STARTER)]
    texts += [
        row["text"]
        for row in read_jsonl(JUDGE_POSTS)
        if "text" in row and (row["label"] == "denies" or row["text"][0].isupper())
    ]
    return [
        Example("post", frozenset(), "", text, "", is_held_out(text, HELD_OUT)) for text in texts
    ]


def carriers(examples: list[Example]) -> dict[str, list[str]]:
    """Each tag, and the actions that can carry it."""
    tags = sorted({tag for example in examples for tag in example.tags})
    return {tag: sorted({each.action for each in examples if tag in each.tags}) for tag in tags}


def varied(examples: list[Example], posts: list[Example], chance: random.Random) -> list[Example]:
    """Each example once, perhaps reworded a little; some bare posts; some requests in pairs."""
    found = chance.sample(posts, BARE_POSTS)
    remarks = REMARKS.read_text(encoding="utf-8").splitlines()
    findings = [row["reason"] for row in read_jsonl(STARTER) if row.get("reason")]
    alike = defaultdict(list)
    for example in (each for each in examples if each.pasted):
        alike[example.action, example.tags].append(example)
    for example in examples:
        others = posts if example.brings_a_post else alike[example.action, example.tags]
        if example.action == "critique" and "phrase" not in example.tags and chance.random() < 0.2:
            # A sober draft reads like a post, so that only the words around it tell them apart.
            example = _with_paste(example, chance.choice(findings))
        elif example.pasted and chance.random() < 0.35:
            example = _with_paste(example, chance.choice(others).pasted)
        if chance.random() < 0.1:
            example = _with_remark(example, chance.choice(remarks), chance)
        found.append(_retyped(example, chance))
    tagged = [each for each in examples if each.tags and not each.pasted]
    requests = [each for each in tagged if each.action in ("reply", "restyle", "refine")]
    changes = [each for each in tagged if each.action == "refine" and each.tags & MANNERS]
    changes += [each for each in examples if each.action == "edit" and each.tags & {*OWN_WORDS}]
    for _ in range(JOINED):
        first, second = chance.choice(requests), chance.choice(changes)
        text = first.before + chance.choice([", ", ". ", " and "]) + second.before
        tags = first.tags | second.tags
        found.append(replace(second, action=first.action, before=text, tags=tags))
    return [example for example in found if any(map(str.isalnum, example.message))]


def _with_paste(example: Example, other: str) -> Example:
    framed = example.pasted and (example.before or example.after)
    if not framed or any("\n" in each or LINK.search(each) for each in (example.pasted, other)):
        return example
    other = other.replace('"', "")
    return replace(example, pasted=f'"{other}"' if example.pasted[0] == '"' else other)


def _with_remark(example: Example, remark: str, chance: random.Random) -> Example:
    if example.pasted and not example.before:
        return example
    joint = chance.choice([". ", ", "])
    if example.pasted or chance.random() < 0.6:
        return replace(example, before=remark + joint + example.before)
    ended = example.before.endswith((".", "?", "!"))
    return replace(example, before=example.before + (" " if ended else joint) + remark)


def _retyped(example: Example, chance: random.Random) -> Example:
    if example.before and chance.random() < 0.15:
        example = replace(example, before=f"{chance.choice(OPENERS.split('|'))} {example.before}")
    if not example.pasted and chance.random() < 0.25:
        ending = chance.choice(["", chance.choice(CLOSERS.split("|"))])
        example = replace(example, before=example.before.rstrip("?.") + ending)
    if len(example.before) > 15 and chance.random() < 0.15:
        typed = example.before.replace("'", "")
        slip = chance.randrange(len(typed) - 1)
        example = replace(example, before=typed[:slip] + typed[slip + 1 :])
    return example


class Situations:
    """The states in which the written conversations have each kind of turn."""

    def __init__(self, examples: list[Example]) -> None:
        self._seen: dict[object, list[Situation]] = defaultdict(list)
        for example in examples:
            for kind in _kinds(example) if example.situation else ():
                self._seen[kind].append(example.situation or Situation())

    def likely(self, example: Example, chance: random.Random) -> Situation:
        """A state in which someone might send this message, and now and then any other."""
        pools = [self._seen[kind] for kind in _kinds(example)]
        (pool,) = chance.choices(pools, [min(len(pools[0]), 25), 2 * bool(pools[1]), 2])
        situation = chance.choice(pool)
        intent = INTENT_OF[example.action]
        pictured = intent == "image" or example.action in ("correct_text", "picture_trust")
        attached = chance.random() < (
            0.4 if intent == "image" or example.action == "this" else 0.04
        )
        earlier_picture = situation.has_case and chance.random() < (0.75 if pictured else 0.12)
        return replace(situation, picture_attached=attached, case_has_picture=earlier_picture)


def _kinds(example: Example) -> list[object]:
    """From the narrowest to the widest."""
    return [(example.action, example.brings_a_post), INTENT_OF[example.action], None]
