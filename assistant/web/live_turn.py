"""A turn in progress, on a thread of its own: it outlives a reload, and Stop blocks nobody."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from assistant.answer.parts import Alert, Part, SourceCard
from assistant.web.background import Background, explain
from assistant.web.early_look import closest_checks

if TYPE_CHECKING:
    from assistant.conversation.events import Event

EARLY_LOOK_SECONDS = 0.45  # Most verdicts come sooner, and need nothing shown in their place.


class LiveTurn:
    def __init__(
        self,
        background: Background,
        owner: str,
        message: str,
        before: list[str],
        respond: Callable[[], Iterator["Event"]],
    ) -> None:
        self.message = message
        self.before = before  # The HTML of the conversation, up to this answer.
        self.parts: Sequence[Part] = ()
        self.text = ""
        self.step = "Reading your message"
        self.closest: Sequence[SourceCard] = ()  # What a slow verdict is being compared with.
        self.stopped = False
        self.finished = threading.Event()
        self.version = 0
        self._changed = threading.Condition()
        self._background = background
        self._owner = owner
        threading.Thread(target=self._run, args=[respond], daemon=True).start()

    def wait_for_change(self, seen_version: int, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.version != seen_version, seconds)

    def stop(self) -> None:
        self.stopped = True
        self._announce()

    def _run(self, respond: Callable[[], Iterator["Event"]]) -> None:
        try:
            self._background.started.wait()
            with self._background.notices.awaiting_models():
                # Dropping the iterator closes it, which stops the turn and saves what it had.
                for event in respond():
                    self._take(event)
                    if self.stopped:
                        break
        except Exception as error:
            self.parts = [*self.parts, Alert(level="problem", text=explain("Answering", error))]
        finally:
            self.finished.set()
            self._announce()

    def _take(self, event: "Event") -> None:
        if event.kind == "tool_started":
            self.step = event.label
            if event.tool == "find_fact_checks":
                threading.Thread(target=self._look_early, daemon=True).start()
        elif event.kind == "text":
            self.text += event.text
        elif event.kind != "tool_finished":
            self.parts = event.parts
        self._announce()

    def _look_early(self) -> None:
        if not (self.finished.wait(EARLY_LOOK_SECONDS) or self.parts):
            library = self._background.services.library
            self.closest = closest_checks(library, self.message, self._owner)
            self._announce()

    def _announce(self) -> None:
        with self._changed:
            self.version += 1
            self._changed.notify_all()
