"""Times queues and the API through the real commands, on a copy of POSTCHECK_HOME's library.

    python -m evaluation.queues speed|sizing|scale|ray|clients CASES [options]

Posts are the verdict cases, repeated as needed: Postcheck keeps no report from one to the next.
"""

import itertools
import json
import math
import os
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import typer

from assistant.report import Report
from assistant.settings import Settings
from assistant.wiring import Services
from evaluation.local_cluster import POSTCHECK, THIS_CODE, chroma_server, ray_cluster
from evaluation.queue_clients import load_server
from training.examples import read_jsonl

ALL = "verdict,frames,image,reply"
MILLION_A_DAY = 1_000_000 / (24 * 3600)
HEADROOM = 1.5  # For peaks, restarts and the cluster's own work.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@dataclass
class Run:
    reports: list[Report]
    seconds: float
    starting_seconds: float  # Until the models are loaded and the progress bar appears.
    megabytes: float  # The peak, of the command's own process.

    @property
    def checking_seconds(self) -> float:
        return self.seconds - self.starting_seconds

    @property
    def rate(self) -> float:
        return len(self.reports) / self.checking_seconds

    def __str__(self) -> str:
        count = len(self.reports)
        return (
            f"{count} posts in {self.seconds:.1f} s, of which {self.starting_seconds:.1f} s to "
            f"start; then {self.rate:.1f} a second. Peak {self.megabytes:.0f} "
            f"MB. Drafts: {sum(bool(each.reply) for each in self.reports)}. "
            f"Errors: {sum(bool(each.error) for each in self.reports)}."
        )


@app.command()
def speed(cases: Path, posts: int = 300, only: str = ALL) -> None:
    """A day's queue, a third of it false."""
    with workplace() as folder:
        print(_batch(folder, _queue(cases, posts), ["--only", only]))


@app.command()
def sizing(cases: Path, posts: int = 96) -> None:
    """Projects this machine's rates to a million posts a day, as a Markdown table."""
    print(f"| `--only` | Posts a second on {os.cpu_count()} cores | Memory | Such workers needed |")
    print("|---|---|---|---|")
    with workplace() as folder:
        for only in ("verdict", "verdict,frames", "verdict,frames,reply"):
            run = _batch(folder, _queue(cases, posts), ["--only", only])
            workers = math.ceil(HEADROOM * MILLION_A_DAY / run.rate)
            print(f"| `{only}` | {run.rate:.1f} | {run.megabytes / 1000:.1f} GB | {workers} |")
    print(f"\nThe last column is a projection, for text posts, with {HEADROOM} times the capacity.")


@app.command()
def scale(cases: Path, posts: int = 60, only: str = "verdict") -> None:
    """The same posts ten times over. With `--only image` no model runs, which times the rest."""
    with workplace() as folder:
        texts = _queue(cases, posts)
        print(small := _batch(folder, texts, ["--only", only]), flush=True)
        print(large := _batch(folder, texts * 10, ["--only", only]))
    print(
        f"Ten times the rows: {large.seconds / small.seconds:.1f} times as long "
        f"({large.checking_seconds / small.checking_seconds:.1f} without the start), "
        f"{large.megabytes / small.megabytes:.2f} times the memory."
    )


@app.command()
def ray(
    cases: Path, posts: int = 64, only: str = "verdict", workers: int = 2, server: bool = False
) -> None:
    """Compares a local run with one on Ray. --server sends the library through Chroma first."""
    texts = _queue(cases, posts)
    with workplace() as folder, ExitStack() as servers:
        print("Local:", local := _batch(folder, texts, ["--only", only]), flush=True)
        cluster = servers.enter_context(ray_cluster(folder, workers))
        settings = dict(cluster.environment)
        if server:
            settings["POSTCHECK_CHROMA_SERVER"] = servers.enter_context(chroma_server(folder))
        options = ["--only", only, "--ray", cluster.address, "--workers", str(workers)]
        remote = _batch(folder, texts, options, settings)
    print(f"Ray: {remote.seconds:.1f} s, with starting the workers.")
    pairs = list(zip(local.reports, remote.reports, strict=True))
    unequal = Counter(name for a, b in pairs for name, value in a if value != getattr(b, name))
    print(f"Equal reports: {sum(a == b for a, b in pairs)} of {posts}. Unequal: {dict(unequal)}")


@app.command()
def clients(cases: Path, clients: int = 20, seconds: int = 120) -> None:
    """Users who check and chat at once, while another keeps opening the page."""
    with workplace() as folder:
        print(load_server(folder, _queue(cases, 180), clients, seconds))


def _queue(cases: Path, count: int) -> list[str]:
    rows = read_jsonl(cases / "verdicts.jsonl")
    false = itertools.cycle(row["text"] for row in rows if row["expected"] == "false")
    fine = itertools.cycle(r["text"] for r in rows if r["expected"] not in ("false", "misleading"))
    return [next(fine if number % 3 else false) for number in range(count)]


@contextmanager
def workplace() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Settings().home / "library", Path(folder, "home", "library"))
        library = Services(Settings(home=Path(folder, "home"))).library
        library.fill()  # Any catching up is not a run's to pay for.
        library.close()
        yield Path(folder)


def _batch(
    folder: Path, texts: list[str], options: list[str], settings: Mapping[str, str] | None = None
) -> Run:
    posts, out, log = folder / "posts.jsonl", folder / "reports.jsonl", folder / "log"
    posts.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    environment = os.environ | THIS_CODE | {"POSTCHECK_HOME": str(folder / "home")}
    command = [*POSTCHECK, "batch", str(posts), "--out", str(out), *options]
    began, starting, peak = time.monotonic(), 0.0, 0
    with log.open("wb") as errors:
        process = subprocess.Popen(command, env=environment | dict(settings or {}), stderr=errors)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            if not starting and b"Checking" in log.read_bytes():
                starting = time.monotonic() - began
            time.sleep(0.05)
    seconds = time.monotonic() - began
    if process.returncode:
        raise SystemExit(log.read_text("utf-8"))
    return Run(
        [Report.model_validate(row) for row in read_jsonl(out)], seconds, starting, peak / 1e6
    )


if __name__ == "__main__":
    app()
