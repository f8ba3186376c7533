"""A user's choices: the online switch under the chat, and the Settings tab."""

from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

import gradio as gr
from pydantic import BaseModel

from assistant.web.background import Background
from assistant.web.chat_tab import REOPEN, ChatTab
from assistant.web.rendering import render
from assistant.web.widgets import QUIET, owner_of, sent, shown_if_it_fails, widget
from models.errors import PostcheckError
from tools.misinfocorrect.record import Style

if TYPE_CHECKING:
    from assistant.conversation.record import Preferences

# One at a time, so that the last choice is the one that is kept.
IN_ORDER = QUIET | {"concurrency_limit": 1}


class Choices(BaseModel):
    style: Style
    detail: Literal["full", "no_draft", "brief"]


class OnlineSwitch:
    def __init__(self, background: Background, signed_in: bool, chat: ChatTab) -> None:
        self._background = background
        self._chat = chat
        self._signed_in = signed_in
        with gr.Row(elem_id="privacy"):
            self._switch = gr.Checkbox(label="Online look-up", container=False, elem_id="online")
            self._disclosure = widget("disclosure")

    def connect(self, page: gr.Blocks) -> None:
        # A message or another window may have moved the switch, which must never show it wrong.
        shown = [self._switch, self._disclosure]
        gr.on([page.load, self._chat.on_return], self._show, None, shown, **QUIET)
        saving = self._switch.input(self._set, self._switch, None, **IN_ORDER)
        saving.failure(self._show, None, shown, **QUIET)

    def _show(self, request: gr.Request) -> tuple[bool, str]:
        services = self._background.services
        settings = services.settings
        servers = {
            urlsplit(url).hostname for url in (settings.chat_server, settings.vision_server) if url
        }
        disclosure = render(
            "disclosure",
            disclosure=services.lookup.disclosure,
            shared=self._signed_in,
            servers=sorted(filter(None, servers)),
        )
        return _preferences(self._background, owner_of(request)).online, disclosure

    def _set(self, online: bool, request: gr.Request) -> None:
        _change(self._background, owner_of(request), online=online)


class SettingsTab:
    def __init__(self, background: Background, signed_in: bool, chat: ChatTab) -> None:
        self._background = background
        self._signed_in = signed_in
        self._chat = chat
        with gr.Column(elem_classes="sheet"):
            self._sheet = widget("settings", script="settings")

    def connect(self, page: gr.Blocks) -> None:
        gr.on([page.load, self._chat.on_return], self._show, None, self._sheet, **QUIET)
        self._sheet.input(self._choose, None, self._sheet, **IN_ORDER)
        self._sheet.clear(self._delete_all, **QUIET).then(None, js=REOPEN)

    def _show(self, request: gr.Request) -> str:
        owner = owner_of(request)
        return render(
            "settings",
            preferences=_preferences(self._background, owner),
            settings=self._background.services.settings,
            user=owner if self._signed_in else None,
        )

    def _choose(self, event: gr.EventData, request: gr.Request) -> str:
        _change(self._background, owner_of(request), **sent(event, Choices).model_dump())
        return self._show(request)

    def _delete_all(self, request: gr.Request) -> None:
        with shown_if_it_fails("Not deleted"):
            self._chat.delete_all(owner_of(request))


def _preferences(background: Background, owner: str) -> "Preferences":
    from assistant.conversation.record import Preferences  # Brings LangChain.

    try:
        return background.store.preferences(owner)
    except PostcheckError:
        return Preferences()  # The chat says what is wrong with the store.


def _change(background: Background, owner: str, **changes: object) -> None:
    with shown_if_it_fails("Not saved"):
        kept = background.store.preferences(owner)
        background.store.set_preferences(owner, kept.model_validate(kept.model_dump() | changes))
