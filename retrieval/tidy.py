"""Makes a clean record from fields as publishers and people write them."""

import datetime
import hashlib
import re
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from retrieval.ratings import normalise
from retrieval.record import FactCheck

MAX_CLAIM = 5000
MAX_FIELD = 2000
MAX_NAME = 200
POLITIFACT_ARTICLE = re.compile(r"/(?:factchecks|statements)/(\d{4}/\w{3}/\d+)/[^/]+/([^/]+)")
NOT_A_SPEAKER = re.compile(
    r"\b(posts?|postings?|bloggers?|blogs?|viral|social media|tweets?|e-?mails?|memes?|images?"
    r"|photos?|videos?|web ?sites?|internet|rumou?rs?|users?|various|multiple|several|sources?"
    r"|online|unknown|anonymous|ask factcheck|readers?|messages?)$"
    r"|^(viral|various|multiple|several|social media|posts? )"
    r"|^(facebook|instagram|twitter|x|tiktok|youtube|whatsapp|threads|telegram|n/a|none)$"
    r"|^https?:|\w\.[a-z]{2,6}$",
    re.IGNORECASE,
)
NEWSPAPER_POST = re.compile(r"\b(Washington|New York|Huffington|Denver|National|Jerusalem) Post$")


class BadRecord(ValueError):
    """One record cannot be used; the message says why."""


def clean(text: str | None) -> str:
    """One line, with HTML entities, control characters and garbled accents repaired."""
    text = " ".join((text or "").split())
    if text.isascii() and text.isprintable() and "&" not in text:
        return text
    import ftfy

    return " ".join(ftfy.fix_text(text, uncurl_quotes=False).split())


def mended(text: str) -> str:
    """Without half characters. A platform that cuts a post short can leave half an emoji."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _field(text: str | None, longest: int = MAX_FIELD) -> str:
    """Cut before it is cleaned too, as repairing megabytes takes minutes."""
    return clean(" ".join((text or "").split())[: 10 * longest])[:longest]


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def host(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def article_key(url: str) -> str:
    """The same text for every form of one article's URL."""
    parts = urlsplit(url)
    if host(url) == "politifact.com" and (found := POLITIFACT_ARTICLE.search(parts.path)):
        return f"politifact.com/factchecks/{found[1]}/{found[2]}".lower()
    tracking = ("utm_", "fbclid", "gclid", "noredirect")
    query = [pair for pair in parse_qsl(parts.query, True) if not pair[0].startswith(tracking)]
    return f"{host(url)}{parts.path.rstrip('/')}?{urlencode(query)}".rstrip("?")


def speaker(name: str | None) -> str | None:
    """A claimant's name, or None for "Facebook posts", "Viral image" and the like."""
    name = _field(name)
    if NOT_A_SPEAKER.search(name) and not NEWSPAPER_POST.search(name):
        return None
    return name[:MAX_NAME] or None


def parse_date(text: str, day_first: bool | None = None) -> datetime.date | None:
    """The day that the text names. None if a part is lacking, or 01/02 could be either day."""
    from dateutil import parser

    text = text.strip()[:MAX_NAME]
    orders = [True, False] if day_first is None else [day_first]
    try:
        if re.match(r"\d{4}-\d\d-\d\d", text):
            return datetime.date.fromisoformat(text[:10])
        # A part that the text lacks shows up as a difference between the two defaults.
        readings = {
            parser.parse(text, default=default, dayfirst=order, ignoretz=True).date()
            for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2))
            for order in ([False] if text[:4].isdigit() else orders)
        }
    except (ValueError, ArithmeticError):
        return None
    return readings.pop() if len(readings) == 1 else None


def web_address(url: str) -> str:
    url = url.strip()
    try:
        valid = urlsplit(url).scheme in ("http", "https") and host(url) and url.isprintable()
    except ValueError:
        valid = False
    if not valid or len(url) > MAX_FIELD:
        raise BadRecord(f"the link {url[:60]!r} is not a web address that starts with http(s)://")
    return url.replace(" ", "%20")


def new_check(
    claim: str,
    url: str = "",
    publisher: str = "",
    rating: str = "",
    claimant: str | None = None,
    title: str | None = None,
    reason: str | None = None,
    **other_fields: Any,
) -> FactCheck:
    """A record with its id and normalised rating. Raises `BadRecord`."""
    claim, rating = _field(claim, MAX_CLAIM + 1), _field(rating)
    if not words(claim):
        raise BadRecord("it has no claim")
    if len(claim) > MAX_CLAIM:
        raise BadRecord(f"its claim is longer than {MAX_CLAIM:,} characters")
    url = web_address(url) if url.strip() else ""
    publisher = _field(publisher, MAX_NAME) or host(url) or "Imported"
    reason = _field(reason) or None
    reason_by = other_fields.pop("reason_by", None) or publisher
    return FactCheck(
        id=digest(article_key(url)) if url else digest(publisher, *words(claim)),
        claim=claim,
        url=url,
        publisher=publisher,
        rating=rating,
        normalised=normalise(rating),
        claimant=speaker(claimant),
        title=_field(title) or None,
        reason=reason,
        reason_by=reason_by if reason else None,
        **other_fields,
    )
