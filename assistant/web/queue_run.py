"""One user's queue, checked on a thread of its own and kept in memory until it is replaced."""

import threading
from collections.abc import Collection, Iterable

from assistant.batch.entry import Entry
from assistant.batch.runner import BATCH, check_queue
from assistant.report import Report, ReportPart
from assistant.web.background import Background, explain
from models.errors import PostcheckError
from tools.misinfocorrect.record import Style

MOST_POSTS = 1000
MOST_PICTURE_BYTES = 100 * 1024 * 1024  # Once unzipped.
FOR_MORE = "For more, use “postcheck batch FILE --out FILE”."


def held_in_memory(entries: Iterable[Entry]) -> list[Entry]:
    held: list[Entry] = []
    picture_bytes = 0
    for entry in entries:
        held.append(entry.loaded())
        picture_bytes += len(held[-1].post().image or b"")
        if len(held) > MOST_POSTS:
            raise PostcheckError(f"The page takes {MOST_POSTS:,} posts at a time. {FOR_MORE}")
        if picture_bytes > MOST_PICTURE_BYTES:
            raise PostcheckError(f"The page takes 100 MB of pictures at a time. {FOR_MORE}")
    if not held:
        raise PostcheckError("I found no post in that.")
    return held


class QueueRun:
    def __init__(
        self,
        background: Background,
        owner: str,
        entries: list[Entry],
        parts: Collection[ReportPart],
        style: Style | None,  # None for the user's usual one.
    ) -> None:
        self.entries = entries
        self.reports: list[Report] = []  # In the order of `entries`.
        self.problem: str | None = None
        self.library_was_filling = False
        self.stopped = False
        self.finished = threading.Event()
        order = [background, owner, parts, style]
        threading.Thread(target=self._run, args=order, daemon=True).start()

    def _run(
        self, background: Background, owner: str, parts: Collection[ReportPart], style: Style | None
    ) -> None:
        try:
            background.started.wait()
            self.library_was_filling = not background.services.library.status().filled
            style = style or background.store.preferences(owner).style
            with background.notices.awaiting_models():
                while not self.stopped and (done := len(self.reports)) < len(self.entries):
                    # Small batches first, so that results begin to show at once.
                    batch = self.entries[done : done + min(done + 1, BATCH)]
                    self.reports += check_queue(background.services, batch, parts, owner, style)
        except Exception as error:
            self.problem = explain("Checking the queue", error)
        finally:
            self.finished.set()
