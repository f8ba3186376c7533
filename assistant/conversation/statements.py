"""Drafts that code writes whole from the record, where no correction is called for."""

from assistant.answer.phrases import for_drafts
from assistant.answer.verdicts import checker, clipped, day, deciding, quoted
from assistant.conversation.record import Case, Evidence
from tools.misinfocorrect.grounds import stated_reason, worded_rating
from tools.misinfocorrect.length import fits
from tools.misinfocorrect.record import Style
from tools.misinfocorrect.words import as_sentence, ended, joined
from tools.verdict.record import Claim, Source


def voice(style: Style) -> str:
    return style if style in ("note", "moderator") else "private"


def closing_words(style: Style) -> str:
    return for_drafts("close", "private" if style in ("family", "friend") else "public") or ""


def finding(claim: Claim, lead: str, style: Style, other_source: bool = False) -> str:
    """`lead`, then the reason if it fits, who rated what, and the link."""
    sources = deciding(claim) or claim.matches
    explained = next((each for each in sources if each.reason), sources[0])
    others = [each for each in sources if each.publisher != explained.publisher]
    source = others[0] if other_source and others else explained
    credit = _credit(source, "that story" if source.relation == "denies" else "the claim")
    full = joined(lead, stated_reason(explained), credit, source.url)
    return full if fits(full, style) else joined(lead, credit, source.url)


def unsettled(claim: Claim, style: Style) -> str:
    """For a claim that was checked, but rated unproven, or rated both ways."""
    sides = {source.normalised: source for source in reversed(claim.matches)}
    if not {"true", "false"} <= sides.keys():
        return finding(claim, for_drafts("unsettled", voice(style)) or "", style)
    both = (joined(_credit(sides[side], "it"), sides[side].url) for side in ("false", "true"))
    return "\n".join([for_drafts("unsettled", "both_ways") or "", *both])


def similar_check(source: Source, style: Style) -> str:
    """Points to a check that may be of this claim, and leaves the reader to compare."""
    # One sentence, so that no shortening can part the rating from the doubt.
    rated = _credit(source, "a very similar one").rstrip(".")
    short = joined(for_drafts("similar", voice(style)), rated)
    named = f"{short}{'' if source.claim_is_summary else ':'} {_wording(source)}"
    ways = (joined(ended(named), source.reason), ended(named), ended(short))
    texts = [joined(way, source.url) for way in ways]
    return next((text for text in texts if fits(text, style)), texts[-1])


def own_evidence(case: Case, style: Style) -> str:
    evidence = [each for each in case.evidence if each.statement]
    return joined(for_drafts("own_evidence", voice(style)), *map(supplied, evidence))


def supplied(evidence: Evidence) -> str:
    """The user's statement, credited to its source if they named one, and their link."""
    said = as_sentence(evidence.statement or "")
    return joined(
        f"According to {evidence.source}: {said}" if evidence.source else said, evidence.url
    )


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
    return joined(first.reason, _rated(first), *also, first.url)


def inquiry(claim: Claim) -> str:
    checked = [f"{_rated(source)} {source.url}" for source in claim.matches[:1]]
    asked = f"Hello, I'm looking into this claim: {quoted(clipped(claim.text, 300))}"
    return "\n".join(filter(None, [asked, *checked, for_drafts("inquiry", "questions")]))


def _credit(source: Source, what: str) -> str:
    rated = f"rated {what} {worded_rating(source)}" if source.rating else f"looked into {what}"
    return as_sentence(f"{checker(source)} {rated}")


def _wording(source: Source) -> str:
    """A summary is Postcheck's wording, and is never put in the publisher's mouth."""
    claim = source.claim.rstrip(".")
    return f"({claim})" if source.claim_is_summary else quoted(claim)


def _rated(source: Source) -> str:
    when = f" on {day(source.date)}" if source.date else ""
    outcome = f"rated it {source.rating}" if source.rating else "gave no rating"
    return as_sentence(
        f"{checker(source)} checked the claim {_wording(source)}{when} and {outcome}"
    )
