"""Drafts that code writes whole from the record, where no correction is called for."""

from assistant.answer.phrases import for_drafts
from assistant.answer.verdicts import checker, clipped, day, deciding, quoted
from assistant.conversation.record import Case
from tools.misinfocorrect.length import fits
from tools.misinfocorrect.record import Style
from tools.verdict.record import Claim, Source


def voice(style: Style) -> str:
    return style if style in ("note", "moderator") else "private"


def as_sentence(text: str) -> str:
    ended = not text[-1:].isalnum() or text.endswith((" x", " xx"))
    return text[:1].upper() + text[1:] + ("" if ended else ".")


def finding(claim: Claim, lead: str, style: Style, other_source: bool = False) -> str:
    """`lead`, then the reason if it fits, who rated what, and the link."""
    sources = deciding(claim) or claim.matches
    explained = next((each for each in sources if each.reason), sources[0])
    others = [each for each in sources if each.publisher != explained.publisher]
    source = others[0] if other_source and others else explained
    what = "that story" if source.relation == "denies" else "the claim"
    rated = f"rated {what} {source.rating.lower()}" if source.rating else "looked into it"
    if source.normalised == "scam":
        rated = "lists it as a scam"
    credit = as_sentence(f"{checker(source)} {rated}")
    full = " ".join(filter(None, [lead, explained.reason, credit, source.url]))
    return full if fits(full, style) else f"{lead} {credit} {source.url}"


def similar_check(source: Source, style: Style) -> str:
    """Points to a check that may be of this claim, and leaves the reader to compare."""
    lead = for_drafts("similar", voice(style))
    full = " ".join(filter(None, [lead, _rated(source), source.reason, source.url]))
    short = f"{checker(source)} rated a similar claim {source.rating}. {source.url}"
    return full if fits(full, style) else short


def own_evidence(case: Case, style: Style) -> str:
    said = [
        f"{as_sentence(each.statement)} {each.url or ''}"
        for each in case.evidence
        if each.statement
    ]
    return " ".join(filter(None, [for_drafts("own_evidence", voice(style)), *said])).strip()


def question(source: Source) -> str:
    """A nudge to look for oneself, in place of a correction."""
    return (for_drafts("ask", "private") or "").format(checker(source), source.url)


def write_up(claim: Claim) -> str:
    """A neutral account that leads with the facts, and credits every rating to its publisher."""
    if not claim.matches:
        wording = quoted(clipped(claim.text))
        return f"Postcheck's library holds no fact-check of {wording}. It is unconfirmed."
    first, *rest = sorted(claim.matches, key=lambda source: not source.reason)
    others = {each.publisher: each for each in rest if each.publisher != first.publisher}.values()
    also = [f"{checker(each)} rated it {each.rating}." for each in others if each.rating]
    return " ".join(filter(None, [first.reason, _rated(first), *also, first.url]))


def inquiry(claim: Claim) -> str:
    checked = [f"{_rated(source)} {source.url}" for source in claim.matches[:1]]
    asked = f"Hello. I'm looking into this claim: {quoted(clipped(claim.text, 300))}"
    return "\n".join(filter(None, [asked, *checked, for_drafts("inquiry", "questions")]))


def _rated(source: Source) -> str:
    claim = source.claim.rstrip(".")
    # A summary is Postcheck's wording, and is never put in the publisher's mouth.
    wording = f"({claim})" if source.claim_is_summary else quoted(claim)
    when = f" on {day(source.date)}" if source.date else ""
    outcome = f"rated it {source.rating}" if source.rating else "gave no rating"
    return as_sentence(f"{checker(source)} checked the claim {wording}{when} and {outcome}")
