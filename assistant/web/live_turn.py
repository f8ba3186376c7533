"""A turn in progress, on a thread of its own: it outlives a reload, and Stop blocks nobody."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from assistant.answer.parts import Alert, Part
from assistant.web.background import Background, explain

if TYPE_CHECKING:
    from assistant.conversation.events import Event


class LiveTurn:
    def __init__(
        self, background: Background, conversation: str, respond: Callable[[], Iterator["Event"]]
    ) -> None:
        self.conversation = conversation
        self.parts: Sequence[Part] = ()
        self.text = ""
        self.steps: dict[str, str] = {}  # Each tool's label and state.
        self.changed = threading.Event()
        self.stopped = False
        self.finished = False
        threading.Thread(target=self._run, args=[background, respond], daemon=True).start()

    def _run(self, background: Background, respond: Callable[[], Iterator["Event"]]) -> None:
        try:
            background.started.wait()
            with background.notices.awaiting_models():
                # Dropping the iterator closes it, which stops the turn and saves what it had.
                for event in respond():
                    self._take(event)
                    if self.stopped:
                        break
        except Exception as error:
            self.parts = [*self.parts, Alert(level="problem", text=explain("Answering", error))]
        finally:
            self.finished = True
            self.changed.set()

    def _take(self, event: "Event") -> None:
        # Steps are replaced, not changed, as another thread may be drawing them.
        if event.kind == "tool_started":
            self.steps = self.steps | {event.label: "running"}
        elif event.kind == "tool_finished":
            self.steps = self.steps | {event.label: "failed" if event.failed else "done"}
        elif event.kind == "text":
            self.text += event.text
        else:
            self.parts = event.parts
        self.changed.set()
