"""Postcheck beside the plain stack, in one run: python -m evaluation.speed CASES [--posts N]"""

import argparse
import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from assistant.checking import check_posts
from assistant.report import Post
from assistant.settings import Settings
from assistant.wiring import Services
from evaluation.plain_stack import plain_verdict
from evaluation.verdict_cases import Case, labelled_posts, ordinary_headlines, rates
from models.chat import LocalChat
from models.chat_transformers import TransformersChat

WARM_UP = "Lemons cure cancer better than chemotherapy."


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command_seconds(*arguments: str) -> float:
    command = [sys.executable, "-m", "assistant.cli", *arguments]
    run = partial(subprocess.run, command, check=True, capture_output=True)
    return statistics.median(seconds(run) for _ in range(3))


def time_in_turn(name: str, verdict_of: Callable[[str], str], cases: list[Case]) -> None:
    verdicts, times = [], []
    for case in cases:
        started = time.perf_counter()
        verdicts.append(verdict_of(case.text))
        times.append(time.perf_counter() - started)
    print(
        f"{name}: median {statistics.median(times):.1f} s, caught {rates(cases, verdicts).caught}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="holds verdicts.jsonl")
    parser.add_argument("--posts", type=int, default=10, help="false posts to answer")
    options = parser.parse_args()
    settings = Settings()
    services = Services(settings)
    services.library.fill()

    def postcheck(text: str) -> str:
        return check_posts(services, [Post("1", text)])[0].verdict or "error"

    postcheck(WARM_UP)
    print(f"postcheck --help: {command_seconds('--help'):.2f} s")
    print(f"postcheck check, from start to whole answer: {command_seconds('check', WARM_UP):.1f} s")
    headlines = ". ".join(case.text for case in ordinary_headlines())
    for size in (3_000, 20_000):
        print(f"{size:,} characters: {seconds(partial(postcheck, headlines[:size])):.1f} s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # Linux counts kilobytes.
    print(f"Peak memory on text: {peak:.1f} GB")

    # Only a false post gets the whole answer, with a draft.
    cases = labelled_posts(options.cases / "verdicts.jsonl")
    false_posts = [case for case in cases if case.accept == {"false"}]
    cases = random.Random(0).sample(false_posts, options.posts)
    time_in_turn("Postcheck", postcheck, cases)
    for runtime, chat in (
        ("CTranslate2 int8", LocalChat(settings.cache, settings.chat_model)),
        ("transformers", TransformersChat(settings.chat_model)),
    ):
        chat.complete([{"role": "user", "content": "Hello"}], max_tokens=1)
        plain = partial(plain_verdict, services.library, chat)
        time_in_turn(f"The plain stack, {runtime}", plain, cases)


if __name__ == "__main__":
    main()
