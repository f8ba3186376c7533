"""Mounts Gradio with only the routes that the page needs, and each session tied to one user.

Gradio's upload folder and file route are shared by everyone who is signed in, so they stay shut:
files come as bytes inside an event, and go out through routes that know their owner.
"""

from collections import OrderedDict

import gradio as gr
from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.telemetry import TelemetryConfig
from pydantic import BaseModel, ValidationError

from assistant.web.access import STATIC
from assistant.web.rendering import STATIC_FOLDER

PAGE_ROUTES = {
    "/",
    "/config",
    "/theme.css",
    "/favicon.ico",
    "/manifest.json",
    "/assets/{path:path}",
    "/static/{path:path}",
    "/gradio_api/info",
    "/gradio_api/app_id",
}
EVENT_ROUTES = {"/gradio_api/queue/join", "/gradio_api/queue/data", "/gradio_api/cancel"}
REMEMBERED_SESSIONS = 10_000
NO_TELEMETRY = TelemetryConfig(tracing=False, metrics=False, logs=False, auto_configure=False)
FONT = gr.themes.LocalFont("IBM Plex Sans", weights=(400, 700))  # Ships inside Gradio.
# For the sign-in form, which comes before Gradio's own routes are open.
FONT_FILES = ("gradio", "templates/frontend/static/fonts/IBMPlexSans")
STYLES = ("base", "layout", "answer", "panels", "queue")


class EventCall(BaseModel):
    session_hash: str
    data: list[bool | str | None] = []  # Gradio would read an object here as a file to fetch.


class Guard:
    def __init__(self) -> None:
        self._session_owners: OrderedDict[str, str] = OrderedDict()

    async def __call__(self, request: Request) -> None:
        path = request.scope["path"]
        if path in EVENT_ROUTES:
            await self._claim_session(request)
            return
        is_needed = not PAGE_ROUTES.isdisjoint([path, request.scope["route"].path])
        if not is_needed or "deep_link" in request.query_params:  # That names a server folder.
            raise HTTPException(404)

    async def _claim_session(self, request: Request) -> None:
        try:
            if request.method == "GET":
                call = EventCall.model_validate(dict(request.query_params))
            else:
                call = EventCall.model_validate_json(await request.body())
        except ValidationError as error:
            raise HTTPException(422, "The page sends no such event.") from error
        owners = self._session_owners
        if owners.setdefault(call.session_hash, request.state.owner) != request.state.owner:
            raise HTTPException(403, "That session is another user's.")
        owners.move_to_end(call.session_hash)
        if len(owners) > REMEMBERED_SESSIONS:
            owners.popitem(last=False)


def mount_page(app: FastAPI, page: gr.Blocks) -> None:
    """Each switch is given, because Gradio would otherwise take it from the environment."""
    styles = "".join((STATIC_FOLDER / f"{name}.css").read_text("utf-8") for name in STYLES)
    scripts = sorted(file.name for file in STATIC_FOLDER.glob("*.js"))
    preloads = "".join(f'<link rel="modulepreload" href="{STATIC}/{name}">' for name in scripts)
    shell = f'<script type="module" src="{STATIC}/shell.js"></script>'
    gr.mount_gradio_app(
        app,
        page,
        path="/",
        app_kwargs={
            "dependencies": [Depends(Guard())],
            "openapi_url": None,
            "telemetry": NO_TELEMETRY,
        },
        theme=gr.themes.Base(font=[FONT, "sans-serif"], font_mono=["monospace"]),
        head=f"<style>{styles}</style>{preloads}{shell}",
        favicon_path=str(STATIC_FOLDER / "logo.svg"),
        footer_links=[],
        run_history=False,  # It would keep posts in the browser's storage.
        show_error=False,
        ssr_mode=False,
        enable_monitoring=False,
        pwa=False,
        mcp_server=False,
    )
