"""Actions that start a draft: a reply to a post, to several, or to the poster's comeback."""

from collections.abc import Sequence

from assistant.answer.cards import DRAFT_TITLES, draft_card, suggest
from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import for_drafts, phrase, say
from assistant.answer.verdicts import (
    checker,
    clipped,
    deciding,
    lead_source,
    one_line,
    verdict_parts,
)
from assistant.checking import reply_request
from assistant.conversation import house_rules
from assistant.conversation.actions.checks import WITHOUT_REPLY, judge, matches_a_check, new_job
from assistant.conversation.record import Case, Draft
from assistant.conversation.references import latest_group
from assistant.conversation.turn import Question, Turn
from tools.misinfocorrect.length import LINK, fits
from tools.misinfocorrect.record import CannotChange, Change, Reply, ReplyRequest, Style
from tools.misinfocorrect.words import sentences

CHANGES: dict[str, Change] = {
    "another_source": "another_source",
    "another_version": "another_version",
    "warmer": "warmer",
    "firmer": "firmer",
    "rude": "firmer",
    "casual": "casual",
    "formal": "formal",
    "longer": "longer",
    "simple": "shorter",
    "shorter": "shorter",
    "no_link": "no_link",
}
PRIVATE = ("family", "friend")
STANDALONE_COMEBACKS = ("dose", "hurt", "concede")
LEADING_COMEBACKS = ("distrust", "anecdote", "caution")
VERSIONS = 3


def reply(turn: Turn) -> list[Part]:
    cases = turn.named or [turn.case]
    if "all" in turn.plan.tags and len(cases) == 1:
        cases = latest_group(turn.state)
    style = _style(turn)
    if len(cases) > 1 and style in PRIVATE and not cases[0].number:
        return present(turn, combined(turn, cases, style))
    if len(cases) > 1:
        return _one_each(turn, cases, style)
    draft = _dressed(turn, turn.case, _first_draft(turn, turn.case, style))
    parts = versions(turn, draft) if "versions" in turn.plan.tags else present(turn, draft)
    advice = {
        "no_insults": "rude" in turn.plan.tags,
        "ask_source_only": turn.case.report.verdict == "unverified" and not draft.fixed,
        "no_rebuttal": turn.case.report.verdict == "supported",
    }
    private = style == "family" and turn.case.report.needs_correction
    tip: list[Part] = [Line(text=phrase("send_privately"), quiet=True)] * (
        private and not turn.plan.tags & {"warn", "retract"}
    )
    return [*(say(name) for name, applies in advice.items() if applies), *parts, *tip]


def comeback(turn: Turn) -> list[Part]:
    """Answer what the poster wrote back: a new claim on its evidence, anything else in kind."""
    case, style = turn.case, _style(turn)
    kind = next((k for k in STANDALONE_COMEBACKS + LEADING_COMEBACKS if k in turn.plan.tags), None)
    if kind not in STANDALONE_COMEBACKS and matches_a_check(turn, turn.plan.material):
        judge(turn, new_job(turn), parts=WITHOUT_REPLY)
        turn.intent = "reply"
        draft = _dressed(turn, turn.case, _first_draft(turn, turn.case, style))
        return [*verdict_parts(turn.case.report), *present(turn, draft)]
    if kind in STANDALONE_COMEBACKS:
        draft = _fixed(reply_request(case.report, style), for_drafts("comeback", kind) or "")
        return [*([say("no_dose")] * (kind == "dose")), *present(turn, draft)]
    draft = _first_draft(turn, case, style)
    wanted: list[Change] = ["another_source", "shorter"] if kind == "distrust" else ["shorter"]
    draft, _ = changed(turn, draft, wanted)
    draft = with_room_for(draft, opening=for_drafts("comeback", kind or "other"))
    return [*present(turn, draft), *([] if kind else [say("no_new_check")])]


