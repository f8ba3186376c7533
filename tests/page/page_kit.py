"""Runs the real server on a loopback port, inside the tests' own process."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from assistant.web.accounts import Accounts
from assistant.web.server import build_app


@contextmanager
def running(background, accounts=None):
    app = build_app(background, accounts or Accounts(None, None))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(30)
