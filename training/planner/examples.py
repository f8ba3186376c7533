"""Reads the model-written turns, and varies them.

In `turns/*.txt`, `## action` opens a section. A line is a message, with what was pasted in
{braces}, a line break as \\n, and any tags after ` | `.
"""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.conversation.message import Situation, abridged, segments
from assistant.conversation.plan import INTENT_OF
from retrieval.starter import STARTER
from training.examples import is_held_out, read_jsonl

TURNS = Path(__file__).parent / "turns"
OPENERS = [
    "ok",
    "ok,",
    "right.",
    "hmm",
    "thanks.",
    "actually",
    "also",
    "wait",
    "good.",
    "and",
    "so",
]
CLOSERS = [" please", " pls", "?", ".", "!", ", thanks", " then"]
JUDGE_POSTS = TURNS.parent.parent / "judge" / "posts.jsonl"
BARE_POSTS = 350
JOINED = 250
MANNERS = {"shorter", "longer", "warmer", "firmer", "casual", "formal", "simple", "no_link"}
TAKE_ANY_POST = ("post", "reply", "frames")
NEED_NO_CASE = (
    "post this find picture read_text identify hello help privacy about library online deceive "
    "off_topic lesson preference rules emergency"
)


@dataclass(frozen=True)
class Example:
    written: str  # The line that it comes from; held-out lines take their variants with them.
    action: str
    tags: frozenset[str]
    before: str
    pasted: str
    after: str

    @property
    def message(self) -> str:
        return self.before + self.pasted + self.after

    @property
    def is_held_out(self) -> bool:
        return is_held_out(self.written, one_in=12)


def read_examples() -> list[Example]:
    examples = []
    for file in sorted(TURNS.glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.startswith("## "):
                action = line.removeprefix("## ")
                continue
            text, _, tags = line.replace("\\n", "\n").partition(" | ")
            if action == "post" and "{" not in text:
                text = f"{{{text}}}"
            before, _, rest = text.partition("{")
            pasted, _, after = rest.partition("}")
            examples.append(Example(line, action, frozenset(tags.split()), before, pasted, after))
    return examples


def other_posts() -> list[str]:
    """The starter set's claims and the judge's model-written posts."""
    claims = [row["claim"] for row in read_jsonl(STARTER)]
    return claims + [row["text"] for row in read_jsonl(JUDGE_POSTS) if "text" in row]


def varied(examples: list[Example], posts: list[str], chance: random.Random) -> list[Example]:
    """Each example once, perhaps with another post or an opening word, and some joined in pairs."""
    found = [Example(p, "post", frozenset(), "", p, "") for p in chance.sample(posts, BARE_POSTS)]
    for example in examples:
        framed = example.pasted and (example.before or example.after)
        swappable = framed and example.action in TAKE_ANY_POST and "\n" not in example.pasted
        if swappable and "url" not in abridged(example.pasted) and chance.random() < 0.5:
            post = chance.choice(posts).replace('"', "")
            example = replace(example, pasted=f'"{post}"' if example.pasted[0] == '"' else post)
        elif example.before and chance.random() < 0.2:
            example = replace(example, before=f"{chance.choice(OPENERS)} {example.before}")
        elif not example.pasted and chance.random() < 0.2:
            example = replace(example, before=example.before.rstrip("?") + chance.choice(CLOSERS))
        found.append(example)
    tagged = [each for each in examples if each.tags and not each.pasted]
    requests = [each for each in tagged if each.action in ("reply", "restyle", "refine")]
    changes = [each for each in tagged if each.action == "refine" and each.tags & MANNERS]
    for _ in range(JOINED):
        first, second = chance.choice(requests), chance.choice(changes)
        text = first.before + chance.choice([", ", ". ", " and "]) + second.before
        found.append(replace(first, before=text, tags=first.tags | second.tags))
    return [example for example in found if segments(example.message)]


def likely_situation(example: Example, chance: random.Random) -> Situation:
    """A state in which someone might send this message."""
    intent = INTENT_OF[example.action]
    opens = example.action in NEED_NO_CASE.split() or (
        example.action in TAKE_ANY_POST and example.pasted
    )
    about_picture = intent == "image" or example.action in ("correct_text", "picture_trust")
    attached = chance.random() < (0.5 if intent == "image" or example.action == "this" else 0.04)
    has_case = chance.random() < (0.5 if opens else 0.95) or (about_picture and not attached)
    drafting = 0.85 if intent == "refine" or example.action == "comeback" else 0.25
    return Situation(
        has_case=has_case,
        picture_attached=attached,
        case_has_picture=has_case and chance.random() < (0.8 if about_picture else 0.15),
        drafting=has_case and chance.random() < drafting,
    )
