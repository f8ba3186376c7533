"""Reads the model-written turns in `turns/`, whose format `actions.md` gives, and varies them."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.conversation.message import LINK, Situation, Split, read_words
from assistant.conversation.plan import INTENT_OF
from retrieval.starter import STARTER
from training.examples import is_held_out, read_jsonl

TURNS = Path(__file__).parent / "turns"
JUDGE_POSTS = TURNS.parent.parent / "judge" / "posts.jsonl"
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
    "fine.",
    "ugh.",
    "sorry,",
    "oh",
    "lol",
    "cool,",
    "makes sense.",
    "Lovely.",
    "fair enough.",
    "Got it.",
    "huh.",
    "one more thing,",
    "anyway",
    "no,",
    "yeah",
]
CLOSERS = [" please", " pls", "?", ".", "!", ", thanks", " then", " lol", " btw", "??", " x"]
BARE_POSTS = 450
JOINED = 200
MANNERS = {"shorter", "longer", "warmer", "firmer", "casual", "formal", "simple", "no_link"}
TAKE_ANY_POST = ("post", "reply", "frames", "lesson")
NEED_NO_CASE = [
    "post",
    "this",
    "find",
    "picture",
    "read_text",
    "identify",
    "hello",
    "help",
    "media",
    "bulk",
    "privacy",
    "about",
    "library",
    "online",
    "deceive",
    "off_topic",
    "lesson",
    "preference",
    "rules",
    "emergency",
    "scammed",
]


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
    def split(self) -> Split:
        return Split(self.message, len(self.before), len(self.before + self.pasted))

    @property
    def pasted_words(self) -> list[bool]:
        split = self.split
        return [split.start <= word.start < split.end for word in read_words(self.message)]

    @property
    def is_held_out(self) -> bool:
        return is_held_out(self.written, one_in=14)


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


def other_posts() -> list[Example]:
    """The starter set's claims and the judge's posts, less those that may hold a user's words."""
    texts = [row["claim"] for row in read_jsonl(STARTER)]
    texts += [
        row["text"]
        for row in read_jsonl(JUDGE_POSTS)
        if "text" in row and (row["label"] == "denies" or row["text"][0].isupper())
    ]
    return [Example(text, "post", frozenset(), "", text, "") for text in texts]


def carriers(examples: list[Example]) -> dict[str, list[str]]:
    """Each tag, and the actions that can carry it."""
    tags = sorted({tag for example in examples for tag in example.tags})
    return {tag: sorted({each.action for each in examples if tag in each.tags}) for tag in tags}


def varied(examples: list[Example], posts: list[Example], chance: random.Random) -> list[Example]:
    """Each example once, perhaps reworded a little; some bare posts; some requests in pairs."""
    found = chance.sample(posts, BARE_POSTS)
    found += [_reworded(example, chance.choice(posts).pasted, chance) for example in examples]
    tagged = [each for each in examples if each.tags and not each.pasted]
    requests = [each for each in tagged if each.action in ("reply", "restyle", "refine")]
    changes = [each for each in tagged if each.action == "refine" and each.tags & MANNERS]
    for _ in range(JOINED):
        first, second = chance.choice(requests), chance.choice(changes)
        text = first.before + chance.choice([", ", ". ", " and "]) + second.before
        found.append(replace(first, before=text, tags=first.tags | second.tags))
    return [example for example in found if any(map(str.isalnum, example.message))]


def _reworded(example: Example, post: str, chance: random.Random) -> Example:
    framed = example.pasted and (example.before or example.after)
    plain = "\n" not in example.pasted and not LINK.search(example.pasted)
    if framed and plain and example.action in TAKE_ANY_POST and chance.random() < 0.35:
        post = post.replace('"', "")
        example = replace(example, pasted=f'"{post}"' if example.pasted[0] == '"' else post)
    if example.before and chance.random() < 0.15:
        example = replace(example, before=f"{chance.choice(OPENERS)} {example.before}")
    if not example.pasted and chance.random() < 0.25:
        ending = chance.choice(["", chance.choice(CLOSERS)])
        example = replace(example, before=example.before.rstrip("?.") + ending)
    if len(example.before) > 15 and chance.random() < 0.15:
        typed = example.before.replace("'", "")
        slip = chance.randrange(len(typed) - 1)
        example = replace(example, before=typed[:slip] + typed[slip + 1 :])
    return example


def likely_situation(example: Example, chance: random.Random) -> Situation:
    """A state in which someone might send this message."""
    intent = INTENT_OF[example.action]
    opens = example.action in NEED_NO_CASE or (example.action in TAKE_ANY_POST and example.pasted)
    about_picture = intent == "image" or example.action in ("correct_text", "picture_trust")
    attached = chance.random() < (0.4 if intent == "image" or example.action == "this" else 0.04)
    has_case = chance.random() < (0.5 if opens else 0.97) or (about_picture and not attached)
    drafting = 0.8 if intent == "refine" or example.action in ("comeback", "count") else 0.2
    return Situation(
        has_case=has_case,
        picture_attached=attached,
        case_has_picture=has_case and chance.random() < (0.75 if about_picture else 0.12),
        drafting=has_case and chance.random() < drafting,
    )
