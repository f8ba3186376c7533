"""The Library tab: its size, searching it, a user's own checks, and syncing and importing."""

from collections.abc import Callable, Iterator

import gradio as gr
from pydantic import BaseModel, Field

from assistant.web.background import Background, explain
from assistant.web.chat_tab import ChatTab
from assistant.web.rendering import Outcome, render
from assistant.web.widgets import QUIET, Upload, owner_of, raising, sent, shown_if_it_fails, widget
from models.errors import PostcheckError

FOUND = 6
REFRESH = raising("library-changed")
LONGEST_QUERY = 500


class Search(BaseModel):
    query: str = Field(max_length=LONGEST_QUERY)


class OwnCheck(BaseModel):
    id: str


class LibraryTab:
    def __init__(self, background: Background, chat: ChatTab) -> None:
        self._background = background
        self._chat = chat
        with gr.Column(elem_classes="sheet"):
            widget("library-status", script="status")
            form = render("library_search", longest=LONGEST_QUERY)
            self._search_form = widget("library-search", form, "library_search")
            self._found = widget("library-found")
            self._own = widget("library-own", script="library_own")
            self._actions = widget(
                "library-actions",
                render("library_actions", daily=background.services.settings.daily_sync),
                "library",
            )
            self._outcome = widget("library-outcome")
            widget("library-details", script="status")

    def connect(self, page: gr.Blocks) -> None:
        self._search_form.submit(self._search, None, self._found, **QUIET)
        gr.on([page.load, self._chat.on_return], self._show_own, None, self._own, **QUIET)
        self._own.delete(self._forget, None, self._own, **QUIET)
        once = QUIET | {"trigger_mode": "once"}
        self._actions.click(self._sync, None, self._outcome, **once).then(None, js=REFRESH)
        self._actions.upload(self._import, None, self._outcome, **QUIET).then(None, js=REFRESH)

    def _search(self, event: gr.EventData, request: gr.Request) -> str:
        if not (query := sent(event, Search).query.strip()):
            return ""
        self._background.started.wait()
        try:
            (hits,) = self._background.services.library.search([query], FOUND, owner_of(request))
        except Exception as error:
            return render("outcome", outcome=Outcome(explain("Searching", error), failed=True))
        return render("library_found", checks=[hit.check for hit in hits])

    def _show_own(self, request: gr.Request) -> str:
        try:
            checks = self._background.services.library.private_checks(owner_of(request))
        except PostcheckError:
            return ""  # The tab's status says what is wrong with the library.
        return render("library_own", checks=checks[::-1]) if checks else ""

    def _forget(self, event: gr.EventData, request: gr.Request) -> str:
        with shown_if_it_fails("Not deleted"):
            self._background.services.library.forget(sent(event, OwnCheck).id, owner_of(request))
        return self._show_own(request)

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
