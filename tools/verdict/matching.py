"""Searches the library for a post's claims, and has the judge read the best candidates."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from models.embedder import Embedder
from retrieval.library import Library
from retrieval.record import FactCheck, Hit
from tools.verdict.finder import Outline
from tools.verdict.judge import Judge, Judgement, statement
from tools.verdict.record import Relation
from tools.verdict.sentences import joined

MATCH_BAR = 0.8
MIN_SIMILARITY = 0.45
JUDGED_PER_QUERY = 4
SCORE_SPREAD = 0.15  # A hit this far behind its query's best is not worth the judge's time.
MAX_JUDGED = 60


@dataclass(frozen=True)
class Candidate:
    hit: Hit
    place: int  # The sentence that it resembles most.
    judgement: Judgement | None

    @property
    def confidence(self) -> float:
        return max(self.judgement.asserts, self.judgement.denies) if self.judgement else 0.0

    @property
    def relation(self) -> Relation:
        if self.judgement is None or self.confidence < MATCH_BAR:
            return "related"
        return "asserts" if self.judgement.asserts > self.judgement.denies else "denies"

    @property
    def rank_score(self) -> float:
        sameness = 1 - self.judgement.different if self.judgement else 0.0
        return self.hit.score + 0.2 * sameness


class Matcher:
    def __init__(self, library: Library, embedder: Embedder, judge: Judge) -> None:
        self._library = library
        self._embedder = embedder
        self._judge = judge

    def candidates(
        self,
        outline: Outline,
        owner: str,
        excluded_urls: Collection[str],
        extra_checks: Sequence[FactCheck],
    ) -> list[Candidate]:
        """Everything found, best first."""
        found = [
            [hit for hit in hits if hit.check.url not in excluded_urls]
            for hits in self._library.search(queries(outline), 8 + len(excluded_urls), owner)
        ]
        supplied = [self._as_hit(check, outline) for check in extra_checks]
        supplied = [hit for hit in supplied if hit.check.url not in excluded_urls]
        hits: dict[str, Hit] = {}
        for hit in (hit for ranking in [*found, supplied] for hit in ranking):
            hits.setdefault(hit.check.id, hit)
        judged = _worth_judging([*found, *([hit] for hit in supplied)])
        places = dict(zip(hits, self._places(outline, list(hits.values())), strict=True))
        pairs = [(outline.passage(places[id]), statement(hits[id].check)) for id in judged]
        judgements = dict(zip(judged, self._judge.judge(pairs), strict=True))
        candidates = [Candidate(hit, places[id], judgements.get(id)) for id, hit in hits.items()]
        return sorted(candidates, key=lambda candidate: -candidate.rank_score)

    def _as_hit(self, check: FactCheck, outline: Outline) -> Hit:
        similarity = float((outline.vectors @ self._embedder.embed([check.claim])[0]).max())
        return Hit(check=check, similarity=similarity, score=similarity)

    def _places(self, outline: Outline, hits: list[Hit]) -> list[int]:
        if len(outline.sentences) == 1:
            return [0] * len(hits)
        claims = self._embedder.embed([hit.check.claim for hit in hits])
        return [int(place) for place in (claims @ outline.vectors.T).argmax(axis=1)]


def queries(outline: Outline) -> list[str]:
    """A short post is searched whole first; then each sentence that may hold a claim."""
    whole = [joined(outline.sentences)] if outline.is_short else []
    sentences = [outline.sentences[place] for place in outline.claims(at_least=0.15)]
    parts = [joined([sentence]) for sentence in sentences if sentence.words >= 3]
    return list(dict.fromkeys(whole + parts)) or [outline.passage(0)]


def _worth_judging(rankings: list[list[Hit]]) -> list[str]:
    """Each query's best hit comes before any query's second, so that no claim is crowded out."""
    ranked = [
        (rank, -hit.similarity, hit.check.id)
        for ranking in rankings
        for rank, hit in enumerate(ranking[:JUDGED_PER_QUERY])
        if hit.similarity >= MIN_SIMILARITY and hit.score >= ranking[0].score - SCORE_SPREAD
    ]
    return list(dict.fromkeys(id for *_, id in sorted(ranked)))[:MAX_JUDGED]
