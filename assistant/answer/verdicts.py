"""Words a verdict and its sources. Every name, date, rating and link comes from the records."""

import datetime
import re
from collections.abc import Iterable, Sequence

from assistant.answer.parts import Alert, Headline, Line, Part, SourceCard, Sources
from assistant.answer.phrases import obscure_rating, phrase, say
from assistant.report import Report
from retrieval.record import FactCheck, Rating
from retrieval.starter import SUMMARY_AUTHOR
from tools.misinfocorrect.words import FUNCTION_WORDS, strangers, vocabulary
from tools.verdict.record import Assessment, Claim, Source, Verdict
from tools.verdict.ruling import verdict_for

VERDICT_WORDS: dict[Verdict, str] = {
    "false": "False",
    "misleading": "Misleading",
    "unverified": "Unverified",
    "supported": "Supported",
    "no_claim": "Nothing to check",
}
SURELY_UNMATCHED = 0.7
RELATED = "Related, but not the same claim"
INNER_QUOTES = str.maketrans('“”"', "‘’'")
FURTHER_CLAUSE = re.compile(r"(?:, and|;| and now| and also|, plus) ", re.IGNORECASE)
CLAUSE_WORDS, SHARED_WORDS = 4, 0.25  # A clause this long, with less in common, is a new claim.
NO_CLAIM = Headline(
    verdict="no_claim",
    title="Nothing to fact-check.",
    reason="It reads as an opinion, a prediction, a question, a joke or a personal story, so it "
    "needs no correction or note. If you meant one claim in it, paste just that.",
)


def verdict_parts(report: Report) -> list[Part]:
    """An emergency, then the verdict and its reason, any warning, and the sources."""
    urgent = report.harm_kind == "emergency"
    warning: list[Part] = (
        [Alert(level="emergency" if urgent else "harm", text=report.harm)] if report.harm else []
    )
    if report.notice:
        return [*warning, Line(text=report.notice)]
    main = report.main_claim
    if main is None:
        return [*warning, NO_CLAIM] if urgent else [NO_CLAIM, *warning]
    others = [claim for claim in report.claims or () if claim is not main]
    checked_too = [claim for claim in others if claim.matches]
    top = headline(main, named=bool(others))
    parts = [*warning, top] if urgent else [top, *warning]
    parts += [*evidence_parts(main), *beyond_the_check(main)]
    for claim in checked_too:
        parts += [headline(claim, named=True), *evidence_parts(claim)]
    title = "Unverified: no fact-check found."
    return parts + [
        Headline(verdict="unverified", title=title, claim=claim.text)
        for claim in others
        if not claim.matches
    ]


def headline(claim: Claim, named: bool = False) -> Headline:
    """`named` says which of the post's claims it is about."""
    text = claim.text if named else None
    if not claim.matches:
        of = "that is surely of" if near_miss(claim) else "of"
        return Headline(
            verdict=claim.verdict,
            title=f"Unverified: I found no fact-check {of} this claim.",
            reason="That does not make it true, or false.",
            claim=text,
        )
    sources = deciding(claim)
    explained = next((source for source in sources if source.reason), None)
    return Headline(
        verdict=claim.verdict,
        title=_title(claim, sources),
        reason=explained.reason if explained else None,
        credit=credit(explained) if explained else None,
        claim=text,
    )


def deciding(claim: Claim) -> list[Source]:
    """The matches whose own rating gives the claim's verdict."""
    agreeing = [
        source
        for source in claim.matches
        if verdict_for(Rating(source.normalised), source.relation) == claim.verdict
    ]
    return agreeing or ([] if claim.verdict == "unverified" else claim.matches)


def cited(report: Report | Assessment) -> set[str]:
    """The addresses of the checks that match."""
    return {source.url for claim in report.claims or () for source in claim.matches}


def lead_source(report: Report) -> Source | None:
    claim = report.main_claim
    return next(iter(deciding(claim) or claim.matches), None) if claim else None


def _title(claim: Claim, sources: Sequence[Source]) -> str:
    word = VERDICT_WORDS[claim.verdict]
    if not sources:
        return f"{word}: the fact-checks disagree."
    first = sources[0]
    names = list(dict.fromkeys(checker(source) for source in sources))
    says = f"{'says' if len(names) == 1 else 'say'} {listed(names)}"
    rated = f"{checker(first)} rated {first.rating}"
    if first.normalised == "scam":
        warns = claim.verdict == "supported"
        return f"{word}: {'the post warns of a real scam' if warns else 'it is a scam'}, {says}."
    if first.relation == "denies":
        return (
            f"{word}: the post rejects a claim that {rated if first.rating else 'has no rating'}."
        )
    if claim.verdict == "unverified":
        outcome = f"rated it {first.rating}" if first.rating else "gave no rating"
        return f"{word}: {checker(first)} looked at this and {outcome}."
    ratings = {source.rating.lower() for source in sources}
    # "False, says PolitiFact" would misquote a rating of Mostly False.
    if claim.verdict == "supported" or word.lower() not in ratings:
        same = [checker(source) for source in sources if source.rating == first.rating]
        return f"{word}: {listed(list(dict.fromkeys(same)))} rated this {first.rating}."
    return f"{word}, {says}."


