"""Converted models survive failures, damage and interruptions."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from models.cache import load_converted
from models.errors import ModelUnavailable

ROOT = Path(__file__).parent.parent


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads through a converter that does what the file `orders` says, and counts its runs."""
    (tmp_path / "converter.py").write_text(
        textwrap.dedent("""
            import errno, os, pathlib, sys, time
            here, out = pathlib.Path(__file__).parent, pathlib.Path(sys.argv[1])
            with (here / "runs").open("a") as runs:
                runs.write("x")
            (out / "inner").mkdir()
            (out / "inner/model").write_text("4")
            orders = (here / "orders").read_text()
            if orders == "die":
                os._exit(9)
            if orders == "name the folder":
                sys.exit(str(out))
            if orders == "find no network":
                for retry in range(1, 6):
                    print(f"Retrying in {min(8, 2 ** (retry - 1))}s [Retry {retry}/5].", flush=True)
                time.sleep(5)
            if orders == "fill the disk":
                raise OSError(errno.ENOSPC, "No space left on device")
            if orders == "outlive the parent":
                (here / "writing to").write_text(str(out))
                os.kill(os.getppid(), 9)
            (out / "inner/model").write_text("42")
        """)
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    def load(orders="work", *arguments):
        (tmp_path / "orders").write_text(orders)
        return load_converted(
            tmp_path / "cache",
            "converter",
            "maker/tiny",
            *arguments,
            load=lambda folder: int((folder / "inner/model").read_text()),
        )

    return load


def test_a_converted_model_needs_no_second_conversion_or_network(load, tmp_path):
    assert (load(), load("die")) == (42, 42)
    assert (tmp_path / "runs").read_text() == "x"


@pytest.mark.parametrize(("orders", "cause"), [("die", ""), ("fill the disk", "No space left")])
def test_a_failed_conversion_names_the_model_and_leaves_no_half(load, orders, cause):
    with pytest.raises(ModelUnavailable, match=f"maker/tiny.*{cause}"):
        load(orders)
    assert load() == 42


def test_no_network_is_said_at_the_first_retry_and_not_waited_out(load, monkeypatch):
    notices = []
    monkeypatch.setattr("models.cache.log.info", lambda message, *_: notices.append(message))
    with pytest.raises(ModelUnavailable, match=r"needs the network.*does not answer"):
        load("find no network")
    assert "online?" in notices[-1]


def test_a_killed_runs_converter_cannot_write_into_the_next_runs_model(load, tmp_path):
    (tmp_path / "orders").write_text("outlive the parent")
    first_run = (
        "import pathlib, sys; from models.cache import load_converted; "
        "load_converted(pathlib.Path(sys.argv[1]), 'converter', 'maker/tiny', load=print)"
    )
    killed = subprocess.run([sys.executable, "-c", first_run, tmp_path / "cache"], cwd=ROOT)
    abandoned = (tmp_path / "writing to").read_text()
    assert killed.returncode == -9
    with pytest.raises(ModelUnavailable, match="unfinished") as failure:
        load("name the folder")
    assert abandoned not in str(failure.value)
    assert load() == 42


@pytest.mark.parametrize("damage", ["garbage", "", "43"])
def test_a_damaged_copy_is_made_again_even_if_it_loads(load, tmp_path, damage):
    load()
    (model := next(tmp_path.glob("cache/*/inner/model"))).write_text(damage)
    os.utime(model, (0, 0))  # The clock may not have ticked since it was converted.
    assert load() == 42


def test_a_copied_cache_is_not_taken_for_a_damaged_one(load, tmp_path):
    load()
    os.utime(next(tmp_path.glob("cache/*/inner/model")), (0, 0))
    assert load("die") == 42


def test_a_copy_that_fails_to_load_is_kept_until_it_can_be_replaced(load, tmp_path):
    def out_of_memory(folder):
        raise MemoryError

    load()
    (tmp_path / "orders").write_text("die")
    with pytest.raises(ModelUnavailable):
        load_converted(tmp_path / "cache", "converter", "maker/tiny", load=out_of_memory)
    assert load("die") == 42


def test_new_weights_convert_again(load, tmp_path):
    adapter = tmp_path / "adapter"
    for content in ("one", "one", "two"):
        adapter.write_text(content)
        load("work", adapter)
    assert (tmp_path / "runs").read_text() == "xx"
