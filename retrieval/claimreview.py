"""Reads and writes schema.org ClaimReview, in the shapes that publishers really use."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO
from urllib.parse import urlsplit

from models.errors import PostcheckError
from retrieval.merge import SUMMARY_AUTHOR
from retrieval.reasons import from_explanation
from retrieval.record import FactCheck
from retrieval.tidy import MAX_CLAIM, BadRecord, host, new_check, parse_date, words

Json = dict[str, Any]
PUBLISHERS = {
    "snopes.com": "Snopes",
    "politifact.com": "PolitiFact",
    "factcheck.org": "FactCheck.org",
    "fullfact.org": "Full Fact",
    "washingtonpost.com": "The Washington Post",
    "africacheck.org": "Africa Check",
    "leadstories.com": "Lead Stories",
    "healthfeedback.org": "Health Feedback",
}
SENTENCE_WORDS = 8
HEADLINE_OPENING = re.compile(r"(no|yes|nope|sorry),|fact.?check|debunk|fake news\b", re.IGNORECASE)
CORRECTING = {"no", "not", "t", "never", "fake", "false", "falsely", "hoax", "wrong", "misleading"}


class BadFeed(PostcheckError):
    """A feed is cut off, or is not a feed."""


def find_reviews(data: Any) -> Iterator[Json]:
    """Every ClaimReview in parsed JSON-LD, however it is nested."""
    waiting = [data]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting.extend(reversed(node))
        elif isinstance(node, dict):
            kinds = node.get("@type")
            kinds = kinds if isinstance(kinds, list) else [kinds]
            if "claimReviewed" in node or any("ClaimReview" in _text(kind) for kind in kinds):
                yield node
            else:
                waiting.extend(reversed(node.values()))


def _opening(file: BinaryIO) -> bytes:
    """The start of the file, which is left at its first character."""
    opening = file.read(1 << 16)
    file.seek(len(codecs.BOM_UTF8) if opening.startswith(codecs.BOM_UTF8) else 0)
    return opening.removeprefix(codecs.BOM_UTF8).lstrip()


def is_json(file: BinaryIO) -> bool:
    opening = _opening(file)
    file.seek(0)
    return opening.startswith((b"{", b"["))


def stream_reviews(file: BinaryIO) -> Iterator[Json]:
    """The reviews of a JSON file of any size, holding only one of its items at a time."""
    import ijson

    opening = _opening(file)
    lists = [key for key in ("dataFeedElement", "@graph") if f'"{key}"'.encode() in opening]
    prefix = "item" if opening.startswith(b"[") else f"{lists[0]}.item" if lists else ""
    try:
        for item in ijson.items(file, prefix, multiple_values=True):
            yield from find_reviews(item)
    except (ijson.JSONError, ValueError) as error:
        raise BadFeed("The JSON is cut off or damaged.") from error


def reviews_in_page(html: str) -> Iterator[Json]:
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    page = lxml.html.document_fromstring(b"<html>" + html.encode(errors="replace"), parser)
    for script in page.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            try:
                yield from find_reviews(json.loads(script.text or "", strict=False))
            except (ValueError, RecursionError):
                continue  # Pages carry other scripts, and one broken script spoils no other.


def _first(value: Any) -> Any:
    while isinstance(value, list) and value:
        value = value[0]
    return value


def _text(value: Any, *keys: str) -> str:
    """A string, whether it stands alone, first in a list, or in an object under one of `keys`."""
    value = _first(value)
    if isinstance(value, dict) and keys:
        return next(filter(None, (_text(value.get(key)) for key in (*keys, "@value"))), "")
    if isinstance(value, dict):
        value = _first(value.get("@value"))
    return str(value).strip() if isinstance(value, str | bool) else ""


def _object(value: Any) -> Json:
    value = _first(value)
    return value if isinstance(value, dict) else {}


def is_headline(claim: str, url: str, title: str) -> bool:
    """Whether the claim field holds the article's headline, of which the rating says nothing."""
    if claim.endswith("?") or HEADLINE_OPENING.match(claim):
        return True
    said = words(claim)
    slug = set(words(urlsplit(url).path.rstrip("/").rpartition("/")[2]))
    in_slug = sum(word in slug for word in said)
    repeats_headline = said == words(title) or in_slug >= max(4, 0.6 * len(said))
    return repeats_headline and bool(CORRECTING & set(said)) and claim[0] not in "\"“'‘"


def written_date(review: Json) -> str:
    return _text(review.get("datePublished"))


def to_check(review: Json, origin: str) -> FactCheck:
    """Raises `BadRecord`. Numeric ratings are not read: publishers' scales run both ways."""
    rating, item = review.get("reviewRating"), _object(review.get("itemReviewed"))
    wording = _text(rating, "alternateName", "name")
    # Some publishers write their whole finding where the rating belongs.
    finding = wording if len(words(wording)) >= SENTENCE_WORDS else ""
    explanation = _text(_object(rating).get("ratingExplanation")) or finding
    check = new_check(
        claim=_text(review.get("claimReviewed"), "text", "name"),
        url=_text(review.get("url"), "@id", "url"),
        publisher=_text(review.get("author"), "name") or _text(review.get("publisher"), "name"),
        rating=wording,
        claimant=_text(item.get("author"), "name"),
        title=_text(review.get("headline")) or _text(review.get("name")),
        reason=from_explanation(explanation[:MAX_CLAIM]),
        date=parse_date(written_date(review)),
        origin=origin,
    )
    if not check.url and origin != "import":
        raise BadRecord("it has no link")
    if publisher := PUBLISHERS.get(host(check.url)):
        by = publisher if check.reason else None
        check = check.model_copy(update={"publisher": publisher, "reason_by": by})
    if is_headline(check.claim, check.url, check.title or ""):
        return as_related_reading(check)
    return check


def as_related_reading(check: FactCheck) -> FactCheck:
    fields = check.model_dump() | {"rating": "", "normalised": "unrated", "claimant": None}
    return FactCheck.model_validate(fields)


def from_check(check: FactCheck) -> Json:
    """Only the publisher's own words are written: ClaimReview cannot credit anyone else's."""

    def present(fields: Json) -> Json:
        return {name: value for name, value in fields.items() if value}

    own_reason = check.reason_by != SUMMARY_AUTHOR and check.reason
    rating = present({"alternateName": check.rating, "ratingExplanation": own_reason})
    claimant = check.claimant and {"@type": "Claim", "author": {"name": check.claimant}}
    return present(
        {
            "@type": "ClaimReview",
            "url": check.url,
            "claimReviewed": check.claim,
            "headline": check.title,
            "author": {"@type": "Organization", "name": check.publisher},
            "datePublished": check.date and check.date.isoformat(),
            "reviewRating": rating and {"@type": "Rating", **rating},
            "itemReviewed": claimant,
        }
    )
