"""Posts, pictures and commands that the tests of queues share."""

import io
import json
import os
import subprocess
import time

from PIL import Image, ImageDraw

from evaluation.local_cluster import POSTCHECK, THIS_CODE

HOAX = "Drinking boiled garlic water cures the coronavirus."
REWORDED_HOAX = "Good news: the coronavirus can be cured by a bowl of boiled garlic water!"
DEBUNKING = "No, boiled garlic water does not cure the coronavirus."
NEWS = "The Elm Street library will close for roof repairs on Monday."
CHATTER = "Good morning everyone, have a lovely weekend!"
POSTS = [HOAX, NEWS, DEBUNKING, CHATTER, REWORDED_HOAX]


def screenshot(text):
    picture = Image.new("RGB", (760, 120), "white")
    ImageDraw.Draw(picture).text((20, 40), text, "black", font_size=28)
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def write_posts(path, count):
    rows = ({"id": f"p{at}", "text": POSTS[at % len(POSTS)]} for at in range(count))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_reports(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def start_batch(folder, *arguments, settings=None):
    return subprocess.Popen(
        [*POSTCHECK, "batch", *map(str, arguments)],
        cwd=folder,
        env=os.environ | THIS_CODE | (settings or {}),
        stderr=subprocess.PIPE,
        text=True,
    )


def wait_for_first_reports(command, out):
    journal = out.with_name(f"{out.name}.progress")
    deadline = time.monotonic() + 600
    while not (journal.exists() and journal.stat().st_size):
        assert command.poll() is None, command.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return journal
