"""The Library tab (size, sync, import), and the progress that the rest of the page shows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import gradio as gr

from assistant.checking import explain_failure
from assistant.web.background import Background
from assistant.web.rendering import render
from assistant.web.widgets import QUIET, Upload, sent, widget

STATUS_SECONDS = 2


@dataclass(frozen=True)
class Outcome:
    line: str
    problems: Sequence[str] = ()
    failed: bool = False
    running: bool = False


class LibraryTab:
    def __init__(self, background: Background, banner: gr.HTML, badge: gr.HTML) -> None:
        self._background = background
        with gr.Column(elem_classes="sheet"):
            self._status = [widget("library-status"), banner, badge]
            self._actions = widget(
                "library-actions",
                render("library_actions", daily=background.services.settings.daily_sync),
                "library",
            )
            self._outcome = widget("library-outcome")
            self._status.append(widget("library-details"))

    def connect(self, page: gr.Blocks) -> None:
        # Outside the tabs, so that it ticks whichever one is open.
        timer = gr.Timer(STATUS_SECONDS)
        polling = QUIET | {"trigger_mode": "once"}
        gr.on([page.load, timer.tick], self._show_status, None, self._status, **polling)
        self._actions.click(self._sync, None, self._outcome, **polling)
        self._actions.upload(self._import, None, self._outcome, **QUIET)

    def _show_status(self) -> list[str]:
        background = self._background
        # Opening the library imports much, which the background thread is already doing.
        status = background.services.library.status() if background.started.is_set() else None
        return [
            render(template, status=status, notices=background.notices)
            for template in ("library_status", "banner", "library_badge", "library_details")
        ]

    def _sync(self) -> Iterator[str]:
        def sync() -> Outcome:
            result = self._background.services.library.sync()
            return Outcome(result.line, result.failures, failed=not result.reached)

        yield from self._report("Syncing", sync)

    def _import(self, event: gr.EventData) -> Iterator[str]:
        upload = sent(event, Upload)

        def import_file() -> Outcome:
            with upload.as_file() as path:
                result = self._background.services.library.import_file(path)
            return Outcome(result.line, result.problems)

        yield from self._report(f"Importing {upload.name}", import_file)

    def _report(self, work: str, do: Callable[[], Outcome]) -> Iterator[str]:
        yield render("outcome", outcome=Outcome(f"{work}…", running=True))
        self._background.started.wait()
        try:
            outcome = do()
        except Exception as error:
            outcome = Outcome(explain_failure(work, error), failed=True)
        yield render("outcome", outcome=outcome)
