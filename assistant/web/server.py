"""One server for the chat page and the HTTP API, behind one gate."""

import errno
import os
import socket
import sys
import threading
import webbrowser
from typing import TYPE_CHECKING

import uvicorn

from assistant.settings import Settings
from assistant.web.access import is_loopback
from assistant.web.accounts import Accounts
from models.errors import PostcheckError

if TYPE_CHECKING:
    from fastapi import FastAPI

    from assistant.web.background import Background

MAX_BODY_BYTES = 36 * 1024 * 1024  # The largest picture, in base64, with its message.
NO_ANALYTICS = {
    "GRADIO_ANALYTICS_ENABLED": "False",
    # Even then, Gradio would tabulate its last 10,000 events after each new one.
    "GRADIO_ANALYTICS_MAX_EVENTS": "1",
    "GRADIO_ANALYTICS_CACHE_FREQUENCY": str(sys.maxsize),
}


def serve(settings: Settings, host: str = "127.0.0.1", port: int = 7860) -> None:
    """Run until interrupted. Models and the library load in the background."""
    accounts = Accounts(settings.users, settings.tokens)
    if not is_loopback(host) and not accounts.required:
        raise PostcheckError(
            f"Listening on {host or 'every address'} would let other machines in, so it needs a "
            "login. Set POSTCHECK_USERS=name:password for the page, and "
            "POSTCHECK_TOKENS=name:token for the API."
        )
    with _listen(host, port) as listener:
        # Imported only now, so that both refusals come at once.
        from assistant.web.background import Background
        from assistant.wiring import Services

        background = Background(Services(settings))
        config = uvicorn.Config(
            build_app(background, accounts),
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=2,
        )
        address = _address(host, listener.getsockname()[1])
        print(f"Postcheck is at {address} (Ctrl+C stops it).", flush=True)
        if settings.open_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with background.running():
            uvicorn.Server(config).run([listener])


def build_app(background: "Background", accounts: Accounts) -> "FastAPI":
    os.environ.update(NO_ANALYTICS)
    from fastapi import FastAPI
    from fastapi.staticfiles import StaticFiles
    from starlette.middleware.body_limit import RequestBodyLimitMiddleware

    from assistant.api import add_api
    from assistant.web.access import API_PREFIX, STATIC, Gate
    from assistant.web.mounting import FONT_FILES, NO_TELEMETRY, mount_page
    from assistant.web.page import build_page
    from assistant.web.rendering import STATIC_FOLDER
    from assistant.web.routes import page_routes
    from assistant.web.sign_in import sign_in_routes

    app = FastAPI(
        title="Postcheck",
        openapi_url=f"{API_PREFIX}openapi.json",
        docs_url=None,  # Both documentation pages would load scripts from other hosts.
        redoc_url=None,
        telemetry=NO_TELEMETRY,
    )
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.add_middleware(Gate, accounts=accounts)
    app.include_router(sign_in_routes(accounts))
    app.include_router(page_routes(background))
    add_api(app, background.services, lambda: background.assistant)
    app.mount(f"{STATIC}/fonts", StaticFiles(packages=[FONT_FILES]))
    app.mount(STATIC, StaticFiles(directory=STATIC_FOLDER))
    mount_page(app, build_page(background, accounts.required))
    return app


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise PostcheckError(
                f"Port {port} is in use. Postcheck may be running already, at "
                f"{_address(host, port)}. If not, choose another port with --port."
            ) from error
        raise PostcheckError(f"Could not listen on {host}, port {port}: {error}") from error


def _address(host: str, port: int) -> str:
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in the server's own terminal."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, displays))
