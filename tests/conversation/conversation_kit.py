"""Posts that the starter set answers, and stand-ins for a chat model and a model server."""

import copy
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from assistant.conversation.store import new_id
from models.chat import ChatModel

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KNUCKLES = "Cracking your knuckles causes arthritis."
KNUCKLES_URL = "cracking-knuckles-arthritis"
WALL = "The Great Wall of China is the only man-made structure that can be seen from the Moon."
WALL_URL = "great-wall-from-moon"
LOCAL_RUMOUR = "The council is demolishing the Fennimore Street footbridge next Tuesday."


class Chat:
    """One user's conversation."""

    def __init__(self, assistant, owner=None):
        self.assistant, self.owner, self.id = assistant, owner or new_id(), new_id()

    def events(self, text, image=None, **options):
        return self.assistant.respond(self.owner, self.id, text, image, **options)

    def __call__(self, text, image=None, **options):
        return list(self.events(text, image, **options))[-1]

    @property
    def saved(self):
        return self.assistant.store.exchanges(self.owner, self.id)


def variant(services, parts=(), **settings):
    """Services that share the loaded models, with other settings or some parts replaced."""
    assert services.verdicts and services.replies and services.pictures
    other = copy.copy(services)
    other.settings = services.settings.model_copy(update=settings)
    vars(other).pop("chat_model", None)
    vars(other).update(parts)
    return other


class Scripted(ChatModel):
    def __init__(self, answer):
        self.answer = answer

    def stream(self, messages, max_tokens=0):
        yield from (f"{word} " for word in self.answer.split())


class Broken:
    """A tool whose every method raises."""

    def __init__(self, error):
        self.error = error

    def __getattr__(self, name):
        def fail(*_):
            raise self.error

        return fail


@contextmanager
def loopback_server(answer):
    """Yields its address and the requests so far. `answer(body)` gives a status and a body."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append((self.headers, body))
            status, payload = answer(body)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(payload).encode())

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
