"""Searches the library for a post's claims, and has the judge read the best candidates."""

import datetime
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from models.embedder import Embedder
from retrieval.library import Library
from retrieval.record import FactCheck, Hit, Rating
from tools.verdict.dates import favouring_date
from tools.verdict.finder import Outline
from tools.verdict.judge import Judge, Judgement, statement
from tools.verdict.record import Relation
from tools.verdict.sentences import joined, plain

MATCH_BAR = 0.7
DENIAL_BAR = 0.75  # A wrong denial calls a hoax supported, or accuses a true post.
SURE = 0.96
DISTANT = 0.6
REBUTTAL_BAR = 0.5
DENIAL_ALONE_BAR = 0.5
DEBUNK_SIMILARITY = 0.7
SECOND_LOOK_BAR = 0.75
MIN_SIMILARITY = 0.45
MIN_BEST_SIMILARITY = 0.38  # A query's best hit is judged on less: slang embeds poorly.
SECOND_LOOK_SIMILARITY = 0.65
NEAR_MISS = 0.3
FOUND_PER_QUERY = 30
JUDGED_PER_QUERY = 4
SCORE_SPREAD = 0.2  # A hit this far behind its query's best is not worth the judge's time.
MAX_JUDGED = 60
RAMBLING_WORDS = 18  # A sentence this long may hold a claim, however personal it sounds.
_REPORTING = re.compile(r" (said|stated|claimed|suggested|wrote|tweeted|identified|described)\b")
_MEDIUM = re.compile(r"\b(video|footage|clip|photo|pic(s?\b|ture)|image)", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    hit: Hit
    place: int  # The sentence that it resembles most.
    judgement: Judgement | None = None
    is_true_warning: bool = False
    is_stance_unclear: bool = False

    @property
    def rating(self) -> Rating:
        return Rating.TRUE if self.is_true_warning else self.hit.check.normalised

    @property
    def confidence(self) -> float:
        return self.judgement.confidence if self.judgement else 0.0

    @property
    def relation(self) -> Relation:
        if self.is_stance_unclear or (self._is_easily_mistaken and self.confidence < SURE):
            return "related"
        if self.judgement and self.judgement.asserts >= MATCH_BAR:
            return "asserts"
        return "denies" if self.judgement and self.judgement.denies >= DENIAL_BAR else "related"

    @property
    def _is_easily_mistaken(self) -> bool:
        """The judge takes loosely similar news for some obscure story, and a hoax for the true
        report that someone once said it."""
        check = self.hit.check
        is_report = self.rating is Rating.TRUE and _REPORTING.search(check.claim)
        return (self.hit.similarity < DISTANT and not _is_well_known(check)) or bool(is_report)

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
        posted: datetime.date | None,
        owner: str,
        excluded_urls: Collection[str],
        extra_checks: Sequence[FactCheck],
    ) -> list[Candidate]:
        """Everything found, best first."""
        asked = queries(outline)
        rankings = self._library.search(list(asked), FOUND_PER_QUERY + len(excluded_urls), owner)
        found = [
            favouring_date([hit for hit in hits if hit.check.url not in excluded_urls], posted)
            for hits in rankings
        ]
        spots = list(asked.values())
        for check in extra_checks:
            if check.url not in excluded_urls:
                closeness = outline.vectors @ self._embedder.embed([check.claim])[0]
                similarity = float(closeness.max())
                found.append([Hit(check=check, similarity=similarity, score=similarity)])
                spots.append(int(closeness.argmax()))
        candidates = _merged(found, spots, outline.main_place)
        for id in _worth_judging(found):
            hit, place = candidates[id].hit, candidates[id].place
            candidates[id] = Candidate(hit, place, self._judgement(outline, place, hit))
        settled = self._without_doubtful_denials(outline, list(candidates.values()))
        settled = [
            replace(each, is_stance_unclear=True) if self._denies_more(outline, each) else each
            for each in settled
        ]
        return sorted(settled, key=lambda candidate: -candidate.rank_score)

    def _without_doubtful_denials(
        self, outline: Outline, found: list[Candidate]
    ) -> list[Candidate]:
        """“They lied” beside a hoax reads as a denial, so one needs a rebuttal or its own sentence.

        Sarcasm looks just the same, so nothing that such a sentence seems to assert counts either.
        """
        if _rebuts(outline):
            return found
        # Each sentence's best denial speaks for it.
        worst_first = sorted(found, key=lambda each: each.rank_score)
        denials = {each.place: each for each in worst_first if each.relation == "denies"}
        unclear = {
            place for place, denial in denials.items() if not self._is_denied_alone(outline, denial)
        }
        return [replace(each, is_stance_unclear=each.place in unclear) for each in found]

    def _is_denied_alone(self, outline: Outline, denial: Candidate) -> bool:
        alone, check = joined([outline.sentences[denial.place]]), denial.hit.check
        if alone == outline.passage(denial.place):
            return True
        judgements = self._judge.judge([(alone, claim) for claim in _wordings(check)])
        return any(judgement.denies >= DENIAL_ALONE_BAR for judgement in judgements)

    def _denies_more(self, outline: Outline, found: Candidate) -> bool:
        """“The ship never sank” denies a fake photo of the sinking, but is no debunk of it.

        A debunk follows from the claim being false, and speaks of the picture if the claim does.
        """
        check = found.hit.check
        if found.relation != "denies" or found.rating not in (Rating.FALSE, Rating.SCAM):
            return False
        is_close = found.confidence >= SURE or found.hit.similarity >= DEBUNK_SIMILARITY
        # A lure's small print ("the winner could not be reached") can read as a denial.
        may_be_lure = found.rating is Rating.SCAM and not _rebuts(outline)
        if is_close and _is_well_known(check) and not may_be_lure:
            return False
        if _MEDIUM.search(check.claim) and not _MEDIUM.search(outline.passage(found.place)):
            return True
        claim, sentence = _wordings(check)[-1], joined([outline.sentences[found.place]])
        (follows,) = self._judge.judge([(f"it is not true that {claim}", sentence)])
        return follows.asserts < DENIAL_BAR

    def _judgement(self, outline: Outline, place: int, hit: Hit) -> Judgement:
        """A close miss gets a second look, which must be surer than the first had to be."""
        claim, passage = statement(hit.check), outline.passage(place)
        (first,) = self._judge.judge([(passage, claim)])
        is_close = hit.similarity >= SECOND_LOOK_SIMILARITY or (
            hit.check.paraphrase and first.confidence >= NEAR_MISS
        )
        if first.confidence >= MATCH_BAR or not is_close:
            return first
        # The starter set words a claim plainly, where the publisher may quote a ramble.
        if hit.check.paraphrase:
            claim = plain(hit.check.paraphrase)
            (second,) = self._judge.judge([(passage, claim)])
            if second.confidence >= SECOND_LOOK_BAR:
                return second
        # Unrelated sentences can hide a claim, but a hint of denial in them must not be lost.
        alone = joined([outline.sentences[place]])
        if alone != passage and first.denies < 0.1:
            (second,) = self._judge.judge([(alone, claim)])
            if second.asserts >= SECOND_LOOK_BAR:
                return second
        return first


