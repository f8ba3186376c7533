"""Verdict rates, ranking and speed: python -m evaluation.verdicts CASES [--only SET ...]"""

import argparse
import random
import statistics
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from assistant.batch.runner import BATCH
from assistant.settings import Settings
from assistant.wiring import Services
from evaluation import verdict_cases
from evaluation.verdict_baselines import baselines
from evaluation.verdict_cases import Case, Method, rates
from retrieval.library import Library
from tools.verdict.assessor import Assessor
from training.examples import read_jsonl
from training.judge.public_posts import checkthat

SETS = ("posts", "development", "stance", "denials", "headlines", "covid", "time", "checkthat")
RATES_HEADER = "| Set | Method | Right | Caught | Accused | Posts a second |"


def print_rates(name: str, cases: list[Case], methods: dict[str, Method]) -> None:
    posts = [case.text for case in cases]
    for method, verdicts_of in methods.items():
        started = time.perf_counter()
        batches = (posts[start : start + BATCH] for start in range(0, len(posts), BATCH))
        found = rates(cases, [verdict for batch in batches for verdict in verdicts_of(batch)])
        speed = len(cases) / (time.perf_counter() - started)
        print(f"| {name} | {method} | {found.right} | {found.caught} | {found.accused} ", end="")
        print(f"| {speed:.1f} |", flush=True)


def print_supported(method: Method, cases: list[Case]) -> None:
    for name, is_debunk in (("Denials of real events", False), ("Debunks", True)):
        verdicts = method(
            [case.text for case in cases if ("supported" in case.accept) == is_debunk]
        )
        print(f"{name} called supported: {verdicts.count('supported')} of {len(verdicts)}")


def print_single_time(method: Method, cases: list[Case]) -> None:
    seconds = [timeit.timeit(partial(method, [case.text]), number=1) for case in cases]
    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=10)[-1]
    print(f"One warm verdict: median {median:.2f} s, 90th percentile {slow:.2f} s")


def checkthat_library(services: Services, cases: Path) -> Library:
    library = Library(services.settings.cache / "checkthat", services.library_embedder)
    library.import_file(cases / "checkthat-pool.jsonl")
    return library


def average_precision(ranking: list[str], gold: set[str]) -> float:
    ranks = [rank for rank, url in enumerate(ranking[:5], 1) if url in gold]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(gold)


def print_ranking(services: Services, cases: Path, split: str) -> None:
    library = checkthat_library(services, cases)
    assessor = Assessor(library, services.embedder, services.judge)
    urls = {row["id"]: row["url"] for row in read_jsonl(cases / "checkthat-pool.jsonl")}
    tweets, gold = zip(*checkthat(split), strict=True)
    rankings = {
        "hybrid search alone": [[h.check.url for h in hits] for hits in library.search(tweets, 5)],
        "Postcheck": [found.searched for found in assessor.assess(tweets)],
    }
    for name, ranked in rankings.items():
        score = statistics.mean(
            average_precision(ranking, {urls[id] for id in ids})
            for ranking, ids in zip(ranked, gold, strict=True)
        )
        print(f"CheckThat! {split}, MAP@5, {name}: {score:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="holds verdicts.jsonl and checkthat-pool.jsonl")
    parser.add_argument("--only", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--sample", type=int, help="posts of each set, at most")
    parser.add_argument("--split", choices=("Dev", "Dev-Test"), default="Dev-Test")
    parser.add_argument("--no-baselines", action="store_true")
    options = parser.parse_args()
    services = Services(Settings())
    services.library.fill()
    methods = {} if options.no_baselines else baselines(services)
    methods["Postcheck"] = lambda posts: [each.verdict for each in services.verdicts.assess(posts)]
    methods["Postcheck"](["Vaccines cause autism."])  # Loads the models before the clock starts.
    sets: dict[str, Callable[[], list[Case]]] = {
        "posts": lambda: verdict_cases.labelled_posts(options.cases / "verdicts.jsonl"),
        "development": lambda: verdict_cases.labelled_posts(verdict_cases.DEVELOPMENT),
        "stance": lambda: verdict_cases.labelled_posts(verdict_cases.STANCE),
        "denials": lambda: verdict_cases.labelled_posts(verdict_cases.DENIALS),
        "headlines": verdict_cases.ordinary_headlines,
        "covid": verdict_cases.covid_posts,
    }
    print(RATES_HEADER)
    for name, load in sets.items():
        if name in options.only:
            cases = load()
            random.Random(0).shuffle(cases)
            print_rates(name, cases[: options.sample], methods)
    if "denials" in options.only:
        print_supported(methods["Postcheck"], sets["denials"]())
    if "time" in options.only:
        print_single_time(methods["Postcheck"], sets["posts"]()[: options.sample])
    if "checkthat" in options.only:
        print_ranking(services, options.cases, options.split)


if __name__ == "__main__":
    main()
