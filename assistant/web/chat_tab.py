"""The Chat tab: it sends messages to the assistant and draws the events that come back."""

import threading
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any
from weakref import WeakValueDictionary

import gradio as gr
from pydantic import BaseModel, Field

from assistant.answer.parts import Alert, Part
from assistant.web.background import Background
from assistant.web.live_turn import LiveTurn
from assistant.web.rendering import render
from assistant.web.widgets import QUIET, Upload, owner_of, raising, sent, shown_if_it_fails, widget
from models.errors import PostcheckError

if TYPE_CHECKING:
    from assistant.conversation.events import Event

LISTED_CONVERSATIONS = 200
HEARTBEAT_SECONDS = 1  # Gradio notices a closed tab only when the handler yields.
SHOWN_CHARACTERS = 20_000  # Of a message. Anything longer is refused, and need not be echoed.
REOPEN = raising("reopen")
ConversationId = Annotated[str, Field(max_length=200)]


class Opening(BaseModel):
    conversation: ConversationId  # Empty for a new one.
    ticket: int = 0  # Numbers a browser tab's requests. It draws only what the latest one brings.


class Message(Opening):
    text: str = ""
    picture: Upload | None = None
    edited_draft: str | None = None
    retry: bool = False  # Answer the last message again.


@dataclass(frozen=True)
class View:
    """A conversation, as one request of one browser tab shows it."""

    owner: str
    conversation: str
    ticket: int

    def transcript(self, blocks: list[str], busy: bool = False) -> dict[str, object]:
        """What static/chat.js draws."""
        return {
            "conversation": self.conversation,
            "ticket": self.ticket,
            "blocks": blocks,
            "busy": busy,
        }


