"""Actions that start a draft: a reply to a post, to several, or to the poster's comeback."""

import re
from collections.abc import Sequence

from assistant.answer.cards import DRAFT_TITLES, draft_card, suggest
from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import for_drafts, phrase, say
from assistant.answer.verdicts import (
    clipped,
    one_line,
    quoted,
    verdict_parts,
)
from assistant.checking import reply_request
from assistant.conversation import house_rules, statements
from assistant.conversation.actions.checks import (
    WITHOUT_REPLY,
    is_newly_matched,
    judge,
    new_job,
)
from assistant.conversation.actions.explanations import checked_claims, claim_of
from assistant.conversation.drafting import (
    MODERATIONS,
    OCCASIONS,
    PRIVATE,
    combined,
    fixed,
    new_draft,
)
from assistant.conversation.record import Case, Draft
from assistant.conversation.references import asked_count, latest_group
from assistant.conversation.shaping import finished, shaped, with_room_for
from assistant.conversation.statements import closing_words, voice
from assistant.conversation.turn import Turn
from tools.misinfocorrect.length import fits
from tools.misinfocorrect.personal import PersonalWords
from tools.misinfocorrect.record import Style

STANDALONE_COMEBACKS = ("dose", "hurt", "concede")
LEADING_COMEBACKS = ("distrust", "anecdote", "caution", "censor", "source", "opinion")
VERSIONS = 3
TOGETHER = re.compile(r"(?i)(?:^|, )one\b|\b(?:a single|in one|covering|covers)\b")
SEPARATELY = re.compile(r"(?i)\b(?:each|separate)")


def reply(turn: Turn) -> list[Part]:
    tags, style = turn.plan.tags, _style(turn)
    if urgent := _call_for_help(turn):
        return urgent
    cases = turn.named or [turn.case]
    if "all" in tags and len(cases) == 1:
        cases = latest_group(turn.state)
    together = style in PRIVATE or TOGETHER.search(turn.message)
    if len(cases) > 1 and together and not SEPARATELY.search(turn.message):
        return present(turn, combined(turn, cases, style))
    if len(cases) > 1:
        return one_each(turn, cases, style)
    draft = new_draft(turn, turn.case, style)
    parts = versions(turn, draft) if "versions" in tags else present(turn, draft)
    report = turn.case.report
    if tags & {"close", "thank"}:
        return parts
    advice = {
        "no_insults": "rude" in tags,
        "ask_source_only": report.verdict == "unverified" and not turn.case.evidence,
        "no_rebuttal": report.verdict == "supported",
    }
    to_one = not tags & {"warn", "retract", "no_link", "formal"} and not turn.state.mishap
    private = style == "family" and report.needs_correction and to_one and report.harm
    tip: list[Part] = [Line(text=phrase("send_privately"), quiet=True)] * bool(private)
    return [*(say(name) for name, applies in advice.items() if applies), *parts, *tip]


def comeback(turn: Turn) -> list[Part]:
    """Answer what the poster wrote back: a new claim on its evidence, anything else in kind."""
    case, style = turn.case, _style(turn)
    kind = turn.plan.first_of(*STANDALONE_COMEBACKS, *LEADING_COMEBACKS)
    if kind in (None, "anecdote") and is_newly_matched(turn, turn.plan.material):
        judge(turn, new_job(turn), parts=WITHOUT_REPLY)
        turn.intent = "reply"
        return [*verdict_parts(turn.case.report), *present(turn, new_draft(turn, turn.case, style))]
    groups = (f"comeback_{voice(style)}", "comeback_private")
    text = next(filter(None, (for_drafts(group, kind or "other") for group in groups)))
    claim = case.report.main_claim
    if kind not in STANDALONE_COMEBACKS and claim and claim.matches:
        text = statements.finding(claim, text, style, other_source=kind in ("distrust", "source"))
    elif kind not in STANDALONE_COMEBACKS:
        text = for_drafts("comeback_private", "unverified") or ""
    draft = fixed(reply_request(case.report, style), text)
    if style == "moderator" and kind == "censor":
        draft = with_room_for(draft, closing=house_rules.citation(turn, case))
    if any(each.reply.text == text for each in case.drafts):  # Saying it twice convinces nobody.
        draft = fixed(draft.request, closing_words(style))
    draft = finished(turn, draft)
    notes = {"no_dose": kind == "dose", "no_new_check": kind is None}
    return [*(say(name) for name, applies in notes.items() if applies), *present(turn, draft)]


