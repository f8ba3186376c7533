"""A conversation: its messages, its cases (a post, its report, its drafts) and what is current."""

import datetime
from typing import Literal

from pydantic import BaseModel

from assistant.conversation.events import Answer
from assistant.report import Report
from retrieval.record import FactCheck
from tools.misinfocorrect.record import Reply, ReplyRequest, Style


class Draft(BaseModel):
    """A reply, and the sentences around it that stay when the reply itself is rewritten."""

    request: ReplyRequest
    reply: Reply | None  # None when the other sentences are the whole message.
    opening: list[str] = []
    closing: list[str] = []
    others: list[Reply] = []  # Replies to other posts, when one message answers several.
    asked_for: bool = True  # False for the draft that comes with a verdict.

    @property
    def text(self) -> str:
        replies = [reply.text for reply in [self.reply, *self.others] if reply]
        return "\n".join([*self.opening, *replies, *self.closing])


class Case(BaseModel):
    report: Report
    number: int | None = None  # Its number in a pasted list.
    picture: str | None = None
    boxed_picture: str | None = None
    caption: str = ""  # What was typed with the picture.
    drafts: list[Draft] = []  # Oldest first; undo removes the last.
    excluded_urls: list[str] = []  # Sources that the user called a wrong match.
    own_checks: list[FactCheck] = []  # Evidence that the user supplied.


class State(BaseModel):
    cases: list[Case] = []
    current: int | None = None
    last_action: str | None = None
    style: Style | None = None  # The last one asked for.
    detail: Literal["full", "no_draft", "brief"] = "full"
    house_rules: list[str] = []  # A moderator's rules, as typed.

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
