"""Times the page in Chromium: the server's start, then how soon each answer is on screen.

python -m evaluation.page CASES_FOLDER
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.request import urlopen

import numpy as np
from playwright.sync_api import Page, sync_playwright

from assistant.report import Post
from evaluation.screenshots import rendered
from evaluation.speed import news_posts
from training.examples import read_jsonl

APP = Path(__file__).parent.parent / "app.py"
WARM_UP_POSTS = 3
POSTS_IN_A_LONG_ONE = 4
FOLLOW_UPS = ("Why?", "Shorter", "Community Note")
MOMENTS = ("progress", "something to read", "verdict or answer", "whole answer")
# Timed inside the browser, from the press of Send to the frame in which each of MOMENTS is drawn.
TIME_ONE_MESSAGE = """async (text) => {
  const started = performance.now();
  const answer = `.answer:nth-child(${document.querySelector("#transcript").children.length + 2})`;
  const when = async (selector) => {
    do await new Promise(requestAnimationFrame); while (!document.querySelector(selector));
    return (performance.now() - started) / 1000;
  };
  document.querySelector("#composer textarea").value = text;
  document.querySelector("#send").click();
  const read = `${answer} > .parts > *`;
  return Promise.all([answer, read, `${read}:not(.closest)`, "body:not([data-busy])"].map(when));
}"""
Timings = list[list[float]]


def time_conversation(page: Page, post: str, follow_ups: Sequence[str] = ()) -> Timings:
    """The post's timings, then those of the follow-ups if the post got a draft."""
    page.wait_for_selector("#welcome")
    timings = [page.evaluate(TIME_ONE_MESSAGE, post)]
    if page.locator(".draft").count():
        timings += [page.evaluate(TIME_ONE_MESSAGE, message) for message in follow_ups]
    page.click("#conversations [aria-current] [data-delete]")
    return timings


def time_picture(page: Page, post: Post) -> list[float]:
    assert post.image
    page.wait_for_selector("#welcome")
    page.set_input_files(
        "#composer input", {"name": "picture", "mimeType": "image/png", "buffer": post.image}
    )
    return time_conversation(page, post.text)[0]


def time_page(page: Page, posts: list[str]) -> dict[str, Timings]:
    for post in posts[:WARM_UP_POSTS]:
        time_conversation(page, post)
    posts = posts[WARM_UP_POSTS:]
    conversations = [time_conversation(page, post, FOLLOW_UPS) for post in posts]
    step = POSTS_IN_A_LONG_ONE
    long_posts = [" ".join(posts[start : start + step]) for start in range(0, len(posts), step)]
    return {
        "posts": [timings[0] for timings in conversations],
        "follow-ups": [timing for timings in conversations for timing in timings[1:]],
        "long posts": [time_conversation(page, post)[0] for post in long_posts],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--posts", type=int, default=30)
    parser.add_argument("--pictures", type=int, default=3, help="of each kind")
    arguments = parser.parse_args()
    cases = read_jsonl(arguments.cases / "verdicts.jsonl")
    wanted = arguments.posts + WARM_UP_POSTS
    posts = [case["text"] for case in cases[:: max(1, len(cases) // wanted)]][:wanted]

    count = arguments.pictures + 1  # The first of each kind loads its models.
    pictures = {
        "screenshots": [Post("", "", image) for image in rendered(posts[:count])],
        "photos": news_posts(count),
    }

    quiet = os.environ | {"POSTCHECK_OPEN_BROWSER": "false", "POSTCHECK_DAILY_SYNC": "false"}
    started = time.monotonic()
    command = [sys.executable, str(APP), "--port", "0"]
    with subprocess.Popen(command, env=quiet, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = next(word for word in server.stdout.readline().split() if "://" in word)
            urlopen(address).close()
            print(f"The page is served after {time.monotonic() - started:.1f} s.")
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(
                    executable_path=shutil.which("chromium")
                ).new_page()
                page.on("dialog", lambda dialog: dialog.accept())
                page.goto(address)
                by_kind = time_page(page, posts)
                for kind, examples in pictures.items():
                    by_kind[kind] = [time_picture(page, post) for post in examples][1:]
        finally:
            server.terminate()
    for kind, timings in by_kind.items():
        print(f"{len(timings)} {kind}")
        for name, seconds in zip(MOMENTS, zip(*timings, strict=True), strict=False):
            median, slow = np.percentile(seconds, [50, 90])
            print(f"  {name}: median {median:.2f} s, 90th percentile {slow:.2f} s")


if __name__ == "__main__":
    main()