def _wordings(check: FactCheck) -> list[str]:
    """The claim as the judge reads it, plainest last."""
    return [statement(check), *([plain(check.paraphrase)] if check.paraphrase else [])]


def _rebuts(outline: Outline) -> bool:
    return any(kind["rebuttal"] >= REBUTTAL_BAR for kind in outline.kinds)


def _is_well_known(check: FactCheck) -> bool:
    """The starter set's claims are widely retold, and often loosely."""
    return check.claim_is_summary or bool(check.paraphrase)


def queries(outline: Outline) -> dict[str, int | None]:
    """A short post is searched whole first; then each sentence that may hold a claim, by place."""
    asked: dict[str, int | None] = {joined(outline.sentences): None} if outline.is_short else {}
    claims = outline.claims(at_least=0.15)
    for place, sentence in enumerate(outline.sentences):
        if sentence.words >= (3 if place in claims else RAMBLING_WORDS):
            asked[joined([sentence])] = place
    return asked or {outline.passage(outline.main_place): None}


def _merged(
    rankings: list[list[Hit]], places: list[int | None], main_place: int
) -> dict[str, Candidate]:
    """Each record once, with its first score, at the sentence that it resembles most."""
    sightings: dict[str, list[tuple[Hit, int | None]]] = {}
    for ranking, place in zip(rankings, places, strict=True):
        for hit in ranking:
            sightings.setdefault(hit.check.id, []).append((hit, place))
    candidates = {}
    for id, seen in sightings.items():
        similarity = max(hit.similarity for hit, _ in seen)
        by_place = {place: hit.similarity for hit, place in seen if place is not None}
        place = max(by_place, key=by_place.__getitem__, default=main_place)
        candidates[id] = Candidate(seen[0][0].model_copy(update={"similarity": similarity}), place)
    return candidates


def _most_promising(ranking: list[Hit]) -> list[Hit]:
    """The best hit, the closest in meaning, then the others that can give a verdict."""
    closest = max(ranking, key=lambda hit: hit.similarity, default=None)
    return ranking[:1] + sorted(
        ranking[1:], key=lambda hit: (hit is not closest, hit.check.normalised is Rating.UNRATED)
    )


def _worth_judging(rankings: list[list[Hit]]) -> list[str]:
    """Each query's best hit comes before any query's second, so that no claim is crowded out."""
    ranked = [
        (rank, -hit.similarity, hit.check.id)
        for ranking in rankings
        for rank, hit in enumerate(_most_promising(ranking)[:JUDGED_PER_QUERY])
        if hit.similarity >= (MIN_SIMILARITY if rank else MIN_BEST_SIMILARITY)
        and hit.score >= ranking[0].score - SCORE_SPREAD
    ]
    return list(dict.fromkeys(id for *_, id in sorted(ranked)))[:MAX_JUDGED]
