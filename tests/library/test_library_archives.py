import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest
from library_kit import StopsOnThirdTick, WordEmbedder, check, in_turn

from retrieval import reasons
from retrieval.archives import declared, read_archive
from retrieval.downloads import DownloadFailed, fetch
from retrieval.upkeep import keep_current

POLITIFACT = "https://www.politifact.com/factchecks/2022/jan/24"


def read(name, tmp_path, rows):
    """Our own rows, through the column map that is declared for a real archive."""
    archive = next(archive for archive in declared() if archive.name == name)
    file = tmp_path / "rows.json"
    renamed = [{archive.columns[field]: value for field, value in row.items()} for row in rows]
    file.write_text(json.dumps(renamed))
    return read_archive(archive, file)


def test_a_speaker_is_split_from_the_claim(tmp_path):
    rows = [
        ("ada-lund-reyes", "Ada Lund-Reyes-Two-thirds of roads are unpaved."),
        ("facebook-posts", "Sugar-free gum is banned."),
        ("viral-image", "Viral image-A photo shows a blue fox."),
    ]
    cells = [
        {"url": f"{POLITIFACT}/{who}/x/", "claim": c, "rating": "barely-true"} for who, c in rows
    ]
    checks = read("PolitiFact to 2023", tmp_path, cells)
    assert [(c.claimant, c.claim) for c in checks] == [
        ("Ada Lund-Reyes", "Two-thirds of roads are unpaved."),
        (None, "Sugar-free gum is banned."),
        (None, "A photo shows a blue fox."),
    ]
    assert {(c.rating, str(c.date)) for c in checks} == {("Mostly False", "2022-01-24")}


@pytest.mark.parametrize(
    ("question", "label", "certainty", "meaning"),
    [
        ("Does rest help a cold??", "0", "wahrscheinlich Ja", "true"),
        ("Does rest help a cold?", "2", "Nein", "false"),
        ("Does rest help a cold?", "2", "möglicherweise Nein", "unrated"),
        ("Does rest help a cold?", "1", "Belege fehlen", "unrated"),
        ("Does rest help? Is it harmful?", "0", "Ja", "unrated"),
        ("Which tea is best?", "2", "Nein", "unrated"),
    ],
)
def test_a_question_is_rated_by_its_answer(tmp_path, question, label, certainty, meaning):
    row = {"claim": question, "rating": label, "certainty": certainty, "date": "3. März 2021"}
    (found,) = read("HealthFC", tmp_path, [row | {"url": "https://checks.example/a"}])
    assert (found.normalised, str(found.date)) == (meaning, "2021-03-03")


def test_a_title_never_takes_the_rumours_rating(tmp_path):
    row = {
        "url": "https://www.snopes.com/fact-check/zoo/",
        "title": "No, the Lisbon zoo didn't clone a mammoth",
        "article_rating": "Rating: False About this rating",
        "article": "Posts said one was born.\nThe story of the Lisbon zoo mammoth was a hoax.",
    }
    (found,) = read("Snopes 2025", tmp_path, [row])
    assert (found.rating, found.normalised) == ("", "unrated")
    assert found.reason == "The story of the Lisbon zoo mammoth was a hoax."


@pytest.mark.parametrize(
    ("subtitle", "is_finding"),
    [
        ("A photo of a shark on a flooded motorway was digitally altered.", True),
        ("No shark has been seen on any motorway.", True),
        ("A photo allegedly shows a shark on a flooded motorway.", False),
        ("Was the shark on the motorway fake?", False),
        ("Not everything that floats is a fish.", False),
        ("Posts claim that the shark could not leave the motorway.", False),
    ],
)
def test_only_a_finding_is_a_reason(subtitle, is_finding):
    rumour = check("A photo shows a shark swimming on a flooded motorway")
    assert reasons.from_subtitle(subtitle, rumour) == (subtitle if is_finding else None)


