"""Reads a web page: its article text and the fact-checks that it marks up."""

from contextlib import suppress

from pydantic import BaseModel

from retrieval import claimreview, reasons
from retrieval.record import FactCheck
from retrieval.tidy import BadRecord, clean, host
from retrieval.web import Web


class Page(BaseModel):
    url: str
    title: str
    text: str  # The article without menus and comments; empty if there is none.
    checks: list[FactCheck] = []


def read_page(web: Web, url: str) -> Page:
    """Raises `FetchFailed`."""
    import trafilatura
    from trafilatura.utils import decode_file

    url, body = web.get(url)
    html = decode_file(body)
    article = trafilatura.bare_extraction(html, include_comments=False, include_tables=False)
    text = getattr(article, "text", None) or ""
    checks = []
    for review in claimreview.reviews_in_page(html):
        with suppress(BadRecord):
            check = claimreview.to_check({"url": url} | review, "feed")
            # A page speaks only for its own site.
            if host(check.url) == host(url):
                checks.append(check)
    if len(checks) == 1:
        checks = [reasons.with_reason(checks[0], reasons.from_article(text, checks[0]))]
    metadata = trafilatura.extract_metadata(html, extensive=False) if text else None
    return Page(url=url, title=clean(metadata.title if metadata else ""), text=text, checks=checks)
