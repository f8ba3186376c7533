"""Reads the model-written turns, and varies them.

In `turns/*.txt`, `## action` opens a section. A line is a message, with what was pasted in
{braces}, a line break as \\n, and any tags after ` | `.
"""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.conversation.message import Situation
from assistant.conversation.plan import INTENT_OF
from retrieval.starter import STARTER
from training.examples import read_jsonl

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
TAKE_ANY_POST = ("post", "reply", "frames")
NEED_NO_CASE = (
    "post this find picture read_text identify hello help privacy about library online deceive "
    "off_topic preference rules emergency"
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


def varied(examples: list[Example], chance: random.Random) -> list[Example]:
    """The examples, then each again with another pasted post or an opening word."""
    claims = [row["claim"] for row in read_jsonl(STARTER)][:400]
    posts = [each.pasted for each in examples if each.action == "post" and len(each.pasted) > 40]
    posts = [post for post in posts if '"' not in post and "\n" not in post] + claims
    more = [Example(claim, "post", frozenset(), "", claim, "") for claim in claims]
    for example in examples:
        framed = example.pasted and (example.before or example.after)
        if framed and example.action in TAKE_ANY_POST:
            for _ in range(1 if example.action == "post" else 3):
                post = chance.choice(posts)
                pasted = f'"{post}"' if example.pasted.startswith('"') else post
                more.append(replace(example, pasted=pasted))
        elif example.before:
            more.append(replace(example, before=f"{chance.choice(OPENERS)} {example.before}"))
    return examples + more


def likely_situation(example: Example, chance: random.Random) -> Situation:
    """A state in which someone might send this message."""
    intent = INTENT_OF[example.action]
    opens = example.action in NEED_NO_CASE.split() or (
        example.action in TAKE_ANY_POST and example.pasted
    )
    about_picture = intent == "image" or example.action == "correct_text"
    attached = chance.random() < (0.5 if intent == "image" or example.action == "this" else 0.04)
    has_case = chance.random() < (0.5 if opens else 0.95) or (about_picture and not attached)
    drafting = 0.85 if intent == "refine" or example.action == "comeback" else 0.25
    return Situation(
        has_case=has_case,
        picture_attached=attached,
        case_has_picture=has_case and chance.random() < (0.8 if about_picture else 0.15),
        drafting=has_case and chance.random() < drafting,
    )
