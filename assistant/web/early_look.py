"""Something to read while a long post is judged: the fact-checks that are closest to it."""

from typing import TYPE_CHECKING

from assistant.answer.parts import SourceCard
from assistant.answer.verdicts import source_card
from models.errors import PostcheckError
from tools.verdict import sentences

if TYPE_CHECKING:
    from retrieval.library import Library

SEARCHED_SENTENCES = 5
CLAIM_WORDS = 5  # “Wrong match?” also starts a verdict, and is nothing to search for.
SHOWN = 3
CLOSE = 0.5


def closest_checks(library: "Library", post: str, owner: str) -> list[SourceCard]:
    """Nothing has judged these to be the post's claims, so their ratings must not be shown."""
    by_length = sorted(sentences.split(post), key=lambda sentence: -sentence.words)
    queries = [each.plain for each in by_length[:SEARCHED_SENTENCES] if each.words >= CLAIM_WORDS]
    try:
        rankings = library.search(queries, 1, owner)
    except PostcheckError:
        return []  # The verdict meets the same failure, and reports it.
    hits = sorted((hit for hits in rankings for hit in hits), key=lambda hit: -hit.similarity)
    checks = {hit.check.id: hit.check for hit in hits if hit.similarity >= CLOSE}
    return [source_card(check) for check in checks.values()][:SHOWN]
