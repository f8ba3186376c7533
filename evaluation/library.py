"""How well the archives' ratings are understood, and how often a kept reason states the finding.

python -m evaluation.library [--show]

`--show` prints random samples to label; library_labels.json holds two, model-labelled.
"""

import gzip
import json
import random
import sys
from pathlib import Path

from retrieval import claimreview
from retrieval.archives import Archive, declared, read_archive
from retrieval.ratings import understand
from retrieval.record import FactCheck, Rating
from retrieval.tidy import digest, words
from training.datasets import dataset

SAMPLE = 200
SHORT_RATING_WORDS = 3
SEEN_WHILE_TUNING = tuple("0123")  # First characters of the ids that shaped reasons.toml.
LABELS = Path(__file__).with_name("library_labels.json")


def files_of(archive: Archive) -> list[Path]:
    return [dataset(f"{archive.base}/{name}", sha256) for name, sha256 in archive.files.items()]


def checks_of(archive: Archive) -> list[FactCheck]:
    return [check for path in files_of(archive) for check in read_archive(archive, path)]


def report_coverage(archive: Archive) -> None:
    page = gzip.decompress(files_of(archive)[0].read_bytes()).decode()
    ratings = [r["reviewRating"]["alternateName"] for r in claimreview.reviews_in_page(page)]
    short = [rating for rating in ratings if len(words(rating)) <= SHORT_RATING_WORDS]
    for name, group in (("short", short), ("all", ratings)):
        meanings = [meaning for meaning in map(understand, group) if meaning]
        decisive = sum(meaning is not Rating.UNRATED for meaning in meanings)
        print(
            f"{archive.name}, {name} ratings ({len(group):,}): {len(meanings) / len(group):.1%} "
            f"understood, {decisive / len(group):.1%} give a verdict"
        )


def report_sample(name: str, population: list[FactCheck], show: bool) -> None:
    """The labels hold digests of what was judged, so a label lapses when the result changes."""

    def judged(check: FactCheck) -> str:
        return (check.reason or "") if name == "reasons" else check.normalised.value

    by_key = {digest(check.claim, judged(check))[:8]: check for check in population}
    if show:
        for key, check in random.Random(0).sample(list(by_key.items()), SAMPLE):
            print(key, check.rating, check.claim, judged(check), check.url, sep=" | ")
        return
    labels = json.loads(LABELS.read_text("utf-8"))[name]
    right, wrong = (sum(k in by_key for k in labels[kind].split()) for kind in ("right", "wrong"))
    print(f"{name}: {right} right, {wrong} wrong, {SAMPLE - right - wrong} lapsed of {SAMPLE}")


def main(show: bool) -> None:
    (commons,) = (archive for archive in declared() if archive.layout == "claimreview-scripts")
    report_coverage(commons)
    rated = [check for check in checks_of(commons) if check.normalised is not Rating.UNRATED]
    report_sample("ratings", rated, show)
    explained = [
        check
        for archive in declared()
        if {"subtitle", "explanation", "article"} & set(archive.columns)
        for check in checks_of(archive)
        if check.reason
    ]
    print(f"Records with a reason from their archive: {len(explained):,}")
    report_sample("reasons", [c for c in explained if not c.id.startswith(SEEN_WHILE_TUNING)], show)


if __name__ == "__main__":
    main("--show" in sys.argv)
