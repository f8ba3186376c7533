"""Many users at once, against a server of the benchmark's own on loopback."""

import secrets
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from evaluation.local_cluster import POSTCHECK, THIS_CODE, free_port, listening

MOST_ROUNDS = 200  # For each client.
TIMEOUT_SECONDS = 100


def load_server(folder: Path, texts: list[str], clients: int, seconds: float) -> str:
    tokens = [secrets.token_hex() for _ in range(clients)]
    password, port = secrets.token_hex(), free_port()
    settings = THIS_CODE | {
        "POSTCHECK_HOME": str(folder / "home"),
        "POSTCHECK_TOKENS": ",".join(f"user{at}:{token}" for at, token in enumerate(tokens)),
        "POSTCHECK_USERS": f"reader:{password}",
        "POSTCHECK_DAILY_SYNC": "false",
        "POSTCHECK_OPEN_BROWSER": "false",
    }
    address = f"http://127.0.0.1:{port}"
    command = [*POSTCHECK, "serve", "--port", str(port)]
    with listening(command, port, folder, settings) as server, ThreadPoolExecutor(clients) as pool:
        with api_client(address, tokens[0]) as first:
            first.post("/check", json={"text": texts[0]}).raise_for_status()  # Loads the models.
        end = time.monotonic() + seconds
        users = [
            pool.submit(act_as_user, address, token, texts[at::clients], end)
            for at, token in enumerate(tokens)
        ]
        waits = _open_the_page(address, password, end)
        outcomes = sum((user.result() for user in users), Counter[str]())
        megabytes = server.memory_info().rss / 1e6
    return (
        f"{clients} clients for {seconds} s: {dict(outcomes)}. The page answered {len(waits)} "
        f"times, in a median of {statistics.median(waits):.2f} s and at worst {max(waits):.2f} s. "
        f"Server: {megabytes:.0f} MB."
    )


def api_client(address: str, token: str) -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=f"{address}/api", headers=headers, timeout=TIMEOUT_SECONDS)


def act_as_user(address: str, token: str, texts: list[str], end: float) -> Counter[str]:
    """Checks a post, chats about it and asks for its sources. All users name one conversation."""
    outcomes: Counter[str] = Counter()
    mark = f"#{secrets.token_hex(3)}"
    with api_client(address, token) as client:
        for number in range(MOST_ROUNDS):
            post = f"{texts[number % len(texts)]} {mark}"
            for path, body in [
                ("/check", {"text": post}),
                ("/chat", {"conversation": "one", "text": f"Check this post: {post}"}),
                ("/chat", {"conversation": "one", "text": "Show me the sources"}),
            ]:
                if time.monotonic() > end:
                    return outcomes
                outcomes[_outcome(client, path, body, mark)] += 1
    return outcomes


def _outcome(client: httpx.Client, path: str, body: dict[str, str], mark: str) -> str:
    try:
        response = client.post(path, json=body)
    except httpx.TransportError as error:
        return type(error).__name__
    if response.status_code != 200:
        time.sleep(int(response.headers.get("Retry-After", 1)))
        return f"HTTP {response.status_code}"
    answer = response.json()
    if (report := answer.get("report", answer)) is None:
        return "answer without a report"
    if report["error"]:
        return f"error: {report['error']}"
    return "own report" if mark in report["text"] else "MIXED UP"


def _open_the_page(address: str, password: str, end: float) -> list[float]:
    waits = []
    with httpx.Client(base_url=address, timeout=TIMEOUT_SECONDS) as browser:
        browser.post("/sign-in", data={"name": "reader", "password": password})
        while (began := time.monotonic()) < end:
            browser.get("/").raise_for_status()
            browser.get("/page/status").raise_for_status()
            waits.append(time.monotonic() - began)
            time.sleep(1)
    return waits
