"""The library at scale: search time at 300,000 records, and memory while a 200 MB feed comes in.

python -m evaluation.library_scale search FILLED_HOME GROWN_HOME POSTS.jsonl
python -m evaluation.library_scale feed [--real-vectors]

The extra records are synthetic. For `search`, each is unrated, joins halves of two real claims, and
lies between their vectors; GROWN_HOME is built once. For `feed`, most vectors are random.
"""

import json
import random
import resource
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from assistant.settings import Settings
from models.embedder import Embedder
from models.text_network import Floats
from retrieval.database import Database
from retrieval.downloads import mirror_path
from retrieval.library import OWN_FILES_ONLY, Library
from retrieval.records import Records
from retrieval.starter import STARTER, parse_starter
from retrieval.tidy import new_check
from retrieval.vectors import Vectors

GROWN_SIZE = 300_000
FEED_REVIEWS = 94_000
FEED_BYTES = 200_000_000
FEED_URL = "https://feed.example/data.json"


def spliced(one: str, other: str) -> str:
    first, second = one.split(), other.split()
    return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])


def unit(rows: Floats) -> Floats:
    scaled: Floats = rows / np.linalg.norm(rows, axis=-1, keepdims=True)
    return scaled


def database_of(home: Path) -> Database:
    return Database(home / "library" / "checks.sqlite")


def grow(filled: Path, grown: Path, embedder: Embedder) -> None:
    if not grown.exists():
        shutil.copytree(filled, grown)
    with database_of(filled).reading() as connection:
        numbers = [number for (number,) in connection.execute("SELECT number FROM checks")]
        real = list(Vectors(database_of(filled), embedder).load(connection, numbers).values())
    records, vectors = Records(database_of(grown)), Vectors(database_of(grown), embedder)
    for start in range(sum(records.summary()[0].values()), GROWN_SIZE, 10_000):
        noise, batch = np.random.default_rng(start), []
        for number in range(start, min(start + 10_000, GROWN_SIZE)):
            (one, near), (other, far) = random.Random(number).sample(real, 2)
            check = new_check(spliced(one.claim, other.claim), f"https://grown.example/{number}")
            drift = unit(noise.standard_normal((1, near.shape[1]), np.float32))
            batch.append((check, unit(near[:1] + far[:1] + drift / 2)))
        records.put(check for check, _ in batch)
        vectors.keep(batch)


def time_search(filled: Path, grown: Path, cases: Path) -> None:
    embedder = Embedder(Settings().cache)
    grow(filled, grown, embedder)
    posts = [json.loads(line)["text"] for line in cases.read_text("utf-8").splitlines()]
    libraries = [Library(home, embedder) for home in (filled, grown)]
    for library in libraries:
        library.search(["Opens the index."])
    seconds: list[list[float]] = [[], []]
    kept = 0
    for post in posts:
        found = []
        # In turns, so that whatever else the machine does slows both alike.
        for library, times in zip(libraries, seconds, strict=True):
            start = time.perf_counter()
            found.append([hit.check.id for hit in library.search([post], 8)[0]])
            times.append(time.perf_counter() - start)
        kept += found[0][0] in found[1]
    medians = [statistics.median(times) for times in seconds]
    for library, median in zip(libraries, medians, strict=True):
        print(f"{library.status().size:,} records: median {median * 1000:.1f} ms a search")
    print(f"Ratio {medians[1] / medians[0]:.2f}")
    print(f"The best hit stays in the top 8 for {kept} of {len(posts)} posts")


class MostlyRandom(Embedder):
    """Runs the real model on a few texts of each batch, so that its memory is counted."""

    count = 0
    real = 8

    def embed(self, texts: Sequence[str]) -> Floats:
        self.count += len(texts)
        rows = super().embed(texts[: self.real])
        mixes = np.random.default_rng(self.count).random((len(texts), len(rows)), np.float32)
        return np.concatenate([rows, unit(mixes[len(rows) :] @ rows)])


def write_feed(file: Path) -> None:
    claims = [check.claim for check in parse_starter(STARTER.read_text("utf-8"))]
    file.parent.mkdir(parents=True)
    with file.open("w", encoding="utf-8") as out:
        out.write('{"@type": "DataFeed", "dataFeedElement": [{"item": null}')
        for number in range(FEED_REVIEWS):
            review = {
                "claimReviewed": spliced(*random.Random(number).sample(claims, 2)),
                "url": f"https://feed.example/{number}",
                "reviewRating": {"alternateName": "False"},
                "itemReviewed": {"appearance": [{"url": f"https://posts.example/{'x' * 90}"}] * 16},
            }
            out.write(f",\n{json.dumps({'item': [review]})}".ljust(FEED_BYTES // FEED_REVIEWS))
        out.write("]}")


def measure_feed(real_vectors: bool) -> None:
    embedder = MostlyRandom(Settings().cache)
    if real_vectors:
        embedder.real = sys.maxsize
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        write_feed(feed := mirror_path(FEED_URL, home / "mirror"))
        database_of(home).set_note(OWN_FILES_ONLY)
        library = Library(home, embedder, mirror=home / "mirror", feeds=[FEED_URL])
        print(f"A feed of {feed.stat().st_size / 1e6:.0f} MB. {library.sync().line}")
        embedded = embedder.count
        print(f"{library.sync().line} Texts embedded: {embedder.count - embedded}")
        library.close()
    unit_bytes = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit_bytes
    print(f"Peak memory: {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    if sys.argv[1] == "feed":
        measure_feed("--real-vectors" in sys.argv)
    else:
        time_search(*map(Path, sys.argv[2:5]))
