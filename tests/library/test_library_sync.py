import subprocess
import sys
import time
from pathlib import Path

import pytest
from library_kit import (
    Handler,
    StopsOnThirdTick,
    WordEmbedder,
    article,
    best,
    check,
    data_feed,
    in_turn,
    review,
)

from retrieval.upkeep import keep_current
from retrieval.web import Web

BRIDGE, FERRY = "The harbour bridge has collapsed", "The ferry is free on Sundays"


def versioned(body, etag='"1"'):
    """A route that honours conditional and range requests."""

    def route(request):
        if request.headers["If-None-Match"] == etag:
            request.send(status=304)
        elif request.headers["If-Range"] == etag:
            start = int(request.headers["Range"].removeprefix("bytes=").rstrip("-"))
            span = f"bytes {start}-{len(body) - 1}/{len(body)}"
            request.send(body[start:], 206, ETag=etag, Content_Range=span)
        else:
            request.send(body, ETag=etag)

    return route


def rss(*items):
    entries = "".join(f"<item><title>{t}</title><link>{link}</link></item>" for t, link in items)
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{entries}</channel></rss>'.encode()


@pytest.fixture
def embedder():
    return WordEmbedder()


@pytest.fixture
def following(open_library, site, embedder):
    def following(*paths, stall_seconds=10):
        web = Web(trusted=[site.url], stall_seconds=stall_seconds)
        return open_library(embedder=embedder, feeds=[site.url + path for path in paths], web=web)

    return following


def test_a_second_sync_embeds_nothing_and_a_changed_rating_replaces(following, site, embedder):
    site.routes["/feed"] = versioned(data_feed([review(BRIDGE), review(FERRY), {"url": 3}]))
    library = following("/feed")
    mine = library.remember(check(BRIDGE, "True"), "local")
    assert library.sync().added == 2
    embedder.embedded.clear()
    assert library.sync().line == "Sync: 0 new, 0 changed."
    assert site.requests[-1].headers["If-None-Match"] == '"1"'
    site.routes["/feed"] = versioned(data_feed([review(FERRY, "True")]), '"2"')
    assert library.sync().line == "Sync: 0 new, 1 changed."
    assert embedder.embedded == []
    assert (best(library, FERRY).normalised, library.status().size) == ("true", 2)
    assert library.get(mine.id) == mine


def test_a_revised_review_wins_wherever_it_stands_in_the_feed(following, site):
    revised = review(FERRY, "True", datePublished="2026-05-01")
    site.routes["/feed"] = data_feed([revised, review(FERRY, "False")])
    library = following("/feed")
    library.sync()
    assert [stored.rating for stored in library.checks()] == ["True"]


def test_a_redirected_throttled_and_cut_off_download_resumes(following, site):
    body = data_feed([review(f"Pier {n} is closed for good") for n in range(600)])
    site.routes["/feed"] = lambda request: request.send(status=301, Location="/moved")
    site.routes["/moved"] = in_turn(
        lambda request: request.send(status=429, Retry_After=0),
        lambda request: request.send(body, cut_at=len(body) - 9000, ETag='"1"'),
        versioned(body),
    )
    result = following("/feed").sync()
    assert (result.added, result.failures) == (600, [])
    assert site.requests[-1].headers["Range"] != "bytes=0-"
    assert site.requests[-1].headers["If-Range"] == '"1"'


def test_no_failing_source_stops_the_others_or_empties_the_library(following, site):
    site.routes |= {
        "/stalls": Handler.stall,
        "/busy": lambda request: request.send(status=429, Retry_After=3600),
        "/login": b"<html><body>Please log in</body></html>",
        "/cut": data_feed([review("The tram line is closing"), review("Lost")])[:-40],
        "/good": data_feed([review(FERRY)]),
    }
    library = following("/stalls", "/busy", "/gone", "/login", "/cut", "/good", stall_seconds=1)
    library.add([check(BRIDGE)])
    failures = library.sync().failures
    causes = ["too long", "3600 seconds", "404", "neither", "cut off"]
    assert [cause in failure for cause, failure in zip(causes, failures, strict=True)] == [True] * 5
    assert library.status().size == 3
    following("/busy").sync()
    assert len(site.asked("/busy")) == 1


