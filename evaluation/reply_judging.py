"""Blind judging of the replies that `evaluation.replies --only drafter chat` last wrote.

python -m evaluation.reply_judging sheet > sheet.txt    the replies, with their writers hidden
python -m evaluation.reply_judging tally LABELS         lines such as "7 fit unfaithful A"

A line has the post's number, a label for each reply (fit, unfit, or unfaithful, which is also
unfit) and, for a pair, the better one or "=". The rival's int8 runtime now and then writes noise,
which is no fault of the model: a reply labelled "noise" is left out, with its pair.
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from evaluation.replies import outputs_file
from training.examples import read_jsonl


def entries() -> list[list[tuple[str, dict[str, Any]]]]:
    """For each post its replies, each with its writer, in an order that the texts decide."""
    rivals = {row["post"]: row for row in read_jsonl(outputs_file("chat"))}
    found = []
    for row in read_jsonl(outputs_file("drafter")):
        replies = [("drafter", row)]
        if row["post"] in rivals:
            replies.append(("chat", rivals[row["post"]]))
        random.Random(row["reply"]).shuffle(replies)
        found.append(replies)
    return found


def print_sheet() -> None:
    for number, replies in enumerate(entries()):
        row = replies[0][1]
        print(f"{number} [{row['style']}] {row['post']}")
        print(
            f"  {row['checker']}, {row['rating']}: {row['claim']} | {row['reason'] or 'No reason.'}"
        )
        for letter, (_, each) in zip("AB", replies, strict=False):
            print(f"  {letter}: {each['reply'].replace(each['url'], '').strip()}")


def print_tally(labels: Path) -> None:
    posts = entries()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    preferred: Counter[str] = Counter()
    for number, *marks in map(str.split, labels.read_text("utf-8").splitlines()):
        writers = [writer for writer, _ in posts[int(number)]]
        for writer, mark in zip(writers, marks, strict=False):
            counts[writer][mark] += mark != "noise"
        if len(writers) == 2 and "noise" not in marks:
            preferred["neither" if marks[2] == "=" else writers["AB".index(marks[2])]] += 1
    for writer, count in counts.items():
        faithful = count.total() - count["unfaithful"]
        print(f"{writer}: of {count.total()}, {count['fit']} fit to send and {faithful} faithful")
    print(f"preferred, of {preferred.total()} pairs: {dict(preferred)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["sheet", "tally"])
    parser.add_argument("labels", type=Path, nargs="?")
    options = parser.parse_args()
    if options.step == "sheet":
        print_sheet()
    else:
        print_tally(options.labels)
