import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from library_kit import WordEmbedder, best, check

from models.errors import PostcheckError
from retrieval.database import LibraryUnusable
from retrieval.records import searchable_texts
from retrieval.starter import STARTER, parse_starter

DAM = check("The Kessel dam is about to burst")
OWLS = check("Owls can turn their heads in a full circle", title="How far do owls turn")
LOUD = "https://www.snopes.com/fact-check/loud-sneeze/"


def many(count):
    return [check(f"Town {n} has banned item {n * 7}") for n in range(count)]


def by_meaning_alone(library, monkeypatch, query):
    monkeypatch.setattr("retrieval.keywords.bm25", lambda *_, **__: {})
    return best(library, query)


def test_the_starter_set_answers_with_the_real_embedder(services):
    (hits,) = services.library.search(["my aunt says the MMR jab gave her son autism"], 3)
    assert "autism" in hits[0].check.claim.lower()
    assert hits[0].check.reason_by == "Postcheck"
    assert hits[0].check.claim_is_summary


def test_every_starter_line_has_a_rating_a_link_and_a_reason():
    checks = parse_starter(STARTER.read_text("utf-8"))
    assert len(checks) >= 300
    assert [c.claim for c in checks if not (c.url and c.reason and c.rating)] == []


def test_hits_carry_their_real_cosine_and_are_ranked_by_score(library):
    library.add([DAM, OWLS, *many(80)])
    (hits,) = library.search(["bursting dams and owls"], 40)
    embedder = WordEmbedder()
    (query,) = embedder.embed(["bursting dams and owls"])
    cosines = [(embedder.embed(searchable_texts(hit.check)) @ query).max() for hit in hits]
    assert [hit.similarity for hit in hits] == pytest.approx(cosines, abs=2e-3)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    # The scripted embedder cannot stem, so only the keyword index can have found the dam.
    assert DAM in [hit.check for hit in hits[:2]]


def test_claimant_and_title_are_searched(library):
    library.add([check("I built the bridge", claimant="Ingrid Vasko"), OWLS, DAM])
    assert best(library, "Vasko").claimant == "Ingrid Vasko"
    assert best(library, "how far") == OWLS


@pytest.mark.parametrize("noise", ['" OR NEAR( * text: ^', "\ud800\x00", "filler " * 3000])
def test_any_text_is_only_a_query(library, noise):
    library.add([DAM])
    assert best(library, f"{noise} Kessel") == DAM


def test_nothing_to_search(library):
    assert library.search(["dam"]) == [[]]
    library.add([DAM])
    assert library.search([" "]) == [[]]


def test_a_later_sighting_replaces_claim_and_rating_together(library):
    library._records.put([check("Sneezing cannot break a rib", "False", LOUD)], "2023")
    library._records.put([check("Sneezing can break a rib", "True", LOUD, title="Ribs")], "2020")
    (merged,) = library.checks()
    assert (merged.claim, merged.rating) == ("Sneezing cannot break a rib", "False")
    assert merged.title == "Ribs"


def test_one_page_may_rate_several_claims(library):
    url = "https://checks.example/debate"
    claims = [check("Taxes rose", "True", url), check("Taxes fell", "False", url)]
    library.add(claims)
    ids = [stored.id for stored in library.checks()]
    library.add(reversed(claims))
    assert [stored.id for stored in library.checks()] == ids
    assert [library.get(id).rating for id in ids] == ["True", "False"]


def write_starter(file, claim="A hard sneeze can crack a rib.", url=LOUD):
    line = {"url": url, "publisher": "Snopes", "rating": "true", "claim": claim}
    file.write_text(json.dumps(line | {"reason": "It is rare, but doctors have recorded it."}))


