"""Everything that an action needs to answer one message."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from assistant.answer.parts import Part
from assistant.answer.phrases import phrase
from assistant.conversation.events import Event, Intent, Partial
from assistant.conversation.plan import Plan
from assistant.conversation.record import Case, Detail, Preferences, State
from assistant.conversation.references import latest_group
from assistant.conversation.store import Store
from assistant.report import Report
from assistant.toolbox import Toolbox
from assistant.wiring import Services
from models.errors import PostcheckError
from tools.misinfocorrect.record import Style
from tools.verdict.record import Assessment


class Stopped(BaseException):
    """The user stopped the turn. Like a keyboard interrupt, no tool's handler may swallow it."""


class Question(PostcheckError):
    """The turn cannot go on until the user answers this."""


@dataclass
class Turn:
    services: Services
    store: Store
    owner: str
    conversation: str
    message: str
    image: bytes | None
    state: State
    preferences: Preferences
    write: Callable[[Event], None] = lambda event: None
    stop: threading.Event = field(default_factory=threading.Event)
    plan: Plan = field(default_factory=lambda: Plan("unsure"))
    named: list[Case] = field(default_factory=list)  # The cases that the message points to.
    switched: bool = False  # Whether that changed the current one.
    alarmed: bool = False  # The message is more likely a post, but may be an emergency.
    asides: list[Plan] = field(default_factory=list)  # What else to answer.
    assessed: dict[str, Assessment] = field(default_factory=dict)
    # What the action leaves for the answer and the store.
    intent: Intent = "other"
    report: Report | None = None
    draft: str | None = None
    offer: str | None = None
    fragment: str | None = None
    shown: list[Part] = field(default_factory=list)
    notices: list[Part] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)
    erase: bool = False

    @property
    def case(self) -> Case:
        if self.state.case is None:
            raise Question(phrase("no_post"))
        return self.state.case

    @property
    def cases(self) -> list[Case]:
        """What a question is about: the cases named, the list just checked, or the current one."""
        return self.named or (latest_group(self.state) if self.state.listing else [self.case])

    @property
    def toolbox(self) -> Toolbox:
        return Toolbox(self.services, self.owner, self.emit)

    @property
    def style(self) -> Style:
        return self.plan.style or self.state.style or self.preferences.style

    @property
    def detail(self) -> Detail:
        return self.state.detail or self.preferences.detail

    @property
    def authority(self) -> str:
        """Who would know about the current post."""
        return self.services.authorities.on(self.case.report.text)

    def assess(self, text: str) -> Assessment:
        """What the library makes of words that may or may not be a post."""
        if text not in self.assessed:
            with self.toolbox.running("find_fact_checks"):
                (self.assessed[text],) = self.services.verdicts.assess([text], self.owner)
        return self.assessed[text]

    def emit(self, event: Event) -> None:
        if self.stop.is_set():
            raise Stopped
        self.write(event)

    def show(self, parts: list[Part]) -> None:
        if parts and parts != self.shown and "withhold" not in self.plan.tags:
            self.shown = parts
            self.emit(Partial(parts=parts))

    def withhold(self) -> None:
        """Keep the current post's verdict back, until a "yes" or a question reveals it."""
        self.case.withheld, self.offer = True, "why"
        self.report = self.draft = None
        self.notices.clear()

    def says(self, confirmation: str) -> bool:
        """What cannot be taken back waits for its exact words, never for a classifier's guess."""
        return _letters(self.message) == _letters(confirmation)

    def picture_id(self, data: bytes) -> str:
        return hashlib.sha256(repr((self.owner, self.conversation)).encode() + data).hexdigest()

    def keep_picture(self, data: bytes) -> str:
        id = self.picture_id(data)
        self.pictures[id] = data
        return id

    def picture_of(self, case: Case) -> bytes | None:
        if case.picture is None:
            return None
        return self.pictures.get(case.picture) or self.store.picture(self.owner, case.picture)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
