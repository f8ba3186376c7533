"""Verdict rates, ranking and speed: python -m evaluation.verdicts CASES [--only SET ...]"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from assistant.settings import Settings
from assistant.wiring import Services
from evaluation import verdict_cases
from evaluation.verdict_baselines import baselines
from evaluation.verdict_cases import Case, Method, rates
from retrieval.library import Library
from retrieval.tidy import new_check
from tools.verdict.assessor import Assessor
from training.examples import read_jsonl
from training.judge.public_posts import checkthat

SETS = ("posts", "held-out", "headlines", "covid", "checkthat")
RATES_HEADER = "| Set | Method | Right | Caught | Accused | Median | Posts a second |"


def print_rates(name: str, cases: list[Case], methods: dict[str, Method]) -> None:
    for method, verdict_of in methods.items():
        verdicts, seconds = [], []
        for case in cases:
            started = time.perf_counter()
            verdicts.append(verdict_of(case.text))
            seconds.append(time.perf_counter() - started)
        found = rates(cases, verdicts)
        print(
            f"| {name} | {method} | {found.right} | {found.caught} | {found.accused} "
            f"| {statistics.median(seconds):.2f} s | {len(cases) / sum(seconds):.1f} |",
            flush=True,
        )


def checkthat_library(services: Services, cases: Path) -> Library:
    library = Library(services.settings.cache / "checkthat", services.library_embedder)
    library.add(
        new_check(row["claim"], url=row["url"], publisher="Snopes", rating="", title=row["title"])
        for row in read_jsonl(cases / "checkthat-pool.jsonl")
    )
    return library


def average_precision(ranking: list[str], gold: set[str]) -> float:
    ranks = [rank for rank, url in enumerate(ranking[:5], 1) if url in gold]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(gold)


def print_ranking(services: Services, cases: Path) -> None:
    library = checkthat_library(services, cases)
    assessor = Assessor(library, services.embedder, services.judge)
    urls = {row["id"]: row["url"] for row in read_jsonl(cases / "checkthat-pool.jsonl")}
    rankers: dict[str, Callable[[str], list[str]]] = {
        "hybrid search alone": lambda post: [h.check.url for h in library.search([post], 5)[0]],
        "Postcheck": lambda post: assessor.assess([post])[0].searched,
    }
    for name, rank in rankers.items():
        score = statistics.mean(
            average_precision(rank(tweet), {urls[id] for id in gold})
            for tweet, gold in checkthat("Dev-Test")
        )
        print(f"CheckThat! 2021 test, MAP@5, {name}: {score:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="holds verdicts.jsonl and checkthat-pool.jsonl")
    parser.add_argument("--only", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--sample", type=int, help="posts of each set, at most")
    options = parser.parse_args()
    services = Services(Settings())
    services.library.fill()
    methods = baselines(services)
    methods["Postcheck"] = lambda post: services.verdicts.assess([post])[0].verdict
    methods["Postcheck"]("Vaccines cause autism.")  # Loads the models before the clock starts.
    sets: dict[str, Callable[[], list[Case]]] = {
        "posts": lambda: verdict_cases.labelled_posts(options.cases),
        "held-out": lambda: verdict_cases.held_out_posts(services.library),
        "headlines": verdict_cases.ordinary_headlines,
        "covid": verdict_cases.covid_posts,
    }
    print(RATES_HEADER)
    for name, load in sets.items():
        if name in options.only:
            cases = load()
            random.Random(0).shuffle(cases)
            print_rates(name, cases[: options.sample], methods)
    if "checkthat" in options.only:
        print_ranking(services, options.cases)


if __name__ == "__main__":
    main()
