"""What the server does unasked (warming models, keeping the library current) and its notices."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from assistant.wiring import Services
from models.errors import FORESEEN, message_of
from models.lazy import lazy

if TYPE_CHECKING:
    from assistant.conversation.assistant import Assistant
    from assistant.conversation.store import Store
    from assistant.web.queue_run import QueueRun

KEPT_WARNINGS = 12
# Every user sees these two loggers' notices. Other loggers may name a user's link.
MODELS_LOG = logging.getLogger("postcheck.models")
LIBRARY_LOG = logging.getLogger("postcheck.library")


class Notices(logging.Handler):
    """The latest word from the models and from the library, and their recent warnings."""

    def __init__(self) -> None:
        super().__init__(logging.INFO)
        self.models = ""
        self.library = ""
        self.failure = ""  # What last kept the library from filling.
        self.warnings: deque[str] = deque(maxlen=KEPT_WARNINGS)
        self._waiting: list[object] = []

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno >= logging.ERROR:
            self.failure = message
        if record.levelno >= logging.WARNING:
            if message not in self.warnings:
                self.warnings.append(message)
        elif record.name == LIBRARY_LOG.name:
            self.library = message
        elif self._waiting:
            self.models = message

    @contextmanager
    def awaiting_models(self) -> Iterator[None]:
        """A model's notice stays up for as long as someone may be waiting for that model."""
        self._waiting.append(self)
        try:
            yield
        finally:
            self._waiting.pop()
            if not self._waiting:
                self.models = ""


class Background:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.notices = Notices()
        self.queues: dict[str, QueueRun] = {}  # Each user's latest.
        self.started = threading.Event()  # The starter set has been loaded, or has failed to.
        self._stop = threading.Event()

    @lazy
    def assistant(self) -> "Assistant":
        from assistant.conversation.assistant import Assistant

        return Assistant(self.services)

    @lazy
    def store(self) -> "Store":
        from assistant.conversation.store import Store

        return Store(self.services.settings.home)

    @contextmanager
    def running(self) -> Iterator[None]:
        for log in (MODELS_LOG, LIBRARY_LOG):
            log.setLevel(logging.INFO)
            log.addHandler(self.notices)
        for work in (self._keep_library, self._warm_models):
            threading.Thread(target=work, name=work.__name__, daemon=True).start()
        try:
            yield
        finally:
            self._stop.set()
            for log in (MODELS_LOG, LIBRARY_LOG):
                log.removeHandler(self.notices)

    def _keep_library(self) -> None:
        from retrieval.upkeep import keep_current

        try:
            self._attempt(lambda: self.services.library.ensure_starter())
        finally:
            self.started.set()
        keep_current(self.services.library, self.services.settings.daily_sync, self._stop)

    def _warm_models(self) -> None:
        self.started.wait()
        self._attempt(lambda: self.assistant.warm_up())

    def _attempt(self, work: Callable[[], None]) -> None:
        try:
            with self.notices.awaiting_models():
                work()
        except FORESEEN as error:
            MODELS_LOG.error("%s", message_of(error))


def explain(work: str, error: Exception) -> str:
    from assistant.checking import explain_failure  # Brings LangChain, which would slow the start.

    return explain_failure(work, error)
