"""The posts that verdicts are measured on, and the three rates."""

import gzip
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from training.datasets import dataset
from training.examples import read_jsonl
from training.judge.public_posts import RAW, read_rows

HEADLINES = (
    f"{RAW}/bhargaviparanjape/clickbait/203d979a81545ae6160ff45ffdac83e74469c97a"
    "/dataset/non_clickbait_data.gz"
)
COVID_POSTS = (
    f"{RAW}/diptamath/covid_fake_news/030deba36d118c124709fd72d7d5f14c7bc69053"
    "/data/Constraint_Val.csv"
)
DEVELOPMENT = Path(__file__).with_name("verdict-posts.jsonl")
STANCE = Path(__file__).with_name("stance-posts.jsonl")
DENIALS = Path(__file__).with_name("denial-posts.jsonl")
ACCUSING = frozenset({"false", "misleading"})
INNOCENT = frozenset({"unverified", "supported", "no_claim"})

Method = Callable[[Sequence[str]], list[str]]  # From posts to their verdicts.


@dataclass(frozen=True)
class Case:
    text: str
    accept: frozenset[str]


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    def __str__(self) -> str:
        return f"{self.count / self.total:.1%} ({self.count}/{self.total})" if self.total else "-"


@dataclass(frozen=True)
class Rates:
    right: Share
    caught: Share
    accused: Share

    def __str__(self) -> str:
        return f"right {self.right}, caught {self.caught}, accused {self.accused}"


def rates(cases: Sequence[Case], verdicts: Sequence[str]) -> Rates:
    results = list(zip(cases, verdicts, strict=True))
    guilty = [verdict in ACCUSING for case, verdict in results if case.accept & ACCUSING]
    innocent = [verdict in ACCUSING for case, verdict in results if not case.accept & ACCUSING]
    return Rates(
        Share(sum(verdict in case.accept for case, verdict in results), len(results)),
        Share(sum(guilty), len(guilty)),
        Share(sum(innocent), len(innocent)),
    )


def labelled_posts(file: Path) -> list[Case]:
    return [Case(row["text"], frozenset(row["accept"])) for row in read_jsonl(file)]


def ordinary_headlines() -> list[Case]:
    lines = gzip.decompress(dataset(HEADLINES).read_bytes()).decode().splitlines()
    sample = random.Random(0).sample([line for line in lines if line.strip()], 2000)
    return [Case(line, INNOCENT) for line in sample]


def covid_posts() -> list[Case]:
    rows = read_rows(COVID_POSTS)[1:]
    return [Case(text, INNOCENT if label == "real" else ACCUSING) for _, text, label in rows]
