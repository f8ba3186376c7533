"""Times short and long posts and small and large pictures through each door but the page's.

python -m evaluation.interfaces CASES    works on a copy of POSTCHECK_HOME's library
"""

import base64
import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

from assistant.report import Post
from evaluation.local_cluster import POSTCHECK, THIS_CODE, free_port, listening
from evaluation.queue_clients import api_client
from evaluation.queues import workplace
from evaluation.screenshots import rendered
from evaluation.speed import median_seconds, news_posts
from evaluation.verdict_cases import covid_posts, labelled_posts

EACH = 4  # Inputs of each kind: one for cold runs, and the rest for warm ones.
LONG = 10  # Tweets that follow the false post in a long one.


def inputs(cases: Path) -> dict[str, list[Post]]:
    labelled = labelled_posts(cases / "verdicts.jsonl")
    false = [case.text for case in labelled if case.accept == {"false"}][-3 * EACH :]
    tweets = [case.text for case in covid_posts()[-EACH * LONG :]]
    long = [" ".join([post, *tweets[row::EACH]]) for row, post in enumerate(false[1::3])]
    return {
        "short post": [Post("1", post) for post in false[::3]],
        "long post": [Post("1", post) for post in long],
        "screenshot": [Post("1", "", picture) for picture in rendered(false[2::3])],
        "small photo": news_posts(EACH),
        "large photo": news_posts(EACH, width=4000),
    }


def time_commands(folder: Path, settings: dict[str, str], kinds: dict[str, list[Post]]) -> None:
    def run(arguments: list[str]) -> None:
        command, environment = [*POSTCHECK, *arguments], os.environ | settings
        subprocess.run(command, env=environment, cwd=folder, check=True, capture_output=True)

    print(f"postcheck --help: {median_seconds(run, [['--help']] * 3):.2f} s")
    for kind, posts in kinds.items():
        rows = [{"text": post.text} for post in posts]
        for row, post in zip(rows, posts, strict=True):
            if post.image:
                row["image"] = secrets.token_hex(4)
                (folder / row["image"]).write_bytes(post.image)
        (folder / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
        image = ["--image", rows[0]["image"]] if posts[0].image else []
        check = median_seconds(run, [["check", posts[0].text, *image]])
        batch = median_seconds(run, [["batch", "posts.jsonl", "--out", f"{kind}.jsonl"]])
        print(f"{kind}, cold: check {check:.1f} s; a batch of {EACH} {batch:.1f} s", flush=True)


def time_api(folder: Path, settings: dict[str, str], kinds: dict[str, list[Post]]) -> None:
    port, token = free_port(), secrets.token_hex()
    command = [*POSTCHECK, "serve", "--port", str(port)]
    with (
        listening(command, port, folder, settings | {"POSTCHECK_TOKENS": f"timer:{token}"}),
        api_client(f"http://127.0.0.1:{port}", token) as client,
    ):

        def ask(request: tuple[str, Post]) -> None:
            route, post = request
            image = base64.b64encode(post.image).decode() if post.image else None
            client.post(route, json={"text": post.text, "image": image}).raise_for_status()

        for kind, (first, *rest) in kinds.items():
            for route in ("/check", "/chat"):
                cold = median_seconds(ask, [(route, first)])
                warm = median_seconds(ask, [(route, post) for post in rest])
                print(f"{kind}, /api{route}: first {cold:.1f} s; warm {warm:.1f} s", flush=True)


def main(cases: Path) -> None:
    kinds = inputs(cases)
    with workplace() as folder:
        settings = THIS_CODE | {
            "POSTCHECK_HOME": str(folder / "home"),
            "POSTCHECK_DAILY_SYNC": "false",
            "POSTCHECK_OPEN_BROWSER": "false",
        }
        time_api(folder, settings, kinds)
        time_commands(folder, settings, kinds)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