def write_up(turn: Turn) -> list[Part]:
    claims = [claim for case in turn.cases for claim in checked_claims(case)] or [claim_of(turn)]
    text = "\n".join(map(statements.write_up, claims))
    draft = fixed(reply_request(turn.case.report, "friend"), text)
    return present(turn, finished(turn, draft, PersonalWords()), title="A summary you could use")


def inquiry(turn: Turn) -> list[Part]:
    draft = fixed(reply_request(turn.case.report, "friend"), statements.inquiry(claim_of(turn)))
    return present(turn, finished(turn, draft, PersonalWords()), title="A request for comment")


def present(
    turn: Turn, draft: Draft, case: Case | None = None, title: str | None = None
) -> list[Part]:
    """Make this the case's latest draft, and show it."""
    case = case or turn.case
    case.drafts.append(draft.but(asked_for=True))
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
    moves = suggest("Shorter", "Warmer", "Firmer", "Another version", "Undo")
    return parts if title else [*parts, moves]


def versions(turn: Turn, draft: Draft) -> list[Part]:
    wanted = min(asked_count(turn.message, "version|alternative|option|more") or VERSIONS, VERSIONS)
    # Alternatives to a draft that the user has seen do not repeat it.
    seen = [each.text for each in turn.case.drafts[-1:] if each.asked_for]
    drafts = {} if draft.text in seen else {draft.text: draft}
    for manner in ("another_version", "casual", "firmer", "warmer", "shorter"):
        if len(drafts) < wanted:
            other, _ = shaped(turn, draft, [manner])
            drafts |= {} if other.text in seen else {other.text: other}
    if not drafts:
        return [say("fixed_draft"), *shown(turn, turn.case)]
    turn.case.options = list(drafts.values())
    present(turn, turn.case.options[0])
    style = draft.request.style
    cards = [draft_card(text, style, f"Version {place}") for place, text in enumerate(drafts, 1)]
    return [*cards, suggest(*(f"Use version {place + 1}" for place in range(len(cards))))]


def _call_for_help(turn: Turn) -> list[Part]:
    """Straight after an emergency is reported, a message says only to get help."""
    state, tags = turn.state, turn.plan.tags
    is_over = state.last_intent != "other" or tags & {*OCCASIONS} - {"worry"}
    text = None if is_over or turn.style == "note" else for_drafts("urgent", state.mishap)
    text = text or for_drafts("urgent", "emergency" * ("urgent" in tags))
    if text is None:
        return []
    if state.case:
        return present(turn, fixed(reply_request(turn.case.report, "family"), text))
    turn.draft = text
    return [draft_card(text, "family")]


def _style(turn: Turn) -> Style:
    """The style asked for, which then lasts."""
    moderating = turn.plan.first_of(*MODERATIONS) or house_rules.NUMBER.search(turn.message)
    turn.state.style = turn.plan.style or ("moderator" if moderating else turn.state.style)
    return turn.style


def one_each(turn: Turn, cases: Sequence[Case], style: Style) -> list[Part]:
    parts: list[Part] = []
    for case in cases:
        label = str(case.number or quoted(clipped(case.report.text, 40)))
        if case.report.needs_correction:
            title = f"{DRAFT_TITLES[style]}, for {label}"
            parts += present(turn, new_draft(turn, case, style), case, title)
        else:
            parts.append(one_line(case.report, f"No correction for {label}:"))
        turn.show(list(parts))
    return parts
