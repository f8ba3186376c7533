"""The gate before every route: it turns away other sites and strangers, and names the user."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from assistant.web.accounts import Accounts

COOKIE = "postcheck_session"
LOCAL_OWNER = "local"
API_PREFIX = "/api/"
STATIC = "/page/static"
SIGN_IN = "/sign-in"
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
HEADERS = {
    # The browser itself keeps the page from reaching any other host. Gradio needs inline and eval.
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
        "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",  # A cited link's host is not looked up before a click.
}
CACHEABLE = ("/assets/", "/static/")  # Gradio's own files. All else may hold a post.


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Gate:
    """ASGI middleware. A request that passes has its user's name in `request.state.owner`."""

    def __init__(self, app: ASGIApp, accounts: Accounts) -> None:
        self._app = app
        self._accounts = accounts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if not scope["path"].startswith(CACHEABLE):
                    headers["Cache-Control"] = "no-store"
            await send(message)

        handler = self._refusal(HTTPConnection(scope)) or self._app
        await handler(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        path = request.scope["path"]
        if _comes_from_another_site(request):
            return _refuse(403, "Other web pages may not call Postcheck.")
        if not self._accounts.required:
            request.state.owner = LOCAL_OWNER
            if _is_addressed_to_localhost(request):
                return None
            return _refuse(403, "Without POSTCHECK_USERS, Postcheck answers only at localhost.")
        # With accounts any host name will do: a rebound name has neither the cookie nor a token.
        if path == SIGN_IN or path.startswith(f"{STATIC}/"):
            return None
        if path.startswith(API_PREFIX):
            scheme, _, token = request.headers.get("authorization", "").partition(" ")
            owner = self._accounts.token_owner(token) if scheme.lower() == "bearer" else None
            refusal = _refuse(401, "Send your token as “Authorization: Bearer TOKEN”.")
            refusal.headers["WWW-Authenticate"] = "Bearer"
        else:
            owner = self._accounts.session_owner(request.cookies.get(COOKIE, ""))
            refusal = RedirectResponse(SIGN_IN, 303) if path == "/" else _refuse(401, "Sign in.")
        request.state.owner = owner
        return None if owner else refusal


def _comes_from_another_site(request: HTTPConnection) -> bool:
    headers = request.headers
    site = headers.get("sec-fetch-site")
    if site is None:  # A program, or a browser on plain HTTP beyond localhost.
        origin = headers.get("origin")
        return origin is not None and origin.partition("://")[2] != headers.get("host")
    follows_a_link = (
        request.scope.get("method") == "GET"
        and request.scope["path"] in ("/", SIGN_IN)
        and headers.get("sec-fetch-dest") == "document"
    )
    return site not in ("same-origin", "none") and not follows_a_link


def _is_addressed_to_localhost(request: HTTPConnection) -> bool:
    """False for a name that was rebound to this machine, and for what a proxy passes on."""
    try:
        host = urlsplit(f"//{request.headers.get('host', '')}").hostname
    except ValueError:
        return False
    return is_loopback(host or "") and not any(name in request.headers for name in PROXY_HEADERS)


def _refuse(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
