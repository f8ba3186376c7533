"""The public archives that fill the library. archives.toml declares them; this reads them."""

import gzip
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from retrieval import claimreview, reasons
from retrieval.ratings import as_printed, understand
from retrieval.record import FactCheck
from retrieval.tables import read_table
from retrieval.tidy import BadRecord, clean, host, new_check, parse_date, words

Cells = dict[str, str]
GERMAN_MONTHS = words("jan feb mär apr mai jun jul aug sep okt nov dez")


class Archive(BaseModel):
    name: str
    credit: str
    terms: str
    collected: str  # Where archives disagree, the one collected last is believed.
    base: str
    files: dict[str, str]  # Each file's name under `base`, and its sha256.
    layout: str = "table"
    publisher: str = ""
    hosts: list[str] = []  # If given, a record that links anywhere else is dropped.
    columns: dict[str, str] = {}
    repair: str | None = None


def declared() -> list[Archive]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [Archive(**archive) for archive in table["archive"]]


def read_archive(archive: Archive, path: Path) -> list[FactCheck]:
    checks = []
    if archive.layout == "claimreview-scripts":
        for review in claimreview.reviews_in_page(gzip.decompress(path.read_bytes()).decode()):
            with suppress(BadRecord):
                checks.append(claimreview.to_check(review, "archive"))
    else:
        for cells in _rows(archive, path):
            if archive.repair:
                cells |= REPAIRS[archive.repair](cells)
            with suppress(BadRecord):
                checks.append(_to_check(archive, cells))
    return [check for check in checks if _is_usable(archive, check)]


def _is_usable(archive: Archive, check: FactCheck) -> bool:
    """Scrapes leave a link, or a lone word, where a claim belongs."""
    is_claim = " " in check.claim and not check.claim.startswith("http")
    return is_claim and bool(check.url) and (not archive.hosts or host(check.url) in archive.hosts)


def _rows(archive: Archive, path: Path) -> Iterator[Cells]:
    if archive.layout == "by-topic-and-rating":
        for by_rating in json.loads(path.read_bytes()).values():
            for rating, items in by_rating.items():
                for item in items:
                    cells = {field: item[name] or "" for field, name in archive.columns.items()}
                    yield cells | {"rating": rating}
    else:
        wanted = dict.fromkeys(archive.columns.values(), ())
        for row in read_table(path, wanted, archive.columns["url"]):
            if not row.problem:
                yield {field: row.cells[name] for field, name in archive.columns.items()}


def _to_check(archive: Archive, cells: Cells) -> FactCheck:
    # Without a claim, only the title is left, and the rating is not about the title.
    claim = cells.get("claim")
    check = new_check(
        claim=claim or cells.get("title", ""),
        url=cells["url"],
        publisher=archive.publisher,
        rating=as_printed(cells.get("rating", "")) if claim else "",
        claimant=cells.get("claimant"),
        title=cells.get("title"),
        date=parse_date(cells.get("date", ""), day_first=False),
    )
    reason = (
        reasons.from_explanation(cells.get("explanation", ""))
        or reasons.from_subtitle(cells.get("subtitle", ""), check)
        or reasons.from_article(cells.get("article", ""), _as_rumour(check, cells))
    )
    return reasons.with_reason(check, reason)


def _as_rumour(check: FactCheck, cells: Cells) -> FactCheck:
    """The record with its article's rating, only to tell which way the finding must point."""
    rating = cells.get("article_rating", "").removesuffix(" About this rating")
    meaning = understand(rating)
    return check.model_copy(update={"rating": rating, "normalised": meaning}) if meaning else check


def _speaker_prefix(cells: Cells) -> Cells:
    """Splits "Speaker-claim" with the help of the speaker and date that the URL names."""
    text = cells["claim"]
    found = re.search(r"/(\d{4}/\w{3}/\d+)/([^/]+)/", cells["url"])
    if not found:
        return {}
    date, slug = found[1].replace("/", " "), found[2]
    if slug in ("facebook-posts", "instagram-posts"):
        return {"claim": re.sub(r"^(Facebook|Instagram) posts-", "", text), "date": date}

    speaker, *rest = text.split("-")
    # A hyphen may be part of the name, as in "Winsome Earle-Sears-…".
    while (
        len(rest) > 1 and len(words(rest[0])) <= 3 and words(rest[0])[-1:] == slug.split("-")[-1:]
    ):
        speaker += f"-{rest.pop(0)}"
    if not rest:
        return {"date": date}
    return {"claimant": speaker, "claim": "-".join(rest), "date": date}


def _rating_in_image_name(cells: Cells) -> Cells:
    return {"rating": cells["rating"].rpartition("HTag_")[2].removesuffix(".png").replace("_", " ")}


def _rating_opens_conclusion(cells: Cells) -> Cells:
    """Full Fact gives no ratings, but many conclusions open with a plain "Correct."."""
    conclusion = clean(cells["explanation"])
    opening = conclusion.partition(". ")[0].rstrip(".")
    return {"rating": opening if understand(conclusion) else ""}


def _answered_question(cells: Cells) -> Cells:
    """HealthFC's claims are questions. They are kept as asked, and rated by their answer."""
    question = re.sub(r"\?+", "?", cells["claim"])
    certainty = cells["certainty"].lower()
    answer = {"0": "yes", "2": "no"}.get(cells["rating"])
    one_question = re.fullmatch(r"(Does|Do|Did|Can|Is|Are|Will|Should) [^?]+\?", question)
    if answer is None:
        rating = "Not enough evidence"
    elif not one_question:
        rating = ""
    elif certainty.startswith(("möglicherweise", "niedrige")) or "bisschen" in certainty:
        rating = f"Answer: possibly {answer}"
    elif certainty.startswith(("wahrscheinlich", "mittlere")):
        rating = f"Answer: probably {answer}"
    else:
        rating = f"Answer: {answer}"
    date = ""
    if found := re.fullmatch(
        r"(\d+)\. (\w{3})\w* (\d{4})", cells["date"].lower().replace("jän", "jan")
    ):
        date = f"{found[3]}-{GERMAN_MONTHS.index(found[2]) + 1:02}-{int(found[1]):02}"
    return {"claim": question, "rating": rating, "date": date}


REPAIRS: dict[str, Callable[[Cells], Cells]] = {
    "speaker-prefix": _speaker_prefix,
    "rating-in-image-name": _rating_in_image_name,
    "rating-opens-conclusion": _rating_opens_conclusion,
    "answered-question": _answered_question,
}
