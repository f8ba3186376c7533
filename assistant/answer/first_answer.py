"""Lays out the first answer on a post: verdict, reason, sources, draft, then folded details."""

from collections.abc import Sequence

from assistant.answer.cards import draft_card, frames_card, picture_card, suggest
from assistant.answer.parts import Alert, Fold, Items, Line, Part, Quote, Suggestion
from assistant.answer.phrases import say
from assistant.answer.verdicts import look_alikes, near_miss, one_line, source_list, verdict_parts
from assistant.report import Report
from retrieval.library import LibraryStatus
from retrieval.record import FactCheck

NOT_MATCHED = "The closest that I did not take for the same claim"


def first_answer(
    report: Report,
    library: LibraryStatus,
    authority: str,
    searched: Sequence[FactCheck] = (),
    picture: str | None = None,
    brief: bool = False,
) -> list[Part]:
    problems: list[Part] = [Alert(level="problem", text=report.error)] if report.error else []
    if report.verdict is None:
        return problems
    verdict = verdict_parts(report)
    if report.notice:
        return [*_picture(report, picture, folded=False), *verdict, *problems]
    filling = _filling(library)
    if brief and report.harm_kind != "emergency":
        return [one_line(report), *problems, *filling]
    parts = verdict + _text_read(report)
    if report.verdict == "supported":
        parts.append(Line(text="No correction is needed."))
    if report.verdict == "unverified":
        parts += until_known(report, authority)
    if report.reply:
        parts.append(draft_card(report.reply.text, report.reply.style))
    # A photo is the subject; one inside a screenshot is a detail, unless something was found.
    matters = bool(report.image and (report.image.findings or not report.image.text))
    parts += [*problems, *_picture(report, picture, folded=not matters), *filling]
    if report.frames and report.verdict != "no_claim":
        card = frames_card(report.frames, report.text)
        parts.append(Fold(title="How it works on readers", parts=[card]))
    if report.verdict != "no_claim":
        # Where nothing matched, the library's reach is part of the answer.
        reach: list[Part] = [Line(text=searched_line(library), quiet=True)]
        matched = any(claim.matches for claim in report.claims or ())
        if folded := [*reach * matched, *searched_parts(report, searched) * bool(searched)]:
            parts.append(Fold(title="What I searched", parts=folded))
        parts += reach * (not matched)
    return parts + _next_moves(report)


def until_known(report: Report, authority: str) -> list[Part]:
    """What to do about an unverified post. `authority` is who would know."""
    if report.main_claim and report.main_claim.matches:
        return [say("unsettled", authority=authority)]
    lure: list[Part] = [say("may_be_a_scam")] * (report.harm_kind == "money")
    return [*lure, say("until_known", authority=authority)]


def list_answer(numbered: Sequence[tuple[int, Report]], library: LibraryStatus) -> list[Part]:
    """A line for each post, under its own number, with the harmful and the false ones first."""
    order = ["false", "misleading", "unverified", "supported", "no_claim", None]
    ranked = sorted(
        numbered,
        key=lambda each: (
            each[1].harm_kind != "emergency",
            not each[1].needs_correction,
            not each[1].harm,
            order.index(each[1].verdict),
        ),
    )
    return [
        Items(
            title=f"{len(ranked)} posts, most serious first",
            lines=[one_line(report, f"{number}.") for number, report in ranked],
        ),
        Line(
            text=f"Name a number for its details or a reply: “reply to {ranked[0][0]}”.", quiet=True
        ),
        *_filling(library),
    ]


def _filling(library: LibraryStatus) -> list[Part]:
    return [] if library.filled else [say("still_filling", size=library.size)]


def searched_line(library: LibraryStatus) -> str:
    newest = f", the newest from {library.newest:%B %Y}" if library.newest else ""
    publishers = len(library.publishers)
    return (
        f"I searched {library.size:,} fact-checks by {publishers:,} "
        f"publisher{'s' * (publishers != 1)}{newest}."
    )


def searched_parts(report: Report, searched: Sequence[FactCheck]) -> list[Part]:
    """The best-ranked checks, with those of the post's claim apart from the rest."""
    matches = [source for claim in report.claims or () for source in claim.matches]
    others = [check for check in searched if all(check.url != each.url for each in matches)]
    return [*source_list(matches, "Of the same claim"), *look_alikes(others, NOT_MATCHED)]


def _text_read(report: Report) -> list[Part]:
    if not (report.image and report.image.text):
        return []
    return [Quote(title="The text I read (correct me if it is wrong)", text=report.image.text)]


def _picture(report: Report, picture: str | None, folded: bool) -> list[Part]:
    image = report.image
    if not image or not (image.photo_box or image.findings or not image.text):
        return []
    card = picture_card(image, picture)
    return [Fold(title="The picture", parts=[card])] if folded else [card]


def _next_moves(report: Report) -> list[Part]:
    if report.reply:
        return [suggest("Shorter", "Warmer", "Community Note", "Moderator notice", "Wrong match?")]
    if any(claim.matches for claim in report.claims or ()):
        return [suggest("Why?", "How sure are you?", "Wrong match?")]
    if report.main_claim is None:
        return []
    moves = suggest("Write something asking for the source")
    if near := near_miss(report.main_claim):
        moves.options.insert(0, Suggestion(label="It's the same claim", message=near.claim))
    return [moves]
