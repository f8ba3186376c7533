"""Background from Wikipedia on a claim and the people it names. It never sets a verdict."""

import re
from urllib.parse import quote, urlencode, urljoin

from pydantic import BaseModel

from retrieval.keywords import terms
from retrieval.reasons import from_explanation
from retrieval.vectors import Embeds
from retrieval.web import Web

WIKIPEDIA = "https://en.wikipedia.org/w/api.php"
MAX_TERMS = 10
MAX_NAMES = 6
MAX_PASSAGES = 3
MIN_SIMILARITY = 0.35  # Search always finds something; a page less like the claim is noise.
NAME = re.compile(r"\b[A-ZÀ-Þ][\w'’-]*[a-zß-ÿ](?: [A-ZÀ-Þ][\w'’-]*[a-zß-ÿ])+")


class Passage(BaseModel):
    title: str
    url: str
    text: str
    credit: str = "Wikipedia, CC BY-SA 4.0"


class _Page(BaseModel):
    title: str
    extract: str = ""
    pageprops: dict[str, str] = {}


class _Query(BaseModel):
    pages: list[_Page] = []


class _Answer(BaseModel):
    query: _Query = _Query()


def names_in(text: str) -> list[str]:
    """Runs of capitalised words, each with its last two alone: "President Joe Biden"."""
    runs = [re.sub(r"['’]s$", "", run).split() for run in NAME.findall(text)]
    return list(dict.fromkeys(" ".join(part) for run in runs for part in (run, run[-2:])))


def background(web: Web, endpoint: str, embedder: Embeds, claim: str) -> list[Passage]:
    """Raises `FetchFailed`, or `ValueError` if the answer is not in MediaWiki's format."""
    about_claim, about_names = [], []
    if keywords := terms(claim)[:MAX_TERMS]:
        search = {"generator": "search", "gsrsearch": " OR ".join(keywords), "gsrlimit": "5"}
        if found := _introductions(web, endpoint, search):
            wanted, *rows = embedder.embed([claim, *(passage.text for passage in found)])
            ranked = sorted((-float(row @ wanted), place) for place, row in enumerate(rows))
            about_claim = [found[place] for score, place in ranked if -score >= MIN_SIMILARITY]
    if names := names_in(claim)[:MAX_NAMES]:
        about_names = _introductions(web, endpoint, {"titles": "|".join(names), "redirects": "1"})
    passages = {p.title: p for p in (*about_claim[:1], *about_names, *about_claim[1:])}
    return list(passages.values())[:MAX_PASSAGES]


def _introductions(web: Web, endpoint: str, choice: dict[str, str]) -> list[Passage]:
    query = {
        "action": "query",
        "format": "json",
        "formatversion": "2",
        "prop": "extracts|pageprops",
        "ppprop": "disambiguation",
        "exintro": "1",
        "explaintext": "1",
        **choice,
    }
    _, body = web.get(f"{endpoint}?{urlencode(query)}")
    return [
        Passage(
            title=page.title,
            url=urljoin(endpoint, f"/wiki/{quote(page.title.replace(' ', '_'))}"),
            text=text,
        )
        for page in _Answer.model_validate_json(body).query.pages
        if "disambiguation" not in page.pageprops and (text := from_explanation(page.extract))
    ]