def evidence_parts(claim: Claim) -> list[Part]:
    """The checks, and what their labels mean."""
    if not claim.matches:
        near = near_miss(claim)
        if near is None:
            return look_alikes(claim.sources[:2])
        found = f"It found: {near.reason} ({credit(near)})" if near.reason else ""
        caution = f"{found} {phrase('near_miss')}".strip()
        return [*look_alikes([near], "Close, but perhaps not the same claim"), Line(text=caution)]
    meanings = {source.rating: obscure_rating(source.rating) for source in claim.matches}
    notes = [claim.note] if claim.note else []
    notes += [f"“{word}” means: {text}." for word, text in meanings.items() if text]
    return [*source_list(claim.matches), *[Line(text=" ".join(notes), quiet=True)] * bool(notes)]


def beyond_the_check(claim: Claim) -> list[Part]:
    """A further event that is tacked onto a checked claim must not borrow its verdict."""
    record = [f"{source.claim} {source.reason or ''}" for source in claim.matches]
    known = vocabulary(record)

    def is_new(clause: str) -> bool:
        telling = vocabulary([clause]) - FUNCTION_WORDS
        few_shared = len(telling & known) < SHARED_WORDS * len(telling)
        return few_shared and len(telling) >= CLAUSE_WORDS and bool(strangers(clause, record))

    _, *further = FURTHER_CLAUSE.split(claim.text)
    new = [clause for clause in further if record and not clause.isupper() and is_new(clause)]
    return [say("beyond_the_check", words=quoted(clipped(each, 160))) for each in new]


def near_miss(claim: Claim) -> Source | None:
    """The closest check, where the judge was in real doubt about whether it is of this claim."""
    in_doubt = not claim.matches and claim.confidence < SURELY_UNMATCHED
    return claim.sources[0] if in_doubt and claim.sources else None


def source_list(sources: Iterable[Source | FactCheck], title: str | None = None) -> list[Part]:
    cards = [source_card(source) for source in sources]
    return [Sources(title=title, cards=cards)] if cards else []


def look_alikes(sources: Iterable[Source | FactCheck], title: str = RELATED) -> list[Part]:
    """Checks of other claims, in no colour that could be taken for the post's verdict."""
    cards = [source_card(source).model_copy(update={"tone": "unrated"}) for source in sources]
    return [Sources(title=title, cards=cards)] if cards else []


def source_card(source: Source | FactCheck) -> SourceCard:
    remarks = []
    if source.origin == "user":
        remarks.append("filed by a user, not published")
    if isinstance(source, Source) and source.relation == "denies":
        remarks.append("the post denies this claim")
    return SourceCard(
        publisher=source.publisher,
        url=source.url,
        date=day(source.date) or "undated",
        rating=source.rating or "No rating",
        tone=Rating(source.normalised).value,
        checked=checked(source),
        remark="; ".join(remarks) or None,
    )


def checked(source: Source | FactCheck) -> str:
    claimant = f" (claimed by {source.claimant})" if source.claimant else ""
    if source.claim_is_summary:
        return f"checked, in Postcheck's model-written words: {source.claim}{claimant}"
    return f"checked: {quoted(source.claim)}{claimant}"


def credit(source: Source) -> str:
    if source.reason_by == SUMMARY_AUTHOR:
        return "Postcheck's model-written summary"
    return f"from {source.reason_by or source.publisher}"


def checker(source: Source) -> str:
    return (
        f"a user's own check ({source.publisher})" if source.origin == "user" else source.publisher
    )


def day(date: datetime.date | None) -> str | None:
    return f"{date.day} {date:%b %Y}" if date else None


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def quoted(text: str) -> str:
    """In one pair of double quote marks; those inside become single."""
    whole = re.fullmatch(r'["“]([^"“”]*)["”]', text)
    return f"“{(whole[1] if whole else text).translate(INNER_QUOTES)}”"


def clipped(text: str, characters: int = 90) -> str:
    line = " ".join(text.split())
    return line if len(line) <= characters else line[:characters].rsplit(" ", 1)[0] + "…"


def one_line(report: Report, label: str = "") -> Line:
    """A whole report in a line, for lists and for users who asked for no more."""
    claim = report.main_claim
    source = lead_source(report)
    word = VERDICT_WORDS[report.verdict] if report.verdict else "Not checked"
    details = [report.notice or report.error, report.harm and f"⚠ {report.harm}"]
    if claim and not source:
        source = near_miss(claim)
        close = source and f"Close, but perhaps not the same claim: {quoted(clipped(source.claim))}"
        details += [close or "No fact-check found, which does not make it true."]
    cited = source and ", ".join(filter(None, [source.publisher, day(source.date), source.rating]))
    return Line(
        lead=f"{label} {word}.".strip(),
        text=" ".join(filter(None, [quoted(clipped(report.text)), *details])),
        verdict=report.verdict,
        url=source.url if source else None,
        link_text=cited or "link",
    )