@pytest.fixture
def served_archives(site, open_library, monkeypatch):
    archives = []
    for name in ("north", "south"):
        lines = [
            f"https://checks.example/{name}{n},The {name} gate {n} fell,false" for n in range(9)
        ]
        site.routes[f"/{name}.csv"] = body = "\n".join(["url,Claim,Trust", *lines]).encode()
        files = {f"{name}.csv": hashlib.sha256(body).hexdigest()}
        template = next(archive for archive in declared() if archive.name == "Snopes to 2023")
        archives.append(
            template.model_copy(update={"name": name, "base": site.url, "files": files})
        )
    monkeypatch.setattr("retrieval.filling.declared", lambda: archives)


@pytest.mark.usefixtures("served_archives")
def test_a_failed_download_is_named_and_tried_again_by_a_sync(library, site, caplog):
    north = site.routes.pop("/north.csv")
    library.fill()
    status = library.status()
    assert (status.size, status.filled, status.missing) == (9, True, ["north"])
    assert "north.csv" in caplog.text
    library.fill()
    assert len(site.requests) == 2
    site.routes["/north.csv"] = north
    library.sync()
    assert (library.status().size, library.status().missing) == (18, [])


@pytest.mark.usefixtures("served_archives")
def test_a_served_library_tries_a_failed_download_again(library, site, monkeypatch):
    monkeypatch.setattr("retrieval.filling.RETRY_SECONDS", 0)
    north = site.routes["/north.csv"]
    site.routes["/north.csv"] = in_turn(lambda r: r.send(status=500), lambda r: r.send(north))
    keep_current(library, False, StopsOnThirdTick())
    assert (library.status().size, library.status().missing) == (18, [])


@pytest.mark.usefixtures("served_archives")
def test_an_interrupted_fill_resumes(open_library, monkeypatch):
    class Interrupting(WordEmbedder):
        def embed(self, texts):
            if self.embedded:
                raise KeyboardInterrupt
            return super().embed(texts)

    monkeypatch.setattr("retrieval.vectors.BATCH", 5)
    with pytest.raises(KeyboardInterrupt):
        open_library(embedder=Interrupting()).fill()
    embedder = WordEmbedder()
    library = open_library(embedder=embedder)
    assert not library.status().filled
    library.fill()
    assert (library.status().size, library.status().filled, len(embedder.embedded)) == (
        18,
        True,
        13,
    )


@pytest.mark.usefixtures("served_archives")
def test_an_import_into_an_empty_library_adds_only_that_file(library, site, tmp_path):
    (tmp_path / "own.csv").write_text("claim,rating\nThe pool is closed,False\n")
    library.import_file(tmp_path / "own.csv")
    library.fill()
    library.sync()
    assert (library.status().size, library.status().filled, site.requests) == (1, True, [])


def test_downloads_are_checked_and_a_mirror_replaces_the_network(site, tmp_path):
    site.routes["/a%20b.csv"] = b"rows"
    url, sha256 = f"{site.url}/a%20b.csv", hashlib.sha256(b"rows").hexdigest()
    with pytest.raises(DownloadFailed, match="mirror"):
        fetch(url, sha256, tmp_path, tmp_path / "downloads")
    assert site.requests == []
    with pytest.raises(DownloadFailed, match="SHA256"):
        fetch(url, "0" * 64, tmp_path, None)
    assert fetch(url, sha256, tmp_path, None) == tmp_path / "downloads/127.0.0.1/a b.csv"
    assert fetch(url, sha256, tmp_path, tmp_path / "downloads").read_bytes() == b"rows"
    with pytest.raises(DownloadFailed, match="checksum"):
        fetch(url, "0" * 64, tmp_path, tmp_path / "downloads")


def test_a_download_that_is_killed_halfway_leaves_no_half(site, tmp_path):
    def half_then_kill(request):
        request.send(b"rows" * 100_000, cut_at=300_000)
        downloading.kill()

    site.routes["/a.csv"] = half_then_kill
    script = (
        "import pathlib, sys; from retrieval.downloads import fetch; "
        "fetch(sys.argv[1], None, pathlib.Path(sys.argv[2]), None)"
    )
    command = [sys.executable, "-c", script, f"{site.url}/a.csv", tmp_path]
    downloading = subprocess.Popen(command, cwd=Path(__file__).parents[2])
    assert downloading.wait() == -9
    site.routes["/a.csv"] = b"rows" * 100_000
    assert fetch(f"{site.url}/a.csv", None, tmp_path, None).stat().st_size == 400_000