def present(
    turn: Turn, draft: Draft, case: Case | None = None, title: str | None = None
) -> list[Part]:
    """Make this the case's latest draft, and show it."""
    case = case or turn.case
    case.drafts.append(draft)
    return shown(turn, case, title)


def shown(turn: Turn, case: Case, title: str | None = None) -> list[Part]:
    draft = case.drafts[-1]
    style = draft.request.style
    turn.draft = draft.text
    case.report.reply = draft.reply.model_copy(update={"text": draft.text})
    parts: list[Part] = [draft_card(draft.text, style, title)]
    if draft.reply.notice:
        parts.append(Line(text=draft.reply.notice, quiet=True))
    if not fits(draft.text, style):
        parts.append(Alert(level="problem", text=phrase("over_limit")))
    return (
        parts
        if title
        else [*parts, suggest("Shorter", "Warmer", "Firmer", "Another version", "Undo")]
    )


def changed(turn: Turn, draft: Draft, changes: Sequence[Change]) -> tuple[Draft, list[str]]:
    """The draft with each change that could be made, and why the others could not."""
    refusals = []
    for change in changes:
        try:
            if draft.fixed and change != "no_link":
                raise CannotChange(phrase("fixed_draft"))
            with turn.toolbox.running("draft_reply"):
                reply = turn.services.replies.refine(draft.request, draft.reply, change)
            draft = draft.model_copy(update={"reply": reply})
        except CannotChange as refusal:
            refusals.append(str(refusal))
    return draft, refusals


def asked_changes(turn: Turn) -> list[Change]:
    return list(dict.fromkeys(change for tag, change in CHANGES.items() if tag in turn.plan.tags))


def versions(turn: Turn, draft: Draft) -> list[Part]:
    drafts = {draft.text: draft}
    for change in ("casual", "firmer", "warmer", "shorter"):
        if len(drafts) < VERSIONS:
            other, _ = changed(turn, draft, [change])
            drafts.setdefault(other.text, other)
    turn.case.options = list(drafts.values())
    turn.case.drafts.append(draft)
    turn.draft = draft.text
    style = draft.request.style
    cards = [draft_card(text, style, f"Version {place}") for place, text in enumerate(drafts, 1)]
    return [*cards, suggest(*(f"Use version {place + 1}" for place in range(len(cards))))]


def combined(turn: Turn, cases: Sequence[Case], style: Style) -> Draft:
    """One message about several posts, which keeps what the user added to their drafts."""
    claims = [claim for case in cases for claim in case.report.claims or () if claim.matches]
    post = "\n".join(case.report.text for case in cases)
    request = ReplyRequest(post=post, claims=claims, style=style)
    if not any(case.report.needs_correction for case in cases):
        raise Question(phrase("nothing_to_correct"))
    earlier = [case.drafts[-1].reply for case in cases if case.drafts]
    added = list(dict.fromkeys(sentence for each in earlier for sentence in each.choices.added))
    (reply,) = turn.toolbox.call("draft_reply", requests=[request])
    reply.choices = reply.choices.model_copy(update={"added": added})
    reply.text = "\n".join([reply.text, *added])
    return Draft(request=request, reply=reply)


def with_room_for(draft: Draft, opening: str | None = None, closing: str | None = None) -> Draft:
    """The draft with these sentences around it, unless they would take it over its limit."""
    longer = draft.model_copy(
        update={
            "opening": [*filter(None, [opening]), *draft.opening],
            "closing": [*draft.closing, *filter(None, [closing])],
        }
    )
    return longer if fits(longer.text, draft.request.style) else draft


def _style(turn: Turn) -> Style:
    """The style asked for, which then lasts; or else that of the draft being worked on."""
    turn.state.style = turn.plan.style or turn.state.style
    return turn.style