@pytest.mark.parametrize("starter_first", [True, False])
@pytest.mark.parametrize("url", [LOUD, "https://checks.example/sneezes"])
def test_the_archive_gives_the_wording_and_the_starter_keeps_the_reason(
    library, starter_file, starter_first, url
):
    write_starter(starter_file, url=url)
    archived = check("Sneezing has caused fractures", "True", url, reason="Their own reason.")
    steps = [library.ensure_starter, lambda: library.add([archived])]
    for step in steps if starter_first else reversed(steps):
        step()
    library.add([DAM])
    merged = best(library, "crack rib")
    assert (merged.id, merged.claim, merged.claim_is_summary) == (
        archived.id,
        archived.claim,
        False,
    )
    assert (merged.paraphrase, merged.reason_by) == ("A hard sneeze can crack a rib.", "Postcheck")
    assert library.status().size == 2


def test_a_summary_goes_when_the_publisher_changes_the_rating(library, starter_file):
    write_starter(starter_file)
    library.ensure_starter()
    library.add([check("Sneezing has caused fractures", "False", LOUD)])
    (merged,) = library.checks()
    assert (merged.rating, merged.reason, merged.paraphrase) == ("False", None, None)


def test_a_new_version_withdraws_the_summaries_that_it_dropped(library, starter_file):
    write_starter(starter_file)
    library.ensure_starter()
    write_starter(starter_file, "Hiccups can last years.", "https://checks.example/hiccups")
    library.ensure_starter()
    assert [stored.claim for stored in library.checks()] == ["Hiccups can last years."]


def test_a_reason_is_borrowed_only_from_the_same_claim(library):
    lender = check("Mayor Ortiz banned bicycles", publisher="Lender", reason="No such rule exists.")
    same = check("Says Mayor Ortiz banned bicycles")
    others = [check("Mayor Lund banned bicycles"), check("Mayor Ortiz never banned bicycles")]
    library.add([lender, same, *others, check("Mayor Ortiz banned bicycles in 2019")])
    (hits,) = library.search(["mayor banned bicycles"])
    credited = {hit.check.claim: hit.check.reason_by for hit in hits if hit.check.reason}
    assert credited == {lender.claim: "Lender", same.claim: "Lender"}


def test_a_users_check_is_private_until_shared(library, tmp_path):
    library.add([OWLS])
    filed = library.remember(DAM, "ana", b"picture")
    assert (best(library, "Kessel dam", "ana"), filed.origin) == (filed, "user")
    assert [path.read_bytes() for _, path in library.pictures("ana")] == [b"picture"]
    assert best(library, "Kessel dam", "ben") == OWLS
    assert (library.get(filed.id, "ben"), library.pictures("ben")) == (None, [])
    assert library.status().size == library.export_file(tmp_path / "out.jsonl") == 1
    for action in (library.share, library.forget):
        with pytest.raises(PostcheckError, match="your own"):
            action(filed.id, "ben")
    library.share(filed.id, "ana")
    assert best(library, "Kessel dam", "ben") == filed


def test_a_users_check_never_overwrites_a_publishers(library):
    library.add([DAM])
    filed = library.remember(check(DAM.claim, "True", DAM.url), "ana", b"picture")
    assert [stored.rating for stored in library.checks("ana")] == ["False", "True"]
    ((_, picture),) = library.pictures("ana")
    library.forget(filed.id, "ana")
    assert (list(library.checks("ana")), picture.exists()) == ([DAM], False)


def test_a_changed_embedder_indexes_the_stored_records(open_library, monkeypatch, caplog):
    first = open_library()
    first.add([DAM, *many(150)])
    mine = first.remember(OWLS, "local")
    first.fill()
    second = open_library(embedder=WordEmbedder("wider", 96))
    assert not second.status().filled
    with caplog.at_level("INFO"):
        second.fill()
    assert "152 of 152" in caplog.text
    assert second.status().filled
    assert by_meaning_alone(second, monkeypatch, DAM.claim) == DAM
    assert best(second, OWLS.claim) == mine


