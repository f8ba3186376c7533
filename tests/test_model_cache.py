"""Converted models survive failures, damage and interruptions."""

import textwrap

import pytest

from models.cache import load_converted
from models.errors import ModelUnavailable


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads through a converter that does what the file `orders` says, and counts its runs."""
    (tmp_path / "converter.py").write_text(
        textwrap.dedent("""
            import errno, os, pathlib, sys
            here, out = pathlib.Path(__file__).parent, pathlib.Path(sys.argv[1])
            with (here / "runs").open("a") as runs:
                runs.write("x")
            (out / "model").write_text("4")
            orders = (here / "orders").read_text()
            if orders == "die":
                os._exit(9)
            if orders == "fill the disk":
                raise OSError(errno.ENOSPC, "No space left on device")
            (out / "model").write_text("42")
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
            load=lambda folder: int((folder / "model").read_text()),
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


def test_a_damaged_copy_is_made_again(load, tmp_path):
    load()
    next(tmp_path.glob("cache/*/model")).write_text("garbage")
    assert load() == 42


def test_new_weights_convert_again(load, tmp_path):
    adapter = tmp_path / "adapter"
    for content in ("one", "one", "two"):
        adapter.write_text(content)
        load("work", adapter)
    assert (tmp_path / "runs").read_text() == "xx"
