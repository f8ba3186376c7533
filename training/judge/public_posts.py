"""Real posts from public data sets. Only our labels for them are kept in the repository."""

import csv

from training.datasets import dataset

RAW = "https://raw.githubusercontent.com"
CHECKTHAT = (
    f"{RAW}/matttang7/CLEF2022-Task1/8a9bf00c3a880ae9c71e18f258c92aa834f45d44"
    "/task2/data/subtask-2a--english/CT2022-Task2A-EN"
)
COAID = f"{RAW}/cuilimeng/CoAID/d238224346781255e1e7e6ed8bc410c2b2e6329e"
CAVES = f"{RAW}/sohampoddar26/caves-data/1f63c7508662093ed56703f2c7ceff7a4fd4efb9"
CLAIMS_2025 = f"{RAW}/borislavminchev/CLEF25_CheckThat/025a8e598063bec3badb56e29416575276440096"


def read_rows(url: str, delimiter: str = ",") -> list[list[str]]:
    with dataset(url).open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.reader(file, delimiter=delimiter) if row]


def read_column(url: str, name: str) -> list[str]:
    header, *rows = read_rows(url)
    return [row[header.index(name)] for row in rows]


def checkthat(split: str) -> list[tuple[str, set[str]]]:
    """Each tweet of `Train`, `Dev` or `Dev-Test`, with the ids of the fact-checks about it."""
    queries = "Dev-Test" if split == "Dev-Test" else "Train-Dev"
    tweets = {row[0]: row[1] for row in read_rows(f"{CHECKTHAT}-{queries}_Queries.tsv", "\t")}
    gold: dict[str, set[str]] = {}
    for tweet, _, check, _ in read_rows(f"{CHECKTHAT}-{split}_QRELs.tsv", "\t"):
        gold.setdefault(tweet, set()).add(check)
    return [(tweets[tweet], checks) for tweet, checks in gold.items()]


def public_posts() -> dict[str, list[str]]:
    return {
        "checkthat": [tweet for tweet, _ in checkthat("Train")],
        "coaid": read_column(f"{COAID}/05-01-2020/NewsRealCOVID-19.csv", "title"),
        "caves": read_column(f"{CAVES}/labelled_tweets/csv_labels/val.csv", "text"),
        "claims-2025": read_column(f"{CLAIMS_2025}/task2/data/dev/dev-eng.csv", "post"),
    }
