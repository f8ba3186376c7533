"""Times the page in Chromium: the server's start, then how soon a post's answer is on screen.

python -m evaluation.page CASES_FOLDER
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import Page, sync_playwright

from training.examples import read_jsonl

APP = Path(__file__).parent.parent / "app.py"
WARM_UP_POSTS = 3
# Timed inside the browser, from the press of Send to the frame in which each thing is drawn.
TIME_ONE_POST = """async (text) => {
  const started = performance.now();
  const when = async (selector) => {
    do await new Promise(requestAnimationFrame); while (!document.querySelector(selector));
    return (performance.now() - started) / 1000;
  };
  document.querySelector("#composer textarea").value = text;
  document.querySelector("#send").click();
  const [progress, verdict] = [await when(".answer"), await when(".answer .parts > *")];
  return [progress, verdict, await when("body:not([data-busy])")];
}"""


def time_post(page: Page, text: str) -> list[float]:
    page.click("#new-check")
    page.wait_for_selector("#welcome")
    seconds: list[float] = page.evaluate(TIME_ONE_POST, text)
    page.click("#conversations [aria-current] [data-delete]")
    page.wait_for_selector("#welcome")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--posts", type=int, default=30)
    arguments = parser.parse_args()
    cases = read_jsonl(arguments.cases / "verdicts.jsonl")
    wanted = arguments.posts + WARM_UP_POSTS
    posts = [case["text"] for case in cases[:: max(1, len(cases) // wanted)]][:wanted]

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
                timings = [time_post(page, post) for post in posts][WARM_UP_POSTS:]
        finally:
            server.terminate()
    for name, seconds in zip(
        ("progress", "verdict", "whole answer"), zip(*timings, strict=True), strict=True
    ):
        slow = statistics.quantiles(seconds, n=10)[-1]
        print(f"{name}: median {statistics.median(seconds):.2f} s, 90th percentile {slow:.2f} s")


if __name__ == "__main__":
    main()
