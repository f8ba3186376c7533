"""Keeps a served library current: fills it, then syncs daily and follows the team."""

import datetime
import logging
import threading
from collections.abc import Callable

from models.errors import FORESEEN, message_of
from retrieval.library import Library

SYNC_INTERVAL = datetime.timedelta(days=1)
RETRY_INTERVAL = datetime.timedelta(hours=1)  # When no feed could be reached.
TICK_SECONDS = 30
log = logging.getLogger("postcheck.library")


def keep_current(library: Library, daily_sync: bool, stop: threading.Event) -> None:
    """Run in a daemon thread until `stop` is set. It sends nothing about any post."""
    last_failure = ""
    next_try = datetime.datetime.now(datetime.UTC)

    def attempt(step: Callable[[], object]) -> None:
        nonlocal last_failure
        try:
            step()
        except FORESEEN as error:
            if message_of(error) != last_failure:
                log.error("%s", message_of(error))
            last_failure = message_of(error)

    def sync_if_due() -> None:
        nonlocal next_try
        status = library.status()
        if status.missing or not status.filled:
            library.fill()
        now = datetime.datetime.now(datetime.UTC)
        due = status.synced is None or now - status.synced >= SYNC_INTERVAL
        if daily_sync and due and now >= next_try:
            next_try = now + RETRY_INTERVAL
            log.info("%s", library.sync().line)

    attempt(library.fill)
    while not stop.is_set():
        attempt(sync_if_due)
        if not stop.wait(TICK_SECONDS):
            attempt(library.catch_up_with_team)
