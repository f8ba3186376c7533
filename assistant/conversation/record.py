"""A conversation: its messages, its cases (a post, its report, its drafts) and what is current."""

import datetime
from typing import Literal

from pydantic import BaseModel

from assistant.conversation.events import Answer, Intent
from assistant.conversation.message import LINK
from assistant.conversation.replacement import swapped
from assistant.report import Report
from tools.misinfocorrect.record import Reply, ReplyRequest, Style
from tools.misinfocorrect.words import whole_sentences

Detail = Literal["full", "no_draft", "brief"]
BULLET = "•"


class Draft(BaseModel):
    """A reply, and the sentences around it that stay when the reply itself is rewritten."""

    request: ReplyRequest
    reply: Reply
    opening: list[str] = []
    closing: list[str] = []
    # The user's own edits, which every later change keeps.
    greeting: str = ""
    preface: list[str] = []
    additions: list[str] = []
    signature: str = ""
    swaps: list[tuple[str, str]] = []  # Words, and what takes their place; nothing, for a cut.
    fixed: bool = False  # Not the reply model's to rewrite: it would turn into a correction.
    lowercase: bool = False
    bulleted: bool = False
    asked_for: bool = True  # False for the draft that comes with a verdict.

    @property
    def text(self) -> str:
        before = " ".join([*self.preface, *self.opening])
        said = "\n".join([before, self.reply.text, *self.closing, *self.additions])
        if self.bulleted:
            said = "\n".join(point for line in said.splitlines() for point in _points(line))
        text = "\n".join([self.greeting, said, self.signature])
        for old, new in self.swaps:
            text = swapped(text, old, new)
        lines = [line.split() for line in text.splitlines()]
        if self.lowercase:
            lines = [
                [word if LINK.match(word) else word.lower() for word in line] for line in lines
            ]
        return "\n".join(" ".join(line) for line in lines if line not in ([], [BULLET]))

    def but(self, **changes: object) -> "Draft":
        return self.model_copy(update=changes)

    def reworded(self, text: str) -> "Draft":
        return self.but(reply=self.reply.model_copy(update={"text": text}))

    def with_edits_of(self, other: "Draft") -> "Draft":
        return self.but(
            greeting=self.greeting or other.greeting,
            preface=self.preface or other.preface,
            additions=list(dict.fromkeys([*self.additions, *other.additions])),
            signature=self.signature or other.signature,
            swaps=[*self.swaps, *other.swaps],
        )


def _points(line: str) -> list[str]:
    return [*(f"{BULLET} {sentence}" for sentence in whole_sentences(line)), *LINK.findall(line)]


class Evidence(BaseModel):
    """What the user supplied. It goes into drafts, and never sets a verdict."""

    url: str | None
    statement: str | None
    source: str | None = None  # Whose statement it is, as the user put it.


class Case(BaseModel):
    report: Report
    number: int | None = None  # Its number in a pasted list.
    picture: str | None = None
    boxed_picture: str | None = None
    drafts: list[Draft] = []  # Oldest first; undo removes the last.
    options: list[Draft] = []  # The versions last offered.
    excluded_urls: list[str] = []  # Sources that the user called a wrong match.
    disputed: bool = False  # The user knows of evidence that may be newer than the checks.
    withheld: bool = False  # A teacher asked to keep the verdict back.
    evidence: list[Evidence] = []
    rules: list[str] = []  # The house rules that its last notice cited.


class State(BaseModel):
    cases: list[Case] = []
    current: int | None = None
    last_intent: Intent = "other"
    offered_versions: bool = False  # Whether the last answer did.
    offer: str | None = None  # The action, and any tags, that a "yes" to the last answer asks for.
    fragment: str | None = None  # The last message, if it named a subject but made no claim.
    listing: bool = False  # A pasted list is under discussion, and none of its posts alone.
    style: Style | None = None  # The last one asked for.
    manners: list[str] = []  # How the user wants every draft, such as "no_link".
    moderation: str | None = None  # What the last notice said was done: "stays locked".
    detail: Detail | None = None  # Both override the user's `Preferences`.
    mishap: str | None = None  # What the user said befell a reader: "paid", "swallowed".
    filed: str | None = None  # The id of the last check that the user had remembered.
    house_rules: dict[str, str] = {}  # A moderator's rules by number, as typed.

    @property
    def case(self) -> Case | None:
        return None if self.current is None else self.cases[self.current]

    def open(self, case: Case) -> None:
        self.cases.append(case)
        self.current = len(self.cases) - 1
        self.listing, self.mishap = False, None


class Exchange(BaseModel):
    """One message and its answer."""

    text: str
    picture: str | None  # An id for `Store.picture`.
    answer: Answer


class Summary(BaseModel):
    id: str
    title: str
    updated: datetime.datetime


class Preferences(BaseModel):
    """One user's choices, across their conversations."""

    online: bool = False
    style: Style = "friend"
    detail: Detail = "full"
