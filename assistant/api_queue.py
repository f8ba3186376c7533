"""The API's bounded queue: a few requests run, some wait, and the rest are told to come back."""

import asyncio
import threading
from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

RUNNING = 2  # One request already uses every core; the second keeps a slow one from blocking all.
PLACES = 24
PLACES_PER_USER = 8
RETRY_SECONDS = 2
Result = TypeVar("Result")


class Workers:
    """Threads of the API's own, so that its load never takes the page's."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(RUNNING, "postcheck-api")

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.wrap_future(self._threads.submit(work, *arguments))

    async def stream(self, items: Generator[Result, None, None]) -> AsyncIterator[Result]:
        """Runs the whole generator on one thread, and closes it once nobody listens."""
        loop = asyncio.get_running_loop()
        ready: asyncio.Queue[Result | None] = asyncio.Queue()
        abandoned = threading.Event()

        def drain() -> None:
            with closing(items):
                for item in items:
                    if abandoned.is_set():
                        return
                    loop.call_soon_threadsafe(ready.put_nowait, item)

        job = asyncio.wrap_future(self._threads.submit(drain))
        job.add_done_callback(lambda _: ready.put_nowait(None))
        try:
            while (item := await ready.get()) is not None:
                yield item
            await job
        finally:
            abandoned.set()
            job.cancel()


class Admission:
    """ASGI middleware. It refuses before the body is read, so that memory is bounded too."""

    def __init__(self, app: ASGIApp, prefix: str, exempt: Collection[str]) -> None:
        self._app = app
        self._prefix = prefix
        self._exempt = exempt
        self._places: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if not path.startswith(self._prefix) or path in self._exempt:
            await self._app(scope, receive, send)
            return
        owner = scope["state"]["owner"]
        if self._places[owner] >= PLACES_PER_USER or self._places.total() >= PLACES:
            detail = (
                f"The queue is full: it holds {PLACES} requests, at most {PLACES_PER_USER} of "
                f"them one user's. Try again in {RETRY_SECONDS} seconds."
            )
            busy = JSONResponse({"detail": detail}, 429, {"Retry-After": str(RETRY_SECONDS)})
            await busy(scope, receive, send)
            return
        self._places[owner] += 1
        try:
            await self._app(scope, receive, send)
        finally:
            self._places[owner] -= 1
