"""Everything that Postcheck may ask the web about a post. Each call sends something out."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from retrieval.library import Library
from retrieval.pages import Page, read_page
from retrieval.reasons import from_article
from retrieval.record import FactCheck
from retrieval.tidy import words
from retrieval.vectors import Embeds
from retrieval.web import FetchFailed, Web
from tools.lookup.google import GOOGLE, search_google
from tools.lookup.wikipedia import WIKIPEDIA, Passage, background

log = logging.getLogger("postcheck.lookup")


@contextmanager
def _optional(service: str) -> Iterator[None]:
    """A look-up adds to an answer; its failure must not take the answer away."""
    try:
        yield
    except FetchFailed as error:
        log.warning("%s was skipped. %s", service, error)
    except ValueError:
        log.warning("%s was skipped. Its answer could not be read.", service)


class Lookup:
    def __init__(
        self,
        library: Library,
        embedder: Embeds,
        web: Web,
        google_key: str | None = None,
        google: str = GOOGLE,
        wikipedia: str = WIKIPEDIA,
    ) -> None:
        self._library = library
        self._embedder = embedder
        self._web = web
        self._google_key = google_key
        self._google = google
        self._wikipedia = wikipedia

    @property
    def disclosure(self) -> str:
        """What the switch sends where, for showing beside it."""
        google = " The claim's text goes to Google Fact Check Tools." if self._google_key else ""
        return (
            "Opens links that you paste and the pages of cited fact-checks, so those sites see "
            f"your address. A claim's key words and names go to Wikipedia.{google} "
            "Pictures are never sent."
        )

    def read_link(self, url: str) -> Page:
        """The article behind a pasted link. Raises `FetchFailed`."""
        page = read_page(self._web, url)
        if not page.text:
            raise FetchFailed(
                "That page has no readable text; it may need a login. Paste the post's text or a "
                "screenshot instead."
            )
        # Any site can mark up a "fact-check": a pasted page is what is checked, never evidence.
        return page.model_copy(update={"checks": []})

    def fact_checks(self, claim: str) -> list[FactCheck]:
        """Published checks that Google knows of; none without a key."""
        if self._google_key and claim.strip():
            with _optional("Google Fact Check Tools"):
                return search_google(self._web, self._google, self._google_key, claim)
        return []

    def fetch_reason(self, check_id: str, owner: str = "local") -> FactCheck | None:
        """The record with a reason, read from its page and kept if it had none; else None."""
        check = self._library.get(check_id, owner)
        if check and check.url and not check.reason and check.origin != "user":
            with _optional("The fact-check's page"):
                page = read_page(self._web, check.url)
                marked_up = (c.reason for c in page.checks if words(c.claim) == words(check.claim))
                if reason := next(marked_up, None) or from_article(page.text, check):
                    self._library.keep_reason(check.id, reason)
                    check = self._library.get(check_id, owner)
        return check if check and check.reason else None

    def background(self, claim: str) -> list[Passage]:
        with _optional("Wikipedia"):
            return background(self._web, self._wikipedia, self._embedder, claim)
        return []
