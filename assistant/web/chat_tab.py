"""The Chat tab: it sends messages to the assistant and draws the events that come back."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import gradio as gr
from pydantic import BaseModel, Field

from assistant.answer.parts import Alert, Part
from assistant.web.background import Background
from assistant.web.rendering import render
from assistant.web.widgets import QUIET, Upload, owner_of, sent, widget
from models.errors import PostcheckError

if TYPE_CHECKING:
    from assistant.conversation.events import Event

LISTED_CONVERSATIONS = 200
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


@dataclass
class LiveTurn:
    """What has arrived so far of the answer in progress."""

    parts: Sequence[Part] = ()
    text: str = ""
    steps: dict[str, str] = field(default_factory=dict)  # Each tool's label and state.

    def take(self, event: "Event") -> None:
        if event.kind == "tool_started":
            self.steps[event.label] = "running"
        elif event.kind == "tool_finished":
            self.steps[event.label] = "failed" if event.failed else "done"
        elif event.kind == "text":
            self.text += event.text
        else:
            self.parts = event.parts


class ChatTab:
    def __init__(self, background: Background, conversations: gr.HTML) -> None:
        self._background = background
        self._conversations = conversations
        self._chat = widget("chat", render("chat"), "chat")
        self.outputs = [self._chat, conversations]

    def connect(self, page: gr.Blocks) -> None:
        self._chat.select(self._open, None, self.outputs, **QUIET)
        self._conversations.delete(self._delete, None, self.outputs, **QUIET)
        turn = self._chat.submit(self._send, None, self.outputs, **QUIET)
        turn.failure(None, js="() => { dispatchEvent(new Event('postcheck:failed')) }")
        self._chat.stop(None, cancels=turn, api_visibility="private")

    def view(self, owner: str, conversation: str = "") -> list[Any]:
        """The values of `outputs` for a saved conversation, or for a new one."""
        try:
            blocks = self._saved_blocks(owner, conversation)
            return self._finished(owner, conversation if blocks else "", blocks)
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
        blocks = self._saved_blocks(owner, conversation)
        if message.retry:
            blocks = blocks[:-1]
        else:
            blocks.append(_message(message.text, attached=message.picture is not None))
        turn = LiveTurn()

        def so_far() -> list[Any]:
            answer = render("answer", parts=turn.parts, turn=turn)
            return [_transcript(conversation, [*blocks, answer], busy=True), gr.skip()]

        yield so_far()
        self._background.started.wait()
        with self._background.notices.awaiting_models():
            with closing(self._respond(owner, conversation, message)) as events:
                for happened in events:
                    turn.take(happened)
                    if happened.kind != "answer":
                        yield so_far()
        # Some answers are not saved, such as the one to "forget this conversation".
        answer = _answer(turn.parts)
        saved = self._saved_blocks(owner, conversation)
        yield self._finished(owner, conversation, saved if saved[-1:] == [answer] else [*saved, answer])

    def _respond(self, owner: str, conversation: str, message: Message) -> Any:
        assistant = self._background.assistant
        image = message.picture.data if message.picture else None
        return assistant.respond(
            owner,
            conversation,
            message.text,
            image,
            retry=message.retry,
            edited_draft=message.edited_draft,
        )

    def _saved_blocks(self, owner: str, conversation: str) -> list[str]:
        return [
            block
            for exchange in self._background.store.exchanges(owner, conversation)
            for block in (_message(exchange.text, exchange.picture), _answer(exchange.answer.parts))
        ]

    def _finished(self, owner: str, conversation: str, blocks: list[str]) -> list[Any]:
        summaries = self._background.store.conversations(owner)[:LISTED_CONVERSATIONS]
        listing = render("conversations", summaries=summaries, current=conversation)
        return [_transcript(conversation, blocks), listing]


def _transcript(conversation: str, blocks: list[str], busy: bool = False) -> dict[str, object]:
    """What static/chat.js draws. The stamp makes it notice an answer that equals the last one."""
    return {"conversation": conversation, "blocks": blocks, "busy": busy, "stamp": uuid.uuid4().hex}


def _message(text: str, picture: str | None = None, attached: bool = False) -> str:
    return render("message", text=text[:SHOWN_CHARACTERS], picture=picture, attached=attached)


def _answer(parts: Sequence[Part]) -> str:
    return render("answer", parts=parts, turn=None)


def _problem(error: PostcheckError) -> str:
    return _answer([Alert(level="problem", text=str(error))])
