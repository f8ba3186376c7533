"""How often the harm warning fires, on model-written posts: python -m evaluation.harm"""

from pathlib import Path

from assistant.settings import Settings
from assistant.wiring import Services
from evaluation.verdict_cases import Share
from tools.verdict.harm import WARNINGS
from training.examples import read_jsonl

POSTS = Path(__file__).with_name("harm-posts.jsonl")


def report(services: Services) -> None:
    rows = read_jsonl(POSTS)
    assessments = services.verdicts.assess([row["text"] for row in rows])
    results = [(row["label"], each.harm_kind) for row, each in zip(rows, assessments, strict=True)]
    harmful = [(label, kind) for label, kind in results if label in WARNINGS]
    outcomes = {
        "Harmful posts with a warning": [kind is not None for _, kind in harmful],
        "with the right one": [kind == label for label, kind in harmful],
        "Other posts with one": [bool(kind) for label, kind in results if label not in WARNINGS],
    }
    for name, found in outcomes.items():
        print(f"{name}: {Share(sum(found), len(found))}")


if __name__ == "__main__":
    services = Services(Settings())
    services.library.fill()
    report(services)
