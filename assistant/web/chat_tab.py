"""The Chat tab: it sends messages to the assistant and draws the events that come back."""

import time
import uuid
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any
from weakref import WeakValueDictionary

import gradio as gr
from pydantic import BaseModel, Field

from assistant.answer.parts import Alert, Part
from assistant.web.background import Background
from assistant.web.live_turn import LiveTurn
from assistant.web.rendering import render
from assistant.web.widgets import QUIET, Upload, owner_of, sent, widget
from models.errors import PostcheckError

if TYPE_CHECKING:
    from assistant.conversation.events import Event

LISTED_CONVERSATIONS = 200
HEARTBEAT_SECONDS = 1  # Gradio notices a closed tab only when the handler yields.
SHOWN_CHARACTERS = 20_000  # Of a message. Anything longer is refused, and need not be echoed.
ConversationId = Annotated[str, Field(max_length=200)]


class Opening(BaseModel):
    conversation: ConversationId  # Empty for a new one.


class Deletion(BaseModel):
    conversation: ConversationId
    open: ConversationId


class Message(BaseModel):
    conversation: ConversationId
    text: str = ""
    picture: Upload | None = None
    edited_draft: str | None = None
    retry: bool = False  # Answer the last message again.


class ChatTab:
    def __init__(self, background: Background, conversations: gr.HTML) -> None:
        self._background = background
        self._conversations = conversations
        self._chat = widget("chat", render("chat"), "chat")
        self.outputs = [self._chat, conversations]
        # Raised after each answer, and when the user is back from another window.
        self.on_return = self._chat.focus
        # The turn that each browser tab is waiting for.
        self._turns: WeakValueDictionary[str, LiveTurn] = WeakValueDictionary()

    def connect(self, page: gr.Blocks) -> None:
        self._chat.select(self._open, None, self.outputs, **QUIET)
        self._conversations.delete(self._delete, None, self.outputs, **QUIET)
        turn = self._chat.submit(self._send, None, self.outputs, **QUIET)
        turn.failure(None, js="() => { dispatchEvent(new Event('postcheck:failed')) }")
        self._chat.stop(self._stop, **QUIET)

    def view(self, owner: str, conversation: str = "") -> list[Any]:
        """The values of `outputs` for a saved conversation, or for a new one."""
        try:
            blocks = self._saved_blocks(owner, conversation)
            return [_transcript(conversation if blocks else "", blocks), self._listing(owner)]
        except PostcheckError as error:
            return [_transcript("", [_problem(error)]), gr.skip()]

    def _open(self, event: gr.EventData, request: gr.Request) -> list[Any]:
        return self.view(owner_of(request), sent(event, Opening).conversation)

    def _delete(self, event: gr.EventData, request: gr.Request) -> list[Any]:
        deletion, owner = sent(event, Deletion), owner_of(request)
        self._background.store.delete(owner, deletion.conversation)
        return self.view(owner, deletion.open)

    def _send(self, event: gr.EventData, request: gr.Request) -> Iterator[list[Any]]:
        message, owner = sent(event, Message), owner_of(request)
        conversation = message.conversation or uuid.uuid4().hex
        earlier = self._turns.get(request.session_hash)
        if earlier and earlier.conversation == conversation:
            yield from _until_finished(earlier)  # It was stopped, and has yet to be saved.
        blocks = self._saved_blocks(owner, conversation)
        if message.retry:
            blocks = blocks[:-1]
        else:
            blocks.append(_message(message.text, attached=message.picture is not None))
        turn = LiveTurn(
            self._background, conversation, lambda: self._respond(owner, conversation, message)
        )
        self._turns[request.session_hash] = turn
        while not (turn.finished or turn.stopped):
            turn.changed.clear()
            so_far = [*blocks, render("answer", parts=turn.parts, turn=turn)]
            yield [_transcript(conversation, so_far, busy=True), gr.skip()]
            if not turn.finished:
                turn.changed.wait(HEARTBEAT_SECONDS)
        yield from _until_finished(turn)
        if turn.stopped:
            yield [gr.skip(), self._listing(owner)]
            return
        answer = _answer(turn.parts)
        saved = self._saved_blocks(owner, conversation)
        # An answer goes unsaved when the disk is full, or when it deleted its conversation.
        shown = saved if saved[-1:] == [answer] else [*(blocks if saved else blocks[-1:]), answer]
        yield [_transcript(conversation, shown), self._listing(owner)]

    def _stop(self, request: gr.Request) -> None:
        if turn := self._turns.get(request.session_hash):
            turn.stopped = True
            turn.changed.set()

    def _respond(self, owner: str, conversation: str, message: Message) -> Iterator["Event"]:
        assistant = self._background.assistant
        if message.retry:
            return assistant.retry(owner, conversation)
        image = message.picture.data if message.picture else None
        return assistant.respond(owner, conversation, message.text, image, message.edited_draft)

    def _saved_blocks(self, owner: str, conversation: str) -> list[str]:
        return [
            block
            for exchange in self._background.store.exchanges(owner, conversation)
            for block in (_message(exchange.text, exchange.picture), _answer(exchange.answer.parts))
        ]

    def _listing(self, owner: str) -> str:
        summaries = self._background.store.conversations(owner)
        return render("conversations", summaries=summaries[:LISTED_CONVERSATIONS])


def _until_finished(turn: LiveTurn) -> Iterator[list[Any]]:
    while not turn.finished:
        time.sleep(0.1)
        yield [gr.skip(), gr.skip()]


def _transcript(conversation: str, blocks: list[str], busy: bool = False) -> dict[str, object]:
    """What static/chat.js draws. The stamp makes it notice an answer that equals the last one."""
    return {"conversation": conversation, "blocks": blocks, "busy": busy, "stamp": uuid.uuid4().hex}


def _message(text: str, picture: str | None = None, attached: bool = False) -> str:
    return render("message", text=text[:SHOWN_CHARACTERS], picture=picture, attached=attached)


def _answer(parts: Sequence[Part]) -> str:
    return render("answer", parts=parts, turn=None)


def _problem(error: PostcheckError) -> str:
    return _answer([Alert(level="problem", text=str(error))])
