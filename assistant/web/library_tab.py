"""The Library tab: its size, and syncing and importing."""

from collections.abc import Callable, Iterator

import gradio as gr

from assistant.web.background import Background, explain
from assistant.web.rendering import Outcome, render
from assistant.web.widgets import QUIET, Upload, sent, widget


class LibraryTab:
    def __init__(self, background: Background) -> None:
        self._background = background
        with gr.Column(elem_classes="sheet"):
            widget("library-status", script="status")
            self._actions = widget(
                "library-actions",
                render("library_actions", daily=background.services.settings.daily_sync),
                "library",
            )
            self._outcome = widget("library-outcome")
            widget("library-details", script="status")

    def connect(self, page: gr.Blocks) -> None:
        self._actions.click(self._sync, None, self._outcome, **QUIET | {"trigger_mode": "once"})
        self._actions.upload(self._import, None, self._outcome, **QUIET)

    def _sync(self) -> Iterator[str]:
        def sync() -> Outcome:
            result = self._background.services.library.sync()
            return Outcome(result.line, result.failures)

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
            outcome = Outcome(explain(work, error), failed=True)
        yield render("outcome", outcome=outcome)