@pytest.mark.parametrize("victim", ["", "chroma.sqlite3", "seal.json", "*/link_lists.bin"])
def test_a_damaged_index_is_rebuilt_without_embedding(open_library, tmp_path, monkeypatch, victim):
    first = open_library()
    first.add([DAM, *many(1100 if "bin" in victim else 5)])
    first.close()
    (folder,) = (path for path in tmp_path.glob("home/library/chroma-*") if path.is_dir())
    if victim:
        next(folder.glob(victim)).write_bytes(b"\xff" * 5000)
    else:
        shutil.rmtree(folder)
    embedder = WordEmbedder()
    assert by_meaning_alone(open_library(embedder=embedder), monkeypatch, DAM.claim) == DAM
    assert embedder.embedded == [DAM.claim]


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[:9000]])
def test_a_damaged_library_is_named_and_left_alone(open_library, tmp_path, damage):
    open_library().add(many(50))
    file = tmp_path / "home/library/checks.sqlite"
    damaged = damage(file.read_bytes())
    file.write_bytes(damaged)
    with pytest.raises(LibraryUnusable, match=r"checks\.sqlite is damaged"):
        open_library().fill()
    assert file.read_bytes() == damaged


def test_the_index_follows_a_library_restored_from_a_backup(open_library, tmp_path):
    file, first = tmp_path / "home/library/checks.sqlite", open_library()
    first.add([OWLS])
    backup = file.read_bytes()
    first.add(many(50))
    file.write_bytes(backup)
    restored = open_library()
    restored.add([DAM])
    assert restored._index.nearest(WordEmbedder().embed([DAM.claim]), 30) == [[2, 1]]


def test_a_newer_format_is_refused(open_library, tmp_path):
    open_library().add([DAM])
    with closing(sqlite3.connect(tmp_path / "home/library/checks.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(LibraryUnusable, match="newer Postcheck"):
        open_library().status()


def test_searches_go_on_while_another_thread_and_process_write(library, tmp_path, monkeypatch):
    library.add([OWLS])
    script = (
        "import sys; from pathlib import Path; from library_kit import *\n"
        "from retrieval.library import Library\n"
        "library = Library(Path(sys.argv[1]), WordEmbedder())\n"
        "for n in range(4):\n"
        "    library.add([check(f'Lake {n} holds wreck {m}') for m in range(300)])\n"
    )
    root = Path(__file__).parents[2]
    command = [sys.executable, "-c", f"import sys; sys.path.append({str(root)!r})\n{script}"]
    with (
        subprocess.Popen([*command, tmp_path / "home"], cwd=Path(__file__).parent) as other,
        ThreadPoolExecutor() as pool,
    ):
        adding = pool.submit(library.add, [DAM, *many(300)])
        while other.poll() is None:
            assert best(library, OWLS.claim) == OWLS
        adding.result()
    assert (other.returncode, library.status().size) == (0, 1502)
    assert by_meaning_alone(library, monkeypatch, DAM.claim) == DAM
    assert best(library, "Lake 3 holds wreck 299").claim.startswith("Lake")


def test_records_are_found_by_address_but_not_another_users(library):
    public = check("The pier sank")
    library.add([public, check("The ferry sank")])
    private = library.remember(check("The quay sank"), "ann")
    urls = [private.url, "https://checks.example/none", public.url]
    assert library.at_urls(urls, "ann") == [private, public]
    assert library.at_urls(urls, "bob") == [public]


def test_a_speakers_name_does_not_hide_a_short_claim_even_in_an_older_library(
    open_library, monkeypatch
):
    spoken = check("Pigeons are drones", claimant="Augusta Featherstonehaugh of Little Snoring")
    with monkeypatch.context() as older:
        older.setattr("retrieval.records.SHORT_CLAIM_WORDS", 0)
        older.setattr("retrieval.library.WORDING_RULES", "1")
        open_library().add([spoken, DAM, check("Two photos show that pigeons are drones")])
    library = open_library(embedder=(embedder := WordEmbedder()))
    assert best(library, "pigeons are drones") != spoken
    embedder.embedded.clear()
    library.fill()
    assert embedder.embedded == searchable_texts(spoken)
    assert best(library, "pigeons are drones") == spoken
