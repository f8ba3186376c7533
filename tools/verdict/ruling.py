"""Turns the published ratings of one claim, and the post's stance on it, into a verdict."""

from retrieval.record import FactCheck, Rating
from tools.verdict.matching import SURE, Candidate
from tools.verdict.record import Claim, Relation, Source, Verdict

WHEN_ASSERTED: dict[Rating, Verdict] = {
    Rating.FALSE: "false",
    Rating.SCAM: "false",
    Rating.MIXED: "misleading",
    Rating.TRUE: "supported",
    Rating.UNRATED: "unverified",
}
WHEN_DENIED: dict[Rating, Verdict] = {
    Rating.FALSE: "supported",
    Rating.SCAM: "supported",
    Rating.MIXED: "unverified",
    Rating.TRUE: "false",
    Rating.UNRATED: "unverified",
}
MOST_SERIOUS_FIRST: tuple[Verdict, ...] = ("false", "misleading", "unverified", "supported")
MAX_MATCHES = 4
DENIAL_SPREAD = 0.1
MAX_LOOK_ALIKES = 3
LOOK_ALIKE_SIMILARITY = 0.5


def verdict_for(rating: Rating, relation: Relation) -> Verdict:
    return (WHEN_ASSERTED if relation == "asserts" else WHEN_DENIED)[rating]


def overall(claims: list[Claim]) -> Verdict:
    found = {claim.verdict for claim in claims}
    return next((verdict for verdict in MOST_SERIOUS_FIRST if verdict in found), "no_claim")


def rule(text: str, candidates: list[Candidate]) -> Claim:
    """`candidates` are those found for this claim, best first."""
    matches = [candidate for candidate in candidates if candidate.relation != "related"]
    if not matches:
        return _unmatched(text, candidates)
    # To deny a claim is to deny every story that rests on it, which says nothing of the post.
    floor = matches[0].hit.score - DENIAL_SPREAD
    matches = [
        match for match in matches if match.relation == "asserts" or match.hit.score >= floor
    ]
    # Checks that seem to disagree may be of neighbouring claims, where the judge is less sure.
    sure = [match for match in matches if match.confidence >= SURE]
    if _disagree(matches) and _decided(sure):
        matches = sure
    decided, disagree = _decided(matches), _disagree(matches)
    verdict = decided[0] if decided and not disagree else "unverified"
    # The checks that carry the verdict are cited first.
    cited = sorted(matches, key=lambda match: verdict_for(match.rating, match.relation) != verdict)
    shown = cited if disagree else cited[:MAX_MATCHES]
    return Claim(
        text=text,
        verdict=verdict,
        confidence=round(cited[0].confidence, 3),
        sources=[_source(match.hit.check, match.relation) for match in shown],
        note=_disagreement(shown) if len(set(decided)) > 1 else None,
    )


def _decided(matches: list[Candidate]) -> list[Verdict]:
    says = (verdict_for(match.rating, match.relation) for match in matches)
    return [verdict for verdict in says if verdict != "unverified"]


def _disagree(matches: list[Candidate]) -> bool:
    return {"false", "supported"} <= set(_decided(matches))


def _unmatched(text: str, candidates: list[Candidate]) -> Claim:
    alike = [each for each in candidates if each.hit.similarity >= LOOK_ALIKE_SIMILARITY]
    return Claim(
        text=text,
        verdict="unverified",
        confidence=round(1 - max((each.confidence for each in candidates), default=0.0), 3),
        sources=[_source(each.hit.check, "related") for each in alike[:MAX_LOOK_ALIKES]],
    )


def _source(check: FactCheck, relation: Relation) -> Source:
    return Source.model_validate({**check.model_dump(mode="json"), "relation": relation})


def _disagreement(matches: list[Candidate]) -> str:
    checks = [match.hit.check for match in matches]
    ratings = dict.fromkeys(
        f"{check.publisher}{f' ({check.date.year})' if check.date else ''} rated it {check.rating}"
        for check in checks
        if check.rating
    )
    return f"The checks disagree: {'; '.join(ratings)}. Compare what each one checked."
