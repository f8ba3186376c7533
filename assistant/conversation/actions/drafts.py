"""Actions that start a draft: a reply to a post, to several, or to the poster's comeback."""

from collections.abc import Sequence

from assistant.answer.cards import DRAFT_TITLES, draft_card, suggest
from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import for_drafts, phrase, say
from assistant.answer.verdicts import (
    cited,
    clipped,
    lead_source,
    near_miss,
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
from assistant.conversation.record import Case, Draft
from assistant.conversation.references import asked_count, latest_group
from assistant.conversation.shaping import (
    body,
    finished,
    shaped,
    show_sketch,
    with_room_for,
    without,
    without_pleasantries,
)
from assistant.conversation.statements import as_sentence, voice
from assistant.conversation.turn import Question, Turn
from tools.misinfocorrect.length import LINK, fits
from tools.misinfocorrect.record import Reply, ReplyRequest, Style
from tools.misinfocorrect.words import sentences

PRIVATE = ("family", "friend")
STANDALONE_COMEBACKS = ("dose", "hurt", "concede")
LEADING_COMEBACKS = ("distrust", "anecdote", "caution", "censor", "source", "opinion")
MODERATIONS = ("removed", "hidden", "stays", "locked", "warned", "banned")
OCCASIONS = ("retract", "warn", "decline", "worry", "thank", "close", "all")
SAYS_THE_SAME = 0.55
VERSIONS = 3


def reply(turn: Turn) -> list[Part]:
    tags, style = turn.plan.tags, _style(turn)
    cases = turn.named or [turn.case]
    if "all" in tags and len(cases) == 1:
        cases = latest_group(turn.state)
    if len(cases) > 1 and style in PRIVATE:
        return present(turn, combined(turn, cases, style))
    if len(cases) > 1:
        return _one_each(turn, cases, style)
    draft = new_draft(turn, turn.case, style)
    parts = versions(turn, draft) if "versions" in tags else present(turn, draft)
    report = turn.case.report
    if "close" in tags:
        return parts
    advice = {
        "no_insults": "rude" in tags,
        "ask_source_only": report.verdict == "unverified" and not turn.case.evidence,
        "no_rebuttal": report.verdict == "supported",
    }
    to_one = not tags & {"warn", "retract", "no_link", "formal"}
    private = style == "family" and report.needs_correction and to_one
    tip: list[Part] = [Line(text=phrase("send_privately"), quiet=True)] * private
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
    draft = _fixed(reply_request(case.report, style), text)
    if style == "moderator" and kind == "censor":
        draft = with_room_for(draft, closing=house_rules.citation(turn, case))
    notes = {"no_dose": kind == "dose", "no_new_check": kind is None}
    return [*(say(name) for name, applies in notes.items() if applies), *present(turn, draft)]


def write_up(turn: Turn) -> list[Part]:
    claims = [claim for case in turn.cases for claim in checked_claims(case)] or [claim_of(turn)]
    text = "\n".join(map(statements.write_up, claims))
    draft = _fixed(reply_request(turn.case.report, "friend"), text)
    return present(turn, finished(turn, draft), title="A summary you could use")


def inquiry(turn: Turn) -> list[Part]:
    draft = _fixed(reply_request(turn.case.report, "friend"), statements.inquiry(claim_of(turn)))
    return present(turn, draft, title="A request for comment")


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


def combined(turn: Turn, cases: Sequence[Case], style: Style) -> Draft:
    """One message about several posts, which keeps what the user added to their drafts."""
    if not any(case.report.needs_correction for case in cases):
        raise Question(phrase("nothing_to_correct"))
    claims = [claim for case in cases for claim in case.report.claims or () if claim.matches]
    turn.notices += [one_line(case.report, "Left out:") for case in cases if not cited(case.report)]
    post = "\n".join(case.report.text for case in cases)
    request = ReplyRequest(post=post, claims=claims, style=style)
    draft = _written(turn, request)
    for earlier in (case.drafts[-1] for case in cases if case.drafts):
        added = [*earlier.additions, *earlier.reply.choices.added]
        draft = draft.with_edits_of(earlier.but(additions=added, swaps=[]))
    draft, _ = shaped(turn, draft, {*turn.plan.tags, *turn.state.manners})
    return finished(turn, draft)


def new_draft(turn: Turn, case: Case, style: Style) -> Draft:
    """A first draft, with what the request, the post and the user's own facts call for."""
    report, tags = case.report, turn.plan.tags
    request = reply_request(report, style)
    if text := _without_correction(turn, case, style):
        draft = _fixed(request, text)
    elif [(each.request.style, each.asked_for) for each in case.drafts] == [(style, False)]:
        draft = case.drafts[0]  # The one that came with the verdict.
    else:
        draft = _written(turn, request)
    if "close" in tags or ("thank" in tags and draft.fixed):
        return finished(turn, draft)
    draft, _ = shaped(turn, draft, {*tags, *turn.state.manners})
    if report.needs_correction:
        opening = for_drafts("opening", turn.plan.first_of(*OCCASIONS)) if style != "note" else None
        # The reply's own kind words were written for the poster, and do not suit these.
        draft = with_room_for(without_pleasantries(draft), opening=opening) if opening else draft
        draft = with_own_evidence(turn, case, draft)
    if style == "moderator" and report.verdict != "supported":
        draft = _as_notice(turn, case, draft)
    if report.verdict != "supported" and (style in PRIVATE or tags & {"worry", "stays", "warn"}):
        draft = _with_safety_advice(turn, draft, for_drafts("harm", report.harm_kind))
    return finished(turn, draft)


def with_own_evidence(turn: Turn, case: Case, draft: Draft) -> Draft:
    for statement in (each.statement for each in case.evidence if each.statement):
        if as_sentence(statement) not in draft.text:
            draft = with_room_for(draft, closing=as_sentence(statement))
    links = [each.url for each in case.evidence if each.url and each.url not in draft.text]
    if not links:
        return draft
    if "instead" not in turn.plan.tags:
        return draft.but(closing=[*draft.closing, f"See also: {' '.join(links)}"])
    # The fact-checker's name must not stand beside a link that is not theirs.
    source = lead_source(case.report)
    credits = [each for each in sentences(body(draft)) if source and source.publisher in each]
    kept = body(without(draft, credits)) or for_drafts("own_evidence", "uncredited")
    return _fixed(draft.request, " ".join(LINK.sub("", f"{kept}").split() + links))


def _written(turn: Turn, request: ReplyRequest) -> Draft:
    if sketch := turn.services.replies.sketch(request):
        show_sketch(turn, Draft(request=request, reply=sketch))
    (reply,) = turn.toolbox.call("draft_reply", requests=[request])
    if reply is None:
        raise Question(phrase("no_source_reply"))
    return Draft(request=request, reply=reply)


def _with_safety_advice(turn: Turn, draft: Draft, advice: str | None) -> Draft:
    """Unless the draft gives it already."""
    if advice is None:
        return draft
    vectors = turn.services.embedder.embed([advice, *sentences(body(draft))])
    said = (vectors[1:] @ vectors[0] >= SAYS_THE_SAME).any()
    return draft if said else with_room_for(draft, closing=advice)


def _style(turn: Turn) -> Style:
    """The style asked for, which then lasts."""
    moderating = turn.plan.first_of(*MODERATIONS) or house_rules.NUMBER.search(turn.message)
    turn.state.style = turn.plan.style or ("moderator" if moderating else turn.state.style)
    return turn.style


def _without_correction(turn: Turn, case: Case, style: Style) -> str | None:
    """The whole text of a draft that the reply tool is not for."""
    report, claim, tags = case.report, case.report.main_claim, turn.plan.tags
    if "close" in tags:
        return for_drafts("close", "private" if style in PRIVATE else "public")
    if report.needs_correction:
        source = lead_source(report)
        asking = "ask" in tags and style not in ("note", "moderator")
        return statements.question(source) if source and asking else None
    if any(each.statement for each in case.evidence):
        return statements.own_evidence(case, style)
    if claim is None:
        if report.notice or not (
            text := for_drafts("no_claim", "stays" if "stays" in tags else voice(style))
        ):
            raise Question(report.notice or phrase("no_claim_reply"))
        return text
    if claim.verdict == "supported":
        lead = for_drafts("agree", "thank" if "thank" in tags else voice(style))
        return statements.finding(claim, lead or "", style)
    if "thank" in tags:
        return for_drafts("unverified", "thank")
    if (near := near_miss(claim)) and near.normalised in ("false", "scam", "mixed"):
        return statements.similar_check(near, style)
    if report.harm_kind == "money" and style != "note":
        return for_drafts("unverified", "money")
    if style == "moderator" and report.harm:
        return for_drafts("unverified", "harmful")
    return for_drafts("unverified", turn.plan.first_of("retract", "warn", "decline"))


def _as_notice(turn: Turn, case: Case, draft: Draft) -> Draft:
    """A notice says what was done only if the moderator has; "same for 4" carries it over."""
    state = turn.state
    carried = state.moderation if state.last_intent in ("reply", "refine") else None
    state.moderation = " ".join(tag for tag in MODERATIONS if tag in turn.plan.tags) or carried
    done = [for_drafts("moderation", each) for each in (state.moderation or "").split()]
    if done:  # Thanks and good wishes would jar beside a removal.
        draft = with_room_for(without_pleasantries(draft), opening=" ".join(filter(None, done)))
    if state.moderation != "stays" or house_rules.NUMBER.search(turn.message):
        draft = with_room_for(draft, closing=house_rules.citation(turn, case))
    return with_room_for(draft, closing=for_drafts("moderation", "careful" * case.disputed))


def _one_each(turn: Turn, cases: Sequence[Case], style: Style) -> list[Part]:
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


def _fixed(request: ReplyRequest, text: str) -> Draft:
    return Draft(request=request, reply=Reply(text=text, style=request.style), fixed=True)
