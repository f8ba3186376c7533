"""The HTTP API. The server's gate has already named the user and capped the body."""

from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import APIRouter, Depends, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel
from starlette.middleware import Middleware
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from assistant import api_calls as asked
from assistant.api_calls import MAX_HITS, Calls, ChatAnswer, CheckedPost
from assistant.api_queue import Admission, Workers
from assistant.web.access import API_PREFIX
from assistant.wiring import Services
from models.errors import FORESEEN, message_of
from retrieval.outcomes import LibraryStatus
from retrieval.record import Hit
from retrieval.tidy import mended

if TYPE_CHECKING:
    from assistant.conversation.assistant import Assistant

NAMED_FAULTS = 5
REFUSALS = {
    400: "The body is not JSON.",
    401: "The token is missing or wrong.",
    403: "The request came from another web page, or needs a token to come from another host.",
    413: "The body, a text or a list is over its limit.",
    422: "A field is missing, unknown or of the wrong kind.",
    429: "The queue is full. Retry-After says when to try again.",
    503: "A model or the library cannot be used.",
}


class Refusal(BaseModel):
    detail: str


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    library: LibraryStatus


async def _owner(request: Request) -> str:
    return str(request.state.owner)


Owner = Annotated[str, Depends(_owner)]


def add_api(app: FastAPI, services: Services, assistant: Callable[[], "Assistant"]) -> None:
    calls, workers = Calls(services, assistant), Workers()
    # Last in the list, it runs after the gate.
    exempt = [f"{API_PREFIX}health", f"{API_PREFIX}openapi.json"]
    app.user_middleware.append(Middleware(Admission, prefix=API_PREFIX, exempt=exempt))
    app.exception_handler(RequestValidationError)(_refuse_invalid)
    for kind in FORESEEN:
        app.exception_handler(kind)(_refuse_unavailable)
    app.include_router(_routes(services, calls, workers))
    app.router.routes.append(Route(f"{API_PREFIX}mcp", _McpEndpoint(calls, workers)))


def _routes(services: Services, calls: Calls, workers: Workers) -> APIRouter:
    responses: dict[int | str, dict[str, Any]] = {
        status: {
            "description": meaning,
            "content": {"application/json": {"schema": Refusal.model_json_schema()}},
        }
        for status, meaning in REFUSALS.items()
    }
    responses[413]["content"]["text/plain"] = {}
    router = APIRouter(
        prefix=API_PREFIX.rstrip("/"),
        responses=responses,
        generate_unique_id_function=lambda route: route.name,
        # Only describes the token in OpenAPI: the gate checks it.
        dependencies=[Depends(HTTPBearer(auto_error=False))],
    )

    @router.post("/check")
    async def check(owner: Owner, body: asked.CheckRequest) -> CheckedPost:
        """Check one post. Only a false or misleading post gets a reply."""
        return (await workers.run(calls.check, owner, [body], body.only, body.style))[0]

    @router.post("/batch")
    async def batch(owner: Owner, body: asked.BatchRequest) -> list[CheckedPost]:
        """Check several posts, and get their reports in the same order."""
        return await workers.run(calls.check, owner, body.posts, body.only, body.style)

    @router.post("/reply")
    async def reply(owner: Owner, body: asked.ReplyToRequest) -> CheckedPost:
        """Draft a correction, or ask an unverified post for its source. Others get no reply."""
        return await workers.run(calls.reply, owner, body)

    @router.post("/chat")
    async def chat(owner: Owner, body: asked.ChatRequest) -> ChatAnswer:
        """Send one message of a conversation, which is saved under your name."""
        events: list[Any] = await workers.run(list, calls.chat(owner, body))
        return events[-1]

    @router.post("/chat/stream", response_class=EventSourceResponse)
    async def chat_stream(owner: Owner, body: asked.ChatRequest) -> AsyncIterator[ServerSentEvent]:
        """The same, as events: tool_started, tool_finished, partial, text; then answer or error."""
        try:
            async for event in workers.stream(calls.chat(owner, body)):
                fields = event.model_dump(mode="json")
                yield ServerSentEvent(event=fields["kind"], data=fields)
        except FORESEEN as error:
            failure = {"kind": "error", "detail": message_of(error)}
            yield ServerSentEvent(event="error", data=failure)

    @router.delete("/conversations/{conversation}", status_code=204)
    async def delete_conversation(owner: Owner, conversation: asked.ConversationId) -> None:
        """Erase one of your conversations, with its pictures."""
        await workers.run(calls.forget, owner, conversation)

    @router.get("/library/search")
    async def search_library(
        owner: Owner, q: asked.Query, limit: Annotated[int, Query(ge=1, le=MAX_HITS)] = 10
    ) -> list[Hit]:
        """The nearest fact-checks, best first. A hit may be about another claim."""
        return await workers.run(calls.search, owner, q, limit)

    @router.get("/health")
    def health() -> Health:
        """Answers even when the queue is full."""
        return Health(library=services.library.status())

    return router


class _McpEndpoint:
    def __init__(self, calls: Calls, workers: Workers) -> None:
        self._calls = calls
        self._workers = workers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from assistant.mcp_server import answer_over_http  # The SDK would slow the server's start.

        await answer_over_http(self._calls, self._workers, scope, receive, send)


async def _refuse_invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    """Names the fields, and never echoes their values, which may be huge."""
    if isinstance(error.body, bytes):  # FastAPI parses only what is declared as JSON.
        return JSONResponse({"detail": "Send JSON, with “Content-Type: application/json”."}, 422)
    faults = error.errors()[:NAMED_FAULTS]
    detail = " ".join(f"{'.'.join(map(str, f['loc']))[:100]}: {f['msg']}." for f in faults)
    too_large = any(fault["type"].endswith("too_long") for fault in faults)
    return JSONResponse({"detail": mended(detail)}, 413 if too_large else 422)


async def _refuse_unavailable(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": message_of(error)}, 503)
