"""Runs a queue on Ray Data. Each worker loads the models once and runs the local code."""

import contextlib
import dataclasses
import itertools
import logging
import math
import os
import socket
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from assistant.batch.entry import Entry
from assistant.batch.runner import BATCH, check_queue, warm_up
from assistant.report import Report, ReportPart
from assistant.settings import Settings
from assistant.wiring import Services
from models.errors import PostcheckError
from retrieval.tidy import digest
from tools.misinfocorrect.record import Style

CODE_FOLDER = Path(__file__).resolve().parents[2]
CORES_PER_WORKER = 2
MOST_BLOCKS = 2000  # Ray keeps track of each block, and a killed worker repeats only its own.
RETRIES = 5  # Of one block, so that a post that crashes its worker cannot loop for ever.
CONNECT_SECONDS = 5
RAY_SWITCHES = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # It would upload the working folder to the cluster.
}
log = logging.getLogger("postcheck.batch")


@dataclass(frozen=True)
class Order:
    """What a worker needs to answer as the machine that sent the queue would."""

    parts: list[ReportPart]
    style: Style
    home: Path
    embedder: str
    chroma_server: str | None
    library_size: int
    has_starter_set: bool


class Worker:
    def __init__(self, order: Order) -> None:
        self._order = order
        settings = Settings(
            home=order.home, embedder=order.embedder, chroma_server=order.chroma_server
        )
        if order.chroma_server:
            name = digest(order.chroma_server, str(order.has_starter_set))
            settings.home = settings.cache / "ray-workers" / name
        self._services = Services(settings)
        if order.chroma_server:
            settings.home.mkdir(parents=True, exist_ok=True)
            with FileLock(settings.home / "copying.lock"):  # One copy serves a machine's workers.
                if order.has_starter_set:
                    self._services.library.ensure_starter()
                self._services.library.catch_up_with_team()
        if (size := self._services.library.status().size) < order.library_size:
            raise PostcheckError(
                f"A worker on {socket.gethostname()} sees {size:,} of the library's "
                f"{order.library_size:,} fact-checks. Every machine must reach "
                f"{order.chroma_server or order.home}."
            )
        warm_up(self._services, order.parts)

    def __call__(self, block: Any) -> Any:
        import pyarrow

        entries = [Entry(**row) for row in block.to_pylist()]
        reports = check_queue(self._services, entries, self._order.parts, style=self._order.style)
        return pyarrow.table({"report": [report.model_dump_json() for report in reports]})


def check_address(address: str) -> None:
    """Refuses at once what Ray would retry for minutes, or answer by starting a cluster."""
    host, _, port = address.rpartition(":")
    if address == "auto":
        return
    if not port.isdecimal() or int(port) > 65535 or "://" in host:
        raise PostcheckError(
            "--ray takes the head's HOST:PORT, as `ray start --head` prints it, or `auto`. "
            "Run the command on one of the cluster's machines."
        )
    try:
        socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
    except OSError as error:
        raise PostcheckError(f"No Ray cluster answers at {address}: {error}.") from error


def check_on_cluster(
    services: Services,
    entries: Iterable[Entry],
    count: int,
    parts: list[ReportPart],
    style: Style,
    address: str,
    workers: int | None,
) -> Iterator[Report]:
    """One report for each entry, in order."""
    with _connected(address) as ray:
        machines = sum(node["Alive"] for node in ray.nodes())
        order = _order(services, parts, style, machines)
        if not (cores := int(ray.cluster_resources().get("CPU", 0))):
            raise PostcheckError(f"The Ray cluster at {address} offers no CPU.")
        workers = min(workers or max(1, cores // CORES_PER_WORKER), cores, math.ceil(count / BATCH))
        log.info("Ray workers: %s. Machines: %s.", workers, machines)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        blocks = [ray.put(block) for block in _blocks(entries, count)]
        checked = ray.data.from_arrow_refs(blocks).map_batches(
            Worker,
            fn_constructor_args=[order],
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(size=workers),
            num_cpus=min(CORES_PER_WORKER, cores // workers),
            max_task_retries=RETRIES,
        )
        for row in checked.iter_rows():
            yield Report.model_validate_json(row["report"])


@contextlib.contextmanager
def _connected(address: str) -> Iterator[Any]:
    os.environ.update(RAY_SWITCHES)
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # Real failures come as exceptions.
    try:
        import ray
        import ray.data
    except ImportError as error:
        raise PostcheckError("--ray needs the `ray` extra: install postcheck[ray].") from error
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "`ray_remote_args`")  # Nothing else sets max_task_retries.
    try:
        # Ray puts the working folder first on its workers' import path, where a user's own
        # models/ or tools/ would take the place of Postcheck's.
        with contextlib.chdir(CODE_FOLDER):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise PostcheckError(f"Could not join the Ray cluster at {address}: {error}") from error
    try:
        yield ray
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1].removeprefix("models.errors.PostcheckError: ")
        raise PostcheckError(f"The Ray run failed; the same command resumes it. {cause}") from error
    finally:
        ray.shutdown()


def _order(services: Services, parts: list[ReportPart], style: Style, machines: int) -> Order:
    settings, library = services.settings, services.library
    if machines > 1 and not settings.chroma_server:
        raise PostcheckError(
            "Several machines share the library through a Chroma server. "
            "Set POSTCHECK_CHROMA_SERVER to its address."
        )
    if settings.chroma_server and library.private_checks("local"):
        log.warning("Your private checks stay on this machine. Share them for workers to use them.")
    return Order(
        parts,
        style,
        settings.home.resolve(),
        settings.embedder,
        settings.chroma_server,
        library.status().size,
        any(check.origin == "starter" or check.paraphrase for check in library.checks(None)),
    )


def _blocks(entries: Iterable[Entry], count: int) -> Iterator[Any]:
    """Whole batches, so that models see the same company for each post as in a local run."""
    import pyarrow

    text, binary = pyarrow.large_string(), pyarrow.large_binary()
    schema = pyarrow.schema({"id": text, "text": text, "picture": binary, "problem": text})
    size = BATCH * math.ceil(count / BATCH / MOST_BLOCKS)
    rows = (dataclasses.asdict(entry.loaded()) for entry in entries)
    while block := list(itertools.islice(rows, size)):
        yield pyarrow.Table.from_pylist(block, schema)