def _first_draft(turn: Turn, case: Case, style: Style) -> Draft:
    report = case.report
    request = reply_request(report, style)
    claim = report.main_claim
    stated = [each for each in case.evidence if each.statement]
    if stated and not report.needs_correction:
        stating = [f"{_sentence(each.statement or '')} {each.url or ''}".strip() for each in stated]
        lead = for_drafts("own_evidence", style)
        return _fixed(request, " ".join(filter(None, [lead, *stating])))
    if style == "note" and (needless := for_drafts("note", report.verdict)) and not report.notice:
        return _fixed(request, needless)
    if style == "moderator" and report.verdict == "unverified" and report.harm:
        return _fixed(request, for_drafts("moderator", "unverified") or "")
    if claim is None:
        raise Question(report.notice or phrase("no_claim_reply"))
    if claim.verdict == "supported":
        if style == "moderator":
            raise Question(f"{phrase('no_rebuttal')} It needs no notice.")
        source = deciding(claim)[0]
        return _fixed(
            request, f"You're right about this: {checker(source)} looked into it too. {source.url}"
        )
    (reply,) = turn.toolbox.call("draft_reply", requests=[request])
    if reply is None:
        raise Question(phrase("no_source_reply"))
    return Draft(request=request, reply=reply)


def _dressed(turn: Turn, case: Case, draft: Draft) -> Draft:
    """Apply what the request asked for, and add what the post and the user's own facts call for."""
    if draft.fixed:
        cites_rules = draft.request.style == "moderator"
        return with_room_for(
            draft, closing=house_rules.citation(turn, case) if cites_rules else None
        )
    tags, style = turn.plan.tags, draft.request.style
    own_links = [each.url for each in case.evidence if each.url]
    draft, _ = changed(turn, draft, asked_changes(turn))
    if not case.report.needs_correction:
        return with_room_for(draft, closing=_harm_advice(case, style))
    source = lead_source(case.report)
    if source and "no_link" in tags and source.publisher not in draft.text:
        draft = with_room_for(
            draft, closing=f"That's according to the fact-checkers at {source.publisher}."
        )
    for supplied in case.evidence:
        draft = with_room_for(draft, closing=supplied.statement and _sentence(supplied.statement))
    if own_links and "instead" in tags:
        # The fact-checker's name must not stand beside a link that is not theirs.
        said = sentences(LINK.sub("", draft.reply.text))
        kept = [each for each in said if not source or source.publisher not in each]
        text = " ".join([*(kept or ["This claim is not accurate."]), *own_links])
        draft.reply = draft.reply.model_copy(update={"text": text})
    elif own_links:
        draft.closing.append(f"See also: {' '.join(own_links)}")
    if style == "moderator":
        draft = with_room_for(draft, closing=house_rules.citation(turn, case))
        draft = with_room_for(draft, closing=for_drafts("moderator", "careful" * case.disputed))
    about_illness = style in PRIVATE and case.report.harm_kind == "treatment"
    worry = "worry" if about_illness and not tags & {"firmer", "shorter", "rude"} else None
    kind = next((tag for tag in ("retract", "warn", "worry") if tag in tags), worry)
    draft = with_room_for(draft, opening=for_drafts("opening", kind))
    return with_room_for(draft, closing=_harm_advice(case, style))


def _harm_advice(case: Case, style: Style) -> str | None:
    return for_drafts("harm", case.report.harm_kind) if style in PRIVATE else None


def _one_each(turn: Turn, cases: Sequence[Case], style: Style) -> list[Part]:
    parts: list[Part] = []
    for case in cases:
        label = str(case.number or f"“{clipped(case.report.text, 40)}”")
        if case.report.needs_correction:
            draft = _dressed(turn, case, _first_draft(turn, case, style))
            parts += present(turn, draft, case, f"{DRAFT_TITLES[style]}, for {label}")
        else:
            parts.append(one_line(case.report, f"No correction for {label}:"))
        turn.show(list(parts))
    return parts


def _fixed(request: ReplyRequest, text: str) -> Draft:
    return Draft(request=request, reply=Reply(text=text, style=request.style), fixed=True)


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text[-1:] in ".!?" else ".")
