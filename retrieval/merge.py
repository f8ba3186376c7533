"""Decides which records of one article are the same check, and what the merged record says."""

from collections import defaultdict
from dataclasses import dataclass

from retrieval.record import FactCheck
from retrieval.tidy import article_key, digest, words

SUMMARY_AUTHOR = "Postcheck"
# These pages rate a single claim, so another wording of it is still the same check.
ONE_CLAIM_PAGES = (
    "snopes.com/fact-check/",
    "politifact.com/factchecks/",
    "healthfeedback.org/claimreview/",
)
FROM_PUBLISHERS = ("archive", "feed")


@dataclass
class Entry:
    check: FactCheck
    as_of: str  # When its claim and rating were seen, in ISO form; the later sighting wins.
    number: int | None = None  # Its row, once stored.


def article_of(check: FactCheck) -> str:
    return article_key(check.url) if check.url else digest(check.publisher, *words(check.claim))


def merge(stored: list[Entry], incoming: list[Entry]) -> list[Entry]:
    """All of one article's records. A stored one keeps its row and id."""
    entries: dict[int, Entry] = {}
    # Indexed, because a user's file may give thousands of claims the same link.
    by_wording: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    loose: set[int] = set()

    def keep(place: int, entry: Entry) -> None:
        entries[place] = entry
        for wording in (entry.check.claim, entry.check.paraphrase or ""):
            by_wording[tuple(words(wording))].add(place)
        if _may_be_reworded(entry.check):
            loose.add(place)

    for entry in stored:
        keep(len(entries), entry)
    # Summaries go last, so that they choose among all of the publisher's wordings.
    for new in sorted(incoming, key=lambda entry: entry.check.claim_is_summary):
        places = loose | by_wording[tuple(words(new.check.claim))]
        rivals = entries if _may_be_reworded(new.check) else {p: entries[p] for p in sorted(places)}
        place = next((p for p, old in rivals.items() if _same(old.check, new.check)), None)
        if place is None:
            place = _summary_partner(rivals, new, incoming)
        if place is None:
            keep(len(entries), new)
        else:
            keep(place, _combine(entries[place], new))
    return list(entries.values())


def _may_be_reworded(check: FactCheck) -> bool:
    return check.claim_is_summary or check.origin in (*FROM_PUBLISHERS, "starter")


def _one_claim_page(*checks: FactCheck) -> bool:
    return all(
        check.origin in (*FROM_PUBLISHERS, "starter")
        and article_key(check.url).startswith(ONE_CLAIM_PAGES)
        for check in checks
    )


def _same(old: FactCheck, new: FactCheck) -> bool:
    if words(new.claim) in (words(old.claim), words(old.paraphrase or "")):
        return not (old.claimant and new.claimant) or (
            old.claimant == new.claimant or _one_claim_page(old, new)
        )
    return _is_headline_of(old, new) or _is_headline_of(new, old) or _one_claim_page(old, new)


def _is_headline_of(reading: FactCheck, rated: FactCheck) -> bool:
    """A bare headline from a feed gives way to the article's rated claim."""
    is_headline = not reading.rating and reading.title == reading.claim
    return is_headline and reading.origin in FROM_PUBLISHERS and bool(rated.rating)


def _summary_partner(entries: dict[int, Entry], new: Entry, incoming: list[Entry]) -> int | None:
    """On a page of several claims, a summary belongs to the nearest claim with its rating."""

    def nearest(summary: FactCheck, among: list[Entry]) -> Entry | None:
        def shared(entry: Entry) -> float:
            ours, theirs = set(words(summary.claim)), set(words(entry.check.claim))
            return len(ours & theirs) / len(ours | theirs)

        fitting = [
            entry
            for entry in among
            if entry.check.origin in FROM_PUBLISHERS
            and entry.check.normalised == summary.normalised
            and entry.check.rating
        ]
        return max(fitting, key=shared, default=None)

    if new.check.claim_is_summary:
        partner = nearest(new.check, list(entries.values()))
        return next((place for place, old in entries.items() if old is partner), None)
    for place, old in entries.items():
        if old.check.claim_is_summary and nearest(old.check, incoming) is new:
            return place
    return None


def _combine(old: Entry, new: Entry) -> Entry:
    def authority(entry: Entry) -> tuple[bool, bool, str]:
        return bool(entry.check.rating), not entry.check.claim_is_summary, entry.as_of

    # A claim and its rating always come from one sighting: mixing them could flip the rating.
    main, other = (new, old) if authority(new) >= authority(old) else (old, new)
    first, second = main.check, other.check
    fields = {
        "id": old.check.id,
        "claimant": first.claimant or second.claimant,
        "date": first.date or second.date,
        "title": first.title or second.title,
    }
    if "/factchecks/" in second.url and "/factchecks/" not in first.url:
        fields["url"] = second.url  # PolitiFact's current form of address.
    if first.origin == "import" and words(first.claim) == words(second.claim):
        fields["origin"] = second.origin if first.rating == second.rating else first.origin
    # A reason or summary written for another rating no longer holds.
    agreeing = [
        c for c in (new.check, old.check) if c.normalised == first.normalised or not c.rating
    ]
    reasons = [check for check in agreeing if check.reason]
    if best := max(reasons, key=lambda check: check.reason_by == SUMMARY_AUTHOR, default=None):
        fields |= {"reason": best.reason, "reason_by": best.reason_by}
    if not first.claim_is_summary:
        wordings = (c.claim if c.claim_is_summary else c.paraphrase for c in agreeing)
        fields["paraphrase"] = next(filter(None, wordings), None)
    return Entry(first.model_copy(update=fields), main.as_of, old.number)
