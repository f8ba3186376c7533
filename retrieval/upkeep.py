"""Keeps a served library current: fills it, then syncs daily and follows the team."""

import datetime
import logging
import threading
from collections.abc import Callable

from models.errors import PostcheckError
from retrieval.library import Library

SYNC_INTERVAL = datetime.timedelta(days=1)
TICK_SECONDS = 30
log = logging.getLogger("postcheck.library")


def keep_current(library: Library, daily_sync: bool, stop: threading.Event) -> None:
    """Run in a daemon thread until `stop` is set. It sends nothing about any post."""
    last_failure = ""

    def attempt(step: Callable[[], object]) -> None:
        nonlocal last_failure
        try:
            step()
        except PostcheckError as error:
            if str(error) != last_failure:
                log.warning("%s", error)
            last_failure = str(error)

    def sync_if_due() -> None:
        status = library.status()
        if not status.filled:
            library.fill()
        now = datetime.datetime.now(datetime.UTC)
        if daily_sync and (status.synced is None or now - status.synced >= SYNC_INTERVAL):
            log.info("%s", library.sync().line)

    attempt(library.fill)
    while not stop.is_set():
        attempt(sync_if_due)
        if not stop.wait(TICK_SECONDS):
            attempt(library.catch_up_with_team)
