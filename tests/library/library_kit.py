"""A scripted embedder, a misbehaving web server and small records for the library's tests."""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import numpy as np

from retrieval.tidy import new_check, words


class WordEmbedder:
    """Bags of hashed words: texts that share words are near. It counts what it embeds."""

    def __init__(self, name="words", width=64):
        self.name, self.width, self.embedded = name, width, []

    def embed(self, texts):
        self.embedded += texts
        rows = np.full((len(texts), self.width), 1e-3, np.float32)
        for row, text in zip(rows, texts, strict=True):
            for word in words(text):
                row[zlib.crc32(word.encode()) % self.width] += 1
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def check(claim, rating="False", url=None, **fields):
    url = url or f"https://checks.example/{'-'.join(words(claim))}"
    return new_check(claim, url, fields.pop("publisher", "Example Checks"), rating, **fields)


def review(claim, rating="False", url=None, **fields):
    return {
        "@type": "ClaimReview",
        "claimReviewed": claim,
        "url": url or f"https://checks.example/{zlib.crc32(claim.encode())}",
        "author": {"name": "Example Checks"},
        "datePublished": "2026-03-04",
        "reviewRating": {"alternateName": rating},
        **fields,
    }


def data_feed(reviews):
    items = [{"item": None}, *({"item": [item]} for item in reviews)]
    return json.dumps({"@type": "DataFeed", "dataFeedElement": items}).encode()


def article(*paragraphs, markup=None, title="A check"):
    script = f'<script type="application/ld+json">{json.dumps(markup)}</script>' if markup else ""
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    head = f"<head><title>{title}</title>{script}</head>"
    return f"<html>{head}<body><article>{body}</article></body></html>".encode()


def best(library, query, owner="local"):
    return library.search([query], 1, owner)[0][0].check


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        self.query = {name: values[0] for name, values in parse_qs(parts.query).items()}
        self.server.requests.append(self)
        route = self.server.routes.get(parts.path)
        try:
            if callable(route):
                route(self)
            else:
                self.send(route or b"", 200 if route else 404)
        except ConnectionError:
            pass

    def send(self, body=b"", status=200, cut_at=None, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body[:cut_at])

    def stall(self):
        self.server.closing.wait(30)

    def drip(self):
        """Never silent for long, never finished."""
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while not self.server.closing.wait(0.05):
            self.wfile.write(b"x")

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """`routes` maps a path to its bytes, or to a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes, self.requests, self.closing = {}, [], threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def asked(self, path):
        return [request for request in self.requests if urlsplit(request.path).path == path]

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class StopsOnThirdTick(threading.Event):
    ticks = 0

    def wait(self, _):
        self.ticks += 1
        if self.ticks == 3:
            self.set()
        return self.is_set()


def in_turn(*answers):
    """A route that gives each answer once, and the last one from then on."""
    waiting = list(answers)
    return lambda request: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(request)
