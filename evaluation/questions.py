"""Compares ways of answering a free-form question from a fact-check's reason.

python -m evaluation.questions WAY [--skip N] [--questions N]

WAY is `reader`, the chat model on `ctranslate2` or `transformers`, or `both`: the reader, and then
the chat model for what the reader declines. The last 24 questions are indirect ones.
The questions are model-written, and the reason answers every second one. An answer is right if
it has that question's key words, or if it declines a question that the reason does not answer.
"""

import argparse
import time
from pathlib import Path
from statistics import median

from assistant.conversation.actions.questions import ANSWERS, checked_answer, passage
from assistant.settings import Settings
from assistant.wiring import Services
from training.examples import read_jsonl

RUNTIMES = ("ctranslate2", "transformers")
QUESTIONS = Path(__file__).with_suffix(".jsonl")


def answer(services: Services, way: str, row: dict[str, str]) -> str:
    if way in ("reader", "both"):
        (chance,) = services.reader.answers(
            row["question"], [passage(row["claim"], row["evidence"])]
        )
        if chance >= ANSWERS or way == "reader":
            return row["evidence"] if chance >= ANSWERS else ""
    return " ".join(checked_answer(services, row["question"], [row["evidence"]]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=["reader", "both", *RUNTIMES])
    parser.add_argument("--skip", type=int, default=0)
    parser.add_argument("--questions", type=int)
    options = parser.parse_args()
    services = Services(Settings(chat_runtime=options.way if options.way in RUNTIMES else "auto"))
    right, seconds = [], []
    for row in read_jsonl(QUESTIONS)[options.skip :][: options.questions]:
        started = time.perf_counter()
        text = answer(services, options.way, row)
        seconds.append(time.perf_counter() - started)
        right.append(row["answer"].lower() in text.lower() if row["answer"] else not text)
        print(f"{right[-1]}, {seconds[-1]:.1f} s: {row['question']} → {text or '-'}", flush=True)
    # The first question also loads the model.
    print(f"right: {sum(right)} of {len(right)}; median {median(seconds[1:]):.2f} s")


if __name__ == "__main__":
    main()