class ChatTab:
    def __init__(self, background: Background, conversations: gr.HTML) -> None:
        self._background = background
        self._conversations = conversations
        self._chat = widget("chat", render("chat"), "chat")
        # Raised after each answer, and when the user is back from another window.
        self.on_return = self._chat.focus
        # Turns by owner and conversation, and each browser tab's view, for as long as they last.
        self._turns: WeakValueDictionary[tuple[str, str], LiveTurn] = WeakValueDictionary()
        self._views: WeakValueDictionary[str, View] = WeakValueDictionary()
        self._showing = threading.Lock()

    def connect(self, page: gr.Blocks) -> None:
        outputs = [self._chat, self._conversations]
        self._chat.select(self._open, None, outputs, **QUIET)
        turn = self._chat.submit(self._send, None, outputs, **QUIET)
        turn.failure(None, js=raising("failed"))
        self._chat.stop(self._stop, **QUIET)
        self._conversations.delete(self._delete, **QUIET).then(None, js=REOPEN)

    def delete_all(self, owner: str) -> None:
        for conversation in self._titles(owner):
            self._erase(owner, conversation)

    def _open(self, event: gr.EventData, request: gr.Request) -> Iterator[list[Any]]:
        opening, owner = sent(event, Opening), owner_of(request)
        view = View(owner, opening.conversation, opening.ticket)
        self._show(view, request)
        if turn := self._running(owner, view.conversation):
            yield from self._follow(turn, view, request)
            return
        try:
            blocks = self._saved_blocks(view)
        except PostcheckError as error:
            blocks = [_answer([Alert(level="problem", text=str(error))])]
        found = view if blocks else View(owner, "", view.ticket)
        yield [found.transcript(blocks), self._listing(owner)]

    def _send(self, event: gr.EventData, request: gr.Request) -> Iterator[list[Any]]:
        message, owner = sent(event, Message), owner_of(request)
        view = View(owner, message.conversation or uuid.uuid4().hex, message.ticket)
        self._show(view, request)
        earlier = self._running(owner, view.conversation)  # Stopped, or another window's.
        before = [*earlier.before, _answer(earlier.parts)] if earlier else self._readable(view)
        if message.retry:
            before = before[:-1]
        else:
            before.append(_message(message.text, attached=message.picture is not None))
        turn = LiveTurn(
            self._background,
            owner,
            message.text,
            before,
            lambda: self._respond(view, message, earlier),
        )
        self._turns[owner, view.conversation] = turn
        yield from self._follow(turn, view, request)

    def _show(self, view: View, request: gr.Request) -> None:
        """Requests can overtake each other, as when a message follows the page's own opening."""
        with self._showing:
            shown = self._views.get(request.session_hash)
            if shown is None or shown.ticket <= view.ticket:
                self._views[request.session_hash] = view

    def _follow(self, turn: LiveTurn, view: View, request: gr.Request) -> Iterator[list[Any]]:
        """Draws the turn for as long as the browser tab stays on it."""

        def is_shown() -> bool:
            return self._views.get(request.session_hash) is view

        listing = self._listing(view.owner)
        while is_shown() and not turn.finished.is_set():
            version = turn.version
            so_far = [*turn.before, render("answer", parts=turn.parts, turn=turn)]
            yield [view.transcript(so_far, busy=not turn.stopped), listing]
            listing = gr.skip()
            turn.wait_for_change(version, HEARTBEAT_SECONDS)
        while not turn.finished.wait(HEARTBEAT_SECONDS):
            yield [gr.skip(), gr.skip()]
        blocks, answer = self._readable(view), _answer(turn.parts)
        # An answer goes unsaved when the disk is full, or when it deleted its conversation.
        if not turn.stopped and blocks[-1:] != [answer]:
            blocks = [*(turn.before if blocks else turn.before[-1:]), answer]
        yield [view.transcript(blocks) if is_shown() else gr.skip(), self._listing(view.owner)]

    def _stop(self, request: gr.Request) -> None:
        view = self._views.get(request.session_hash)
        if view and (turn := self._running(view.owner, view.conversation)):
            turn.stop()

    def _delete(self, event: gr.EventData, request: gr.Request) -> None:
        with shown_if_it_fails("Not deleted"):
            self._erase(owner_of(request), sent(event, Opening).conversation)

    def _erase(self, owner: str, conversation: str) -> None:
        if turn := self._running(owner, conversation):
            turn.stop()
            turn.finished.wait()  # Or it would save the conversation again.
        self._background.store.delete(owner, conversation)

    def _running(self, owner: str, conversation: str) -> LiveTurn | None:
        turn = self._turns.get((owner, conversation))
        return turn if turn and not turn.finished.is_set() else None

    def _respond(self, view: View, message: Message, earlier: LiveTurn | None) -> Iterator["Event"]:
        if earlier:
            earlier.finished.wait()
        assistant, key = self._background.assistant, (view.owner, view.conversation)
        if message.retry:
            return assistant.retry(*key)
        image = message.picture.data if message.picture else None
        return assistant.respond(*key, message.text, image, message.edited_draft)

    def _saved_blocks(self, view: View) -> list[str]:
        return [
            block
            for exchange in self._background.store.exchanges(view.owner, view.conversation)
            for block in (_message(exchange.text, exchange.picture), _answer(exchange.answer.parts))
        ]

    def _readable(self, view: View) -> list[str]:
        try:
            return self._saved_blocks(view)
        except PostcheckError:
            return []  # The turn meets the same failure, and reports it.

    def _titles(self, owner: str) -> dict[str, str]:
        """By id, newest first, with those whose first answer is still on its way."""
        unsaved = {
            conversation: turn.message[:200].strip() or "A picture"
            for (name, conversation), turn in list(self._turns.items())
            if name == owner and not turn.finished.is_set()
        }
        return unsaved | {
            each.id: each.title for each in self._background.store.conversations(owner)
        }

    def _listing(self, owner: str) -> object:
        try:
            titles = list(self._titles(owner).items())
        except PostcheckError:
            return gr.skip()
        return render("conversations", titles=titles[:LISTED_CONVERSATIONS])


def _message(text: str, picture: str | None = None, attached: bool = False) -> str:
    return render("message", text=text[:SHOWN_CHARACTERS], picture=picture, attached=attached)


def _answer(parts: Sequence[Part]) -> str:
    return render("answer", parts=parts, turn=None)
