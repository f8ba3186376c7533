"""A user's choices: the online switch under the chat, and the Settings tab."""

from typing import Literal
from urllib.parse import urlsplit

import gradio as gr
from pydantic import BaseModel

from assistant.web.background import Background
from assistant.web.chat_tab import REOPEN, ChatTab
from assistant.web.rendering import render
from assistant.web.widgets import QUIET, owner_of, sent, widget
from tools.misinfocorrect.record import Style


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
        moments = [page.load, self._chat.on_return]
        gr.on(moments, self._show, None, [self._switch, self._disclosure], **QUIET)
        # One at a time and in order, so that the last position is the one that is kept.
        self._switch.input(self._set, self._switch, None, **QUIET | {"concurrency_limit": 1})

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
        return self._background.store.preferences(owner_of(request)).online, disclosure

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
        self._sheet.input(self._choose, None, self._sheet, **QUIET | {"concurrency_limit": 1})
        self._sheet.clear(self._delete_all, **QUIET).then(None, js=REOPEN)

    def _show(self, request: gr.Request) -> str:
        owner = owner_of(request)
        return render(
            "settings",
            preferences=self._background.store.preferences(owner),
            settings=self._background.services.settings,
            user=owner if self._signed_in else None,
        )

    def _choose(self, event: gr.EventData, request: gr.Request) -> str:
        _change(self._background, owner_of(request), **sent(event, Choices).model_dump())
        return self._show(request)

    def _delete_all(self, request: gr.Request) -> None:
        self._chat.delete_all(owner_of(request))


def _change(background: Background, owner: str, **changes: object) -> None:
    kept = background.store.preferences(owner)
    background.store.set_preferences(owner, kept.model_validate(kept.model_dump() | changes))
