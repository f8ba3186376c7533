"""What the page fetches outside Gradio's events. Each route serves only its own user's data."""

import io
import tempfile
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, HTTPException, Request, Response
from pydantic import NonNegativeInt

from assistant.batch.output import write_reports
from assistant.web.background import Background
from assistant.web.queue_run import QueueRun
from assistant.web.rendering import render
from models.errors import PostcheckError
from tools.misinfocorrect.length import length
from tools.misinfocorrect.record import Style

Table = Literal["csv", "xlsx", "jsonl"]
PREVIEW_PIXELS = (1400, 1400)
LONGEST_DRAFT = 5000


def page_routes(background: Background) -> APIRouter:
    router = APIRouter(prefix="/page", include_in_schema=False)
    services = background.services

    @router.get("/status")
    def status() -> dict[str, str]:
        """The HTML of each widget that follows the background work, by the widget's name."""
        status, notices = None, background.notices
        try:
            # Opening the library imports much, which the background thread is already doing.
            status = services.library.status() if background.started.is_set() else None
            is_stuck = status and not status.filled and status.progress is None
            problem = notices.failure if is_stuck else ""
        except PostcheckError as error:
            problem = str(error)
        return {
            name: render(name.replace("-", "_"), status=status, notices=notices, problem=problem)
            for name in ("banner", "library-badge", "library-status", "library-details")
        }

    @router.get("/pictures/{picture}")
    def picture(request: Request, picture: str) -> Response:
        """Drawn afresh: browsers cannot show HEIC, and an upload is never served as it came."""
        from tools.pictures.decoding import as_shown, open_picture

        try:
            shown = as_shown(
                open_picture(background.store.picture(request.state.owner, picture) or b"")
            )
        except PostcheckError as error:
            raise HTTPException(404, "There is no such picture.") from error
        shown.thumbnail(PREVIEW_PIXELS)
        shown.save(jpeg := io.BytesIO(), "JPEG", quality=88)
        return Response(jpeg.getvalue(), media_type="image/jpeg")

    @router.get("/conversations/{conversation}.md")
    def conversation(request: Request, conversation: str) -> Response:
        if not background.store.exchanges(request.state.owner, conversation):
            raise HTTPException(404, "There is no such conversation.")
        text = background.store.export(request.state.owner, conversation)
        return _attachment("postcheck-conversation.md", text.encode())

    @router.get("/library.{format}")
    def library(request: Request, format: Table) -> Response:
        return _written(
            f"postcheck-library.{format}",
            lambda path: services.library.export_file(path, request.state.owner),
        )

    def queue_of(request: Request) -> QueueRun:
        if run := background.queues.get(request.state.owner):
            return run
        raise HTTPException(404, "You have no queue.")

    @router.get("/queue.{format}")
    def queue(request: Request, format: Table) -> Response:
        reports = list(queue_of(request).reports)
        return _written(f"postcheck-queue.{format}", lambda path: write_reports(path, reports))

    @router.get("/queue/{place}")
    def queued_post(request: Request, place: NonNegativeInt) -> dict[str, str | None]:
        """The post as it came, for the page to send to the chat."""
        entries = queue_of(request).entries
        if place >= len(entries):
            raise HTTPException(404, "There is no such post.")
        post = entries[place].post()
        return {
            "text": post.text,
            "picture": b64encode(post.image).decode() if post.image else None,
        }

    @router.post("/length")
    def draft_length(
        text: Annotated[str, Body(max_length=LONGEST_DRAFT)], style: Annotated[Style, Body()]
    ) -> int:
        return length(text, style)

    return router


def _written(name: str, write: Callable[[Path], object]) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        return _attachment(name, path.read_bytes())


def _attachment(name: str, data: bytes) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(data, media_type="application/octet-stream", headers=disposition)
