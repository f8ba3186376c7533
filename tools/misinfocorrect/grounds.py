"""What a reply may say about one claim: the fact-check, in the words that code fills in."""

from dataclasses import dataclass
from typing import Literal

import regex

from retrieval.ratings import understand
from retrieval.record import FactCheck, Rating
from tools.misinfocorrect.length import ANY_LINK, LINK
from tools.verdict.record import Claim, Source
from tools.verdict.ruling import verdict_for

CHECKER, RATING = "[checker]", "[rating]"
# "weak": rated short of plainly false. "true": the post denies a true claim.
Finding = Literal["false", "weak", "misleading", "scam", "true"]
FINDINGS: dict[str, Finding] = {
    "false": "false",
    "mixed": "misleading",
    "scam": "scam",
    "true": "true",
}
WEAK_RATINGS = {"mostly false", "probably false", "unsupported"}
# A publisher's rating is kept where it reads well after "rated it" and does not mock.
KEPT_RATINGS = {
    *("mostly false", "partly false", "inaccurate", "incorrect", "unsupported", "fake", "satire"),
    *("miscaptioned", "misattributed", "outdated", "half true", "partly true"),
    *("mostly true", "accurate", "correct", "mostly accurate", "mostly correct"),
}
REWORDED_RATINGS = {
    "barely true": "mostly false",
    "labeled satire": "satire",
    "three pinocchios": "mostly false",
    "mixture": "a mix of true and false",
    "answer: probably no": "probably false",
    "answer: probably yes": "probably true",
    "scam": "a scam",
}
_SPEAKERS_PRONOUN = regex.compile(
    r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b|^Says (?:that )?(?:s?he|his|her)\b"
)


@dataclass(frozen=True)
class Grounds:
    post: str  # The part of the post that makes the claim.
    claim: str  # As it was checked.
    finding: Finding
    reason: str | None = None
    checker: str | None = None  # None for the user's own source.
    rating: str = ""
    url: str = ""
    claim_is_checkers: bool = False
    reason_is_checkers: bool = False
    speaker: str | None = None  # Where `claim` is led by their name.
    is_whole_post: bool = False  # Whether "this" can only mean the claim.

    def fill(self, text: str) -> str:
        return text.replace(RATING, self.rating).replace(CHECKER, self.checker or "")


def tidy(text: str, max_words: int | None = None) -> str:
    """One line with no link: the link in a scam must never be passed on."""
    words = ANY_LINK.sub("", text).split()
    cut = max_words is not None and len(words) > max_words
    return " ".join(words[:max_words]).rstrip(",;:") + "…" if cut else " ".join(words)


def citable(claim: Claim) -> list[Source]:
    """The matches that carry the claim's verdict, those with a reason first."""
    agreeing = [
        source
        for source in claim.matches
        if verdict_for(Rating(source.normalised), source.relation) == claim.verdict
        or (source.normalised, claim.verdict) == ("scam", "supported")  # A warning about it.
    ]
    return sorted(agreeing, key=lambda source: not source.reason)


def grounds_for(claim: Claim, source_number: int = 0) -> Grounds | None:
    sources = citable(claim)
    if claim.verdict == "unverified" or not sources:
        return None
    source = sources[source_number % len(sources)]
    finding = FINDINGS[source.normalised]
    rating = worded_rating(source)
    # An address is never passed on, and the gap that it leaves must show.
    checked = checked_claim(source.model_copy(update={"claim": ANY_LINK.sub("…", source.claim)}))
    return Grounds(
        post=tidy(claim.text),
        claim=checked,
        finding="weak" if finding == "false" and rating in WEAK_RATINGS else finding,
        reason=stated_reason(source),
        checker=None if source.origin == "user" else source.publisher or None,
        rating=rating,
        url=source.url,
        claim_is_checkers=not source.claim_is_summary,
        reason_is_checkers=source.origin != "user" and source.reason_by == source.publisher,
        speaker=source.claimant if checked.startswith(f"{source.claimant}: ") else None,
    )


def worded_rating(source: Source) -> str:
    """As it follows "rated it"."""
    rating = source.rating.lower().replace("-", " ")
    if rating in KEPT_RATINGS:
        return rating
    finding = FINDINGS.get(source.normalised, f"“{source.rating}”")
    return REWORDED_RATINGS.get(rating) or REWORDED_RATINGS.get(finding, finding)


def checked_claim(source: Source | FactCheck) -> str:
    """Led by its speaker only where a pronoun needs one: what was rated is the claim itself."""
    claim = tidy(source.claim)
    if source.claimant and _SPEAKERS_PRONOUN.search(claim):
        return f"{source.claimant}: {claim}"
    claim = regex.sub(r"^Says (?:that )?", "", claim)
    return claim[:1].upper() + claim[1:]


def stated_reason(source: Source | FactCheck) -> str | None:
    """Without an opening "Incorrect.", which is the rating over again and curt in a reply."""
    reason = " ".join(LINK.sub("", source.reason or "").split())
    opening, *rest = regex.split(r"\. | [-–] (?=\p{Lu})", reason, maxsplit=1)
    is_rating = rest and len(opening.split()) <= 3 and understand(opening)
    return (rest[0] if is_rating else reason) or None
