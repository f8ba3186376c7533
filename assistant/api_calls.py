"""What another program may ask of Postcheck, over HTTP or MCP. No request can name a file."""

import base64
import re
import uuid
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from assistant.answer.markdown import to_markdown
from assistant.report import ALL_PARTS, Post, Report, ReportPart
from assistant.wiring import Services
from models.lazy import lazy
from retrieval.record import Hit
from retrieval.tidy import mended
from tools.misinfocorrect.record import Style
from tools.verdict.assessor import MAX_CHARACTERS

if TYPE_CHECKING:
    from assistant.conversation.assistant import Assistant
    from retrieval.library import Library

MAX_POSTS = 32
MAX_HITS = 50


def _mended(value: Any) -> Any:
    return mended(value) if isinstance(value, str) else value


def _decoded(value: Any) -> bytes:
    if isinstance(value, bytes):
        return value
    try:
        return base64.b64decode(re.sub(r"^data:[^,]*,|\s", "", value), validate=True)
    except (TypeError, ValueError):
        raise ValueError("send the picture's bytes in base64, not a path or a link") from None


Text = Annotated[str, Field(max_length=MAX_CHARACTERS), BeforeValidator(_mended)]
Query = Annotated[str, Field(min_length=1, max_length=1000), BeforeValidator(_mended)]
Picture = Annotated[
    bytes,
    BeforeValidator(_decoded),
    WithJsonSchema({"type": "string", "format": "byte", "description": "The file, in base64."}),
]
ConversationId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class PostRequest(Request):
    id: Annotated[str, Field(max_length=200), BeforeValidator(_mended)] | None = None
    text: Text = ""
    image: Picture | None = None


class Options(Request):
    only: Annotated[Sequence[ReportPart], Field(min_length=1, max_length=4)] = ALL_PARTS
    style: Style = "friend"


class CheckRequest(Options, PostRequest):
    pass


class BatchRequest(Options):
    posts: Annotated[list[PostRequest], Field(min_length=1, max_length=MAX_POSTS)]


class ReplyToRequest(Request):
    text: Text
    style: Style = "friend"


class ChatRequest(Request):
    conversation: ConversationId = Field(
        default_factory=lambda: uuid.uuid4().hex, description="Leave it out to start a new one."
    )
    text: Text = ""
    image: Picture | None = None


class CheckedPost(Report):
    """A report. A part that did not run is null, and `error` says what failed."""

    library_filled: bool = Field(description="If false, `unverified` may change once it fills.")


class ChatAnswer(BaseModel):
    kind: Literal["answer"] = "answer"
    conversation: str
    intent: str
    answer: str = Field(description="Markdown.")
    report: Report | None
    draft: str | None


class PartialAnswer(BaseModel):
    kind: Literal["partial"] = "partial"
    answer: str


class Calls:
    """Each call blocks, and acts for one user."""

    def __init__(self, services: Services, assistant: Callable[[], "Assistant"]) -> None:
        self._services = services
        self._assistant = assistant

    @lazy
    def library(self) -> "Library":
        """Usable at once, on the starter set, while the rest is still being filled."""
        self._services.library.ensure_starter()
        return self._services.library

    def check(
        self,
        owner: str,
        posts: Sequence[PostRequest],
        only: Sequence[ReportPart] = ALL_PARTS,
        style: Style = "friend",
    ) -> list[CheckedPost]:
        from assistant.checking import check_posts  # Brings LangChain, which would slow the start.

        filled = self.library.status().filled
        numbered = [
            Post(str(number) if post.id is None else post.id, post.text, post.image)
            for number, post in enumerate(posts, 1)
        ]
        reports = check_posts(self._services, numbered, only, owner, style)
        return [CheckedPost(**dict(report), library_filled=filled) for report in reports]

    def reply(self, owner: str, request: ReplyToRequest) -> CheckedPost:
        """Unlike a check, it also asks the writer of an unverified post for a source."""
        from assistant.checking import reply_request

        (report,) = self.check(owner, [PostRequest(text=request.text)], style=request.style)
        if report.verdict == "unverified" and not report.notice:
            report.reply = self._services.replies.draft(reply_request(report, request.style))
        return report

    def chat(self, owner: str, request: ChatRequest) -> Generator[BaseModel, None, None]:
        """The turn's events, ending with a `ChatAnswer`. Closing the generator stops the turn."""
        _ = self.library
        conversation = request.conversation
        events: Any = self._assistant().respond(owner, conversation, request.text, request.image)
        with closing(events):
            for event in events:
                if event.kind == "answer":
                    yield ChatAnswer(
                        conversation=conversation,
                        intent=event.intent,
                        answer=to_markdown(event.parts, unfold=True),
                        report=event.report,
                        draft=event.draft,
                    )
                elif event.kind == "partial":
                    yield PartialAnswer(answer=to_markdown(event.parts))
                else:
                    yield event

    def forget(self, owner: str, conversation: str) -> None:
        self._assistant().store.delete(owner, conversation)

    def search(self, owner: str, query: str, limit: int) -> list[Hit]:
        return self.library.search([query], limit, owner)[0]
