"""A conversation: its messages, its cases (a post, its report, its drafts) and what is current."""

import datetime
from typing import Literal

from pydantic import BaseModel

from assistant.conversation.events import Answer, Intent
from assistant.report import Report
from tools.misinfocorrect.record import Reply, ReplyRequest, Style

Detail = Literal["full", "no_draft", "brief"]


class Draft(BaseModel):
    """A reply, and the sentences around it that stay when the reply itself is rewritten."""

    request: ReplyRequest
    reply: Reply
    opening: list[str] = []
    closing: list[str] = []
    fixed: bool = False  # Not the reply model's to rewrite: it would turn into a correction.
    asked_for: bool = True  # False for the draft that comes with a verdict.

    @property
    def text(self) -> str:
        return "\n".join([*self.opening, self.reply.text, *self.closing])


class Evidence(BaseModel):
    """What the user supplied. It goes into drafts, and never sets a verdict."""

    url: str | None
    statement: str | None


class Case(BaseModel):
    report: Report
    number: int | None = None  # Its number in a pasted list.
    picture: str | None = None
    boxed_picture: str | None = None
    drafts: list[Draft] = []  # Oldest first; undo removes the last.
    options: list[Draft] = []  # The versions last offered.
    excluded_urls: list[str] = []  # Sources that the user called a wrong match.
    disputed: bool = False  # The user knows of evidence that may be newer than the checks.
    evidence: list[Evidence] = []


class State(BaseModel):
    cases: list[Case] = []
    current: int | None = None
    last_intent: Intent = "other"
    offered_versions: bool = False  # Whether the last answer did.
    style: Style | None = None  # The last one asked for.
    detail: Detail | None = None  # Both override the user's `Preferences`.
    filed: str | None = None  # The id of the last check that the user had remembered.
    house_rules: dict[str, str] = {}  # A moderator's rules by number, as typed.

    @property
    def case(self) -> Case | None:
        return None if self.current is None else self.cases[self.current]

    def open(self, case: Case) -> None:
        self.cases.append(case)
        self.current = len(self.cases) - 1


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
