"""A real Ray cluster and a real Chroma server that listen, and talk, only on this machine."""

import os
import secrets
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from huggingface_hub.constants import HF_HOME

from assistant.settings import Settings

SCRIPTS = Path(sysconfig.get_path("scripts"))
# Like the installed command, it leaves the working folder off the import path.
POSTCHECK = [sys.executable, "-P", "-m", "assistant.cli"]
THIS_CODE = {"PYTHONPATH": str(Path(__file__).resolve().parent.parent)}
START_SECONDS = 120
# Whatever its name says, the second switch keeps Ray on loopback on Linux too.
ON_LOOPBACK = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@dataclass(frozen=True)
class Cluster:
    address: str
    head: psutil.Process
    environment: dict[str, str]  # What a command needs in order to join.

    def workers(self) -> list[psutil.Process]:
        found = []
        for process in self.head.children(recursive=True):
            with suppress(psutil.Error):
                if "MapWorker" in " ".join(process.cmdline()):
                    found.append(process)
        return found


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def listening(
    command: Sequence[str | Path], port: int, folder: Path, settings: Mapping[str, str]
) -> Iterator[psutil.Process]:
    """A server, from when its port answers. It ends with everything that it has started."""
    with subprocess.Popen(
        command, cwd=folder, env={**os.environ, **settings}, stdout=subprocess.DEVNULL
    ) as server:
        process = psutil.Process(server.pid)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _answers(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start.")
                time.sleep(0.1)
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in [process, *process.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        each.kill()


@contextmanager
def chroma_server(folder: Path) -> Iterator[str]:
    port = free_port()
    options = ["--path", "chroma", "--host", "127.0.0.1", "--port", str(port)]
    with listening([SCRIPTS / "chroma", "run", *options], port, folder, {}):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def ray_cluster(folder: Path, cores: int = 2) -> Iterator[Cluster]:
    """Started from `folder`, with the models that this machine has already downloaded."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Without this file the head asks the cloud providers' metadata addresses where it runs,
        # even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        # Models are shared, and the workers' copy of the library ends with the cluster.
        cache = Path(home, "cache")
        cache.mkdir()
        for kept in Settings().cache.glob("*"):
            if kept.is_dir() and kept.name != "ray-workers":
                (cache / kept.name).symlink_to(kept)
        joining = ON_LOOPBACK | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
        settings = joining | {
            "HOME": home,
            "HF_HOME": HF_HOME,
            "HF_HUB_OFFLINE": "1",
            "POSTCHECK_CACHE": str(cache),
            "RAY_USAGE_STATS_REPORT_URL": "",  # Or the head reports that its reports are off.
        }
        port = free_port()
        options = [
            *("--head", "--block", "--disable-usage-stats", "--include-dashboard=false"),
            *("--node-ip-address=127.0.0.1", f"--port={port}", f"--temp-dir={home}"),
            f"--ray-client-server-port={free_port()}",
            *(f"--num-cpus={cores}", "--num-gpus=0", f"--object-store-memory={200 * 2**20}"),
        ]
        with listening([SCRIPTS / "ray", "start", *options], port, folder, settings) as head:
            yield Cluster(f"127.0.0.1:{port}", head, joining)


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