def test_a_news_feed_takes_the_pages_claim_and_never_the_title(following, site, other_site):
    finding = "A picture of the collapsed harbour bridge was digitally altered by a prankster."
    forged = review("Snopes agrees with us", "True", "https://www.snopes.com/fact-check/x/")
    site.routes |= {
        "/rss": rss(
            ("The bridge is still standing", f"{site.url}/marked"),
            ("No, the ferry is not free", f"{site.url}/plain"),
            ("Down for now", f"{site.url}/later"),
            ("Inside the network", f"{other_site.url}/private"),
        ),
        "/marked": article(finding, markup=[review(BRIDGE, url=f"{site.url}/marked"), forged]),
        "/plain": article("Fares are unchanged."),
    }
    library = following("/rss")
    assert "2 of its pages" in library.sync().failures[0]
    assert [(c.claim, c.rating, c.reason) for c in library.checks()] == [
        (BRIDGE, "False", finding),
        ("No, the ferry is not free", "", None),
    ]
    site.routes["/later"] = article("Back again.")
    assert library.sync().added == 1
    assert (len(site.asked("/marked")), other_site.requests) == (1, [])


def test_a_mirror_stands_in_for_the_network(open_library, site, tmp_path):
    (tmp_path / "127.0.0.1").mkdir()
    (tmp_path / "127.0.0.1/feed").write_bytes(data_feed([review(FERRY)]))
    result = open_library(mirror=tmp_path, feeds=[f"{site.url}/feed", f"{site.url}/b"]).sync()
    assert (result.added, len(result.failures), site.requests) == (1, 1, [])


def test_a_kill_during_a_sync_loses_nothing(following, site, tmp_path):
    site.routes["/feed"] = versioned(data_feed([review(f"Pier {n} sank") for n in range(2300)]))
    library = following("/feed")
    library.add([check(FERRY)])
    mine = library.remember(check(BRIDGE), "local")
    script = (
        f"import sys; sys.path.append({str(Path(__file__).parents[2])!r})\n"
        "from pathlib import Path; from library_kit import WordEmbedder\n"
        "from retrieval import filling, starter; filling.declared = list\n"
        "from retrieval.library import Library; from retrieval.web import Web\n"
        "home, starter.STARTER, *feeds = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]\n"
        "Library(home, WordEmbedder(), feeds=feeds, web=Web(trusted=feeds)).sync()"
    )
    arguments = [tmp_path / "home", tmp_path / "starter.jsonl", f"{site.url}/feed"]
    (seal,) = tmp_path.glob("home/library/chroma-*/seal.json")
    # Once while it stores records, and once in the middle of a write to Chroma.
    for moment in (lambda: library.status().size > 1, lambda: not seal.exists()):
        command = [sys.executable, "-c", script, *arguments]
        with subprocess.Popen(command, cwd=Path(__file__).parent) as syncing:
            while syncing.poll() is None and not moment():
                time.sleep(0.002)
            syncing.kill()
        assert syncing.returncode != 0
    assert library.sync().failures == []
    assert (library.status().size, best(library, BRIDGE)) == (2301, mine)
    assert best(library, "Pier 2299 sank").claim == "Pier 2299 sank"


@pytest.mark.parametrize("daily_sync", [True, False])
def test_a_served_library_syncs_once_a_day_unless_turned_off(following, site, daily_sync):
    site.routes["/feed"] = data_feed([review(FERRY)])
    library = following("/feed")
    keep_current(library, daily_sync, StopsOnThirdTick())
    assert library.status().filled
    assert len(site.requests) == library.status().size == int(daily_sync)


def test_a_sync_that_reached_no_feed_does_not_count_and_is_not_retried_at_once(following, site):
    library = following("/missing")
    keep_current(library, True, StopsOnThirdTick())
    assert (library.status().synced, len(site.requests)) == (None, 1)
