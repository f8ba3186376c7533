"""The sign-in form, which sets the session cookie that the gate reads."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from assistant.web.access import COOKIE, SIGN_IN
from assistant.web.accounts import SESSION_SECONDS, Accounts, TooManyGuesses
from assistant.web.rendering import render

Field = Annotated[str, Form()]


def sign_in_routes(accounts: Accounts) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get(SIGN_IN)
    async def form() -> Response:
        return _form() if accounts.required else RedirectResponse("/", 303)

    @router.post(SIGN_IN)
    async def sign_in(request: Request, name: Field = "", password: Field = "") -> Response:
        address = request.client.host if request.client else ""
        try:
            key = accounts.sign_in(name.strip(), password, address)
        except TooManyGuesses as error:
            return _form(name, str(error), 429)
        if key is None:
            return _form(name, "That name or password is wrong.", 401)
        response = RedirectResponse("/", 303)
        secure = request.url.scheme == "https"
        response.set_cookie(COOKIE, key, SESSION_SECONDS, secure=secure, httponly=True)
        return response

    @router.post("/sign-out")
    async def sign_out(request: Request) -> Response:
        accounts.sign_out(request.cookies.get(COOKIE, ""))
        response = RedirectResponse(SIGN_IN, 303)
        response.delete_cookie(COOKIE)
        return response

    return router


def _form(name: str = "", problem: str = "", status: int = 200) -> Response:
    return HTMLResponse(render("sign_in", name=name, problem=problem), status)
