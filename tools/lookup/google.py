"""Asks Google's Fact Check Tools. Its terms forbid storing results, so they are only shown."""

from contextlib import suppress
from urllib.parse import urlencode

from pydantic import BaseModel

from retrieval import claimreview
from retrieval.record import FactCheck
from retrieval.tidy import BadRecord, digest
from retrieval.web import FetchFailed, Web

GOOGLE = "https://factchecktools.googleapis.com/v1alpha1/claims:search"
MAX_QUERY = 300
MAX_PAGES = 2


class _Publisher(BaseModel):
    name: str = ""


class _Review(BaseModel):
    publisher: _Publisher = _Publisher()
    url: str = ""
    title: str = ""
    reviewDate: str = ""
    textualRating: str = ""


class _Claim(BaseModel):
    text: str = ""
    claimant: str = ""
    claimReview: list[_Review] = []


class _Answer(BaseModel):
    claims: list[_Claim] = []
    nextPageToken: str = ""


def search_google(web: Web, endpoint: str, key: str, claim: str) -> list[FactCheck]:
    """Raises `FetchFailed`, or `ValueError` if the answer is not in Google's format."""
    query = {"query": claim[:MAX_QUERY], "languageCode": "en", "key": key}
    found: dict[str, FactCheck] = {}
    for page in range(MAX_PAGES):
        try:
            _, body = web.get(f"{endpoint}?{urlencode(query, errors='replace')}")
        except FetchFailed as error:
            if page:
                break
            if error.status in (400, 401, 403):
                raise FetchFailed("Google refused the key in POSTCHECK_GOOGLE_KEY.") from None
            raise
        answer = _Answer.model_validate_json(body)
        for item in answer.claims:
            for review in item.claimReview:
                with suppress(BadRecord):
                    check = _to_check(item, review)
                    found[check.id] = check
        if not answer.nextPageToken:
            break
        query["pageToken"] = answer.nextPageToken
    return list(found.values())


def _to_check(claim: _Claim, review: _Review) -> FactCheck:
    as_claimreview = {
        "claimReviewed": claim.text,
        "url": review.url,
        "headline": review.title,
        "author": review.publisher.name,
        "datePublished": review.reviewDate,
        "reviewRating": review.textualRating,
        "itemReviewed": {"author": claim.claimant},
    }
    check = claimreview.to_check(as_claimreview, "online")
    return check.model_copy(update={"id": digest("online", check.url, check.claim)})
