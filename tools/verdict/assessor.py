"""The verdict tool: from a post's text to a verdict on each of its claims."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from models.embedder import Embedder
from models.errors import PostcheckError
from retrieval.library import Library
from retrieval.record import FactCheck, Rating
from tools.verdict import sentences
from tools.verdict.age import AgeNotes
from tools.verdict.dates import date_in
from tools.verdict.finder import ClaimFinder, Outline
from tools.verdict.harm import WARNINGS, HarmDetector, Risk
from tools.verdict.judge import Judge
from tools.verdict.language import is_foreign
from tools.verdict.matching import Candidate, Matcher
from tools.verdict.record import Assessment, Claim
from tools.verdict.ruling import overall, rule, verdict_for
from tools.verdict.scams import for_a_warning

MAX_CHARACTERS = 20_000
MAX_UNMATCHED_CLAIMS = 5
POSTS_AT_ONCE = 3
SAME_SUBJECT = 0.3  # A sentence this close to a claim elaborates on it.
SAME_CLAIM = 0.6  # Checks this close to each other are of one claim.
LIKE_A_CLAIM = 0.7
SECOND_CLAIM_BAR = 0.9  # For a second claim, with another verdict, in one sentence.

ASK_FOR_TEXT = "What does the post say? Paste its text, or drop a screenshot."
ASK_ABOUT_LINK = (
    "I have not read that page. What does it say? Paste its text, or drop a screenshot."
)
ASK_FOR_MORE = "That is too little to check. What exactly does the post claim? Paste all of it."
OTHER_LANGUAGE = (
    "This does not look like English, the only language that I can check, so I have not judged "
    "it. Can you paste an English translation?"
)


class PostTooLong(PostcheckError):
    def __init__(self, characters: int) -> None:
        super().__init__(
            f"That text has {characters:,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Paste the part that makes the claim."
        )


class Assessor:
    def __init__(self, library: Library, embedder: Embedder, judge: Judge) -> None:
        self._embedder = embedder
        self._finder = ClaimFinder(embedder)
        self._harm = HarmDetector(embedder)
        self._age_notes = AgeNotes(embedder)
        self._matcher = Matcher(library, embedder, judge)

    def assess(
        self,
        posts: Sequence[str],
        owner: str = "local",
        excluded_urls: Collection[str] = (),
        extra_checks: Sequence[FactCheck] = (),
    ) -> list[Assessment]:
        """`extra_checks` are judged beside the library's own, without being stored."""
        for post in posts:
            if len(post) > MAX_CHARACTERS:
                raise PostTooLong(len(post))
        assess = partial(self._assess, owner=owner, excluded_urls=excluded_urls, extra=extra_checks)
        if len(posts) == 1:
            return [assess(posts[0])]
        # One short text cannot keep several cores busy, but several posts can.
        with ThreadPoolExecutor(POSTS_AT_ONCE) as pool:
            longest_first = sorted(range(len(posts)), key=lambda row: -len(posts[row]))
            started = {row: pool.submit(assess, posts[row]) for row in longest_first}
            return [started[row].result() for row in range(len(posts))]

    def _assess(
        self, post: str, owner: str, excluded_urls: Collection[str], extra: Sequence[FactCheck]
    ) -> Assessment:
        written = sentences.split(post)
        has_link = sentences.has_link(post)
        if not written:
            return Assessment(
                verdict="no_claim", notice=ASK_ABOUT_LINK if has_link else ASK_FOR_TEXT
            )
        if is_foreign(written):
            return Assessment(verdict="unverified", notice=OTHER_LANGUAGE)
        risk = self._harm.risk(written)
        outline = self._finder.outline(written)
        if outline.is_vague:
            notice = ASK_ABOUT_LINK if has_link else ASK_FOR_MORE
            return _warned(Assessment(verdict="no_claim", notice=notice), risk)
        candidates = self._matcher.candidates(outline, date_in(post), owner, excluded_urls, extra)
        if risk.warns_of_scam:
            candidates = for_a_warning(candidates, self._harm)
        claims = [self._age_notes.added_to(claim) for claim in self._claims(outline, candidates)]
        searched = list(dict.fromkeys(each.hit.check.url for each in candidates))[:5]
        found = Assessment(verdict=overall(claims), claims=claims, searched=searched)
        if has_link and not claims:
            found.notice = ASK_ABOUT_LINK
        return _warned(found, risk)

    def _claims(self, outline: Outline, candidates: list[Candidate]) -> list[Claim]:
        matched = [(group[0].place, group) for group in self._by_claim(candidates)]
        related = [each for each in candidates if each.relation == "related"]
        others = _other_claims(outline, [place for place, _ in matched])
        if not matched and not others:
            # However chatty it sounds, what is worded much like a checked claim is a claim.
            others = [each.place for each in related if each.hit.similarity >= LIKE_A_CLAIM][:1]
        if outline.is_short and len(matched) + len(others) == 1:
            text = " ".join(sentence.written for sentence in outline.sentences)
            return [rule(text, matched[0][1] if matched else related)]
        unmatched = [(place, [each for each in related if each.place == place]) for place in others]
        return [
            rule(outline.sentences[place].written, group)
            for place, group in sorted(matched + unmatched, key=lambda claim: claim[0])
        ]

    def _by_claim(self, candidates: list[Candidate]) -> list[list[Candidate]]:
        """The matches, grouped under the best match of each claim."""
        matches = [each for each in candidates if each.relation != "related"]
        if len(matches) == 1:
            return [matches]
        vectors = self._embedder.embed([match.hit.check.claim for match in matches])
        says = [verdict_for(match.rating, match.relation) for match in matches]
        groups: dict[int, list[Candidate]] = {}
        for index, match in enumerate(matches):
            twins = [lead for lead in groups if vectors[lead] @ vectors[index] >= SAME_CLAIM]
            beside = [lead for lead in groups if matches[lead].place == match.place]
            agreeing = [
                lead
                for lead in beside
                if says[lead] == says[index] or "unverified" in (says[lead], says[index])
            ]
            if twins or agreeing:
                groups[(twins + agreeing)[0]].append(match)
            elif not beside or match.confidence >= SECOND_CLAIM_BAR:
                groups[index] = [match]
        return list(groups.values())


def _other_claims(outline: Outline, matched: list[int]) -> list[int]:
    """Sentences that make a claim of their own, for which no fact-check was found."""
    places: list[int] = []
    for place in sorted(outline.claims(0.35), key=lambda p: -outline.kinds[p]["claim"]):
        known = matched + places
        stands_alone = (
            outline.kinds[place]["claim"] > 0.9
            and outline.sentences[place].words >= 6
            and all(outline.vectors[place] @ outline.vectors[p] < SAME_SUBJECT for p in known)
        )
        if stands_alone or not known:
            places.append(place)
    return places[:MAX_UNMATCHED_CLAIMS]


def _warned(assessment: Assessment, risk: Risk) -> Assessment:
    lures = (claim.matches[0] for claim in assessment.claims if claim.verdict == "false")
    is_scam = any(check.normalised == Rating.SCAM for check in lures)
    kind = risk.given(assessment.verdict) or ("money" if is_scam else None)
    return assessment.model_copy(update={"harm": kind and WARNINGS[kind], "harm_kind": kind})
