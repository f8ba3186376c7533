import pytest
from conversation_kit import KNUCKLES, KNUCKLES_URL, WALL, Broken, loopback_server, variant
from langchain_core.tracers.langchain import wait_for_all_tracers
from langsmith.utils import get_env_var

from assistant.checking import check_posts
from assistant.report import Post
from models.errors import ModelUnavailable


def test_a_false_post_gets_every_part(services):
    (report,) = check_posts(services, [Post("7", KNUCKLES)])
    assert (report.id, report.verdict, report.error, report.image) == ("7", "false", None, None)
    assert KNUCKLES_URL in report.claims[0].sources[0].url
    assert KNUCKLES_URL in report.reply.text
    assert 1 <= report.frames.spread <= 5


def test_a_bad_post_does_not_stop_its_batch(services):
    posts = [
        Post("a", KNUCKLES),
        Post("b", "x" * 20_001),
        Post("c", image=b"junk"),
        Post("d", WALL),
    ]
    reports = check_posts(services, posts, ["verdict"])
    assert [report.verdict for report in reports] == ["false", None, None, "false"]
    assert [bool(report.error) for report in reports] == [False, True, True, False]
    assert "20,000" in reports[1].error
    assert reports[0].reply is reports[0].frames is None


@pytest.mark.parametrize(
    ("error", "message"),
    [(ModelUnavailable("No disk space."), "No disk space."), (KeyError("x"), "failed (KeyError)")],
)
def test_a_failing_tool_leaves_the_verdict(services, error, message):
    broken = variant(services, {"reactions": Broken(error), "replies": Broken(error)})
    (report,) = check_posts(broken, [Post("1", KNUCKLES)])
    assert (report.verdict, report.reply, report.frames) == ("false", None, None)
    assert message in report.error


def test_posts_are_never_traced(services, monkeypatch):
    with loopback_server(lambda body: (200, {})) as (url, requests):
        for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING", "LANGSMITH_API_KEY"):
            monkeypatch.setenv(name, "true")
        monkeypatch.setenv("LANGSMITH_ENDPOINT", url)
        get_env_var.cache_clear()
        (report,) = check_posts(services, [Post("1", KNUCKLES)], ["verdict"])
        wait_for_all_tracers()
    get_env_var.cache_clear()
    assert (report.verdict, requests) == ("false", [])
