"""Makes a first draft, with what the request, the post and the user's own facts call for."""

from collections.abc import Sequence

from assistant.answer.phrases import for_drafts, phrase
from assistant.answer.verdicts import cited, lead_source, near_miss, one_line
from assistant.checking import reply_request
from assistant.conversation import house_rules, statements
from assistant.conversation.own_words import asked_for, saying_the_same
from assistant.conversation.record import Case, Draft
from assistant.conversation.shaping import finished, shaped, show_sketch, with_room_for
from assistant.conversation.statements import voice
from assistant.conversation.trimming import body, less, said_in, without_courtesies
from assistant.conversation.turn import Question, Turn
from tools.misinfocorrect.personal import PersonalWords
from tools.misinfocorrect.record import Reply, ReplyRequest, Style
from tools.misinfocorrect.words import joined

PRIVATE = ("family", "friend")
MODERATIONS = ("upheld", "restored", "removed", "hidden", "stays", "locked", "warned", "banned")
OCCASIONS = ("retract", "warn", "decline", "worry", "thank", "close", "all")
# The stock courtesies are written for the poster, and would jar on these occasions.
NOT_TO_THE_POSTER = {"retract", "warn", "decline", "all"}


def new_draft(turn: Turn, case: Case, style: Style) -> Draft:
    report, tags = case.report, turn.plan.tags
    request = reply_request(report, style)
    manners = {*tags, *turn.state.manners}
    if text := _without_correction(turn, case, style):
        draft = fixed(request, text)
        manners -= {"warmer", "casual", "formal", "simple"}  # Its wording suits any of these.
    elif [(each.request.style, each.asked_for) for each in case.drafts] == [(style, False)]:
        draft = case.drafts[0]  # The one that came with the verdict.
    else:
        draft = _written(turn, request)
    if "close" in tags:
        return finished(turn, draft)
    draft, _ = shaped(turn, draft, manners)
    words = asked_for(turn, draft)
    if report.needs_correction:
        draft = with_own_evidence(turn, case, _for_the_occasion(turn, draft, words))
    elif report.verdict == "supported" and not words.opening:
        admits = for_drafts("agree", turn.plan.first_of("retract", "thank"))
        draft = with_room_for(draft, opening=admits)
    elif "worry" in tags:
        draft = _for_the_occasion(turn, draft, words)
    if report.verdict == "unverified" and tags & {"worry", "warn"} and not case.evidence:
        confirm = (for_drafts("unverified", "confirm") or "").format(turn.authority)
        draft = with_room_for(draft, closing=confirm)
    if style == "moderator":
        draft = _as_notice(turn, case, draft)
    advice = _advice(turn, case, draft)
    if rescue := _after_a_scam(turn, case, style):
        words.care = for_drafts("care_private", "ashamed") or ""
        draft = with_room_for(without_courtesies(draft), closing=rescue)
    elif advice and not saying_the_same(turn, advice, said_in(draft)):
        draft = with_room_for(draft, closing=advice)
    return finished(turn, draft, words)


def combined(turn: Turn, cases: Sequence[Case], style: Style) -> Draft:
    """One message about several posts, which keeps what the user added to their drafts."""
    if not any(case.report.needs_correction for case in cases):
        raise Question(phrase("nothing_to_correct"))
    claims = [claim for case in cases for claim in case.report.claims or () if claim.matches]
    turn.notices += [one_line(case.report, "Left out:") for case in cases if not cited(case.report)]
    post = "\n".join(case.report.text for case in cases)
    draft = _written(turn, ReplyRequest(post=post, claims=claims, style=style))
    for earlier in (case.drafts[-1] for case in cases if case.drafts):
        added = [*earlier.additions, *earlier.reply.choices.added]
        draft = draft.with_edits_of(earlier.but(preface=[], additions=added, swaps=[]))
    draft, _ = shaped(turn, draft, {*turn.plan.tags, *turn.state.manners})
    return finished(turn, draft)


def fixed(request: ReplyRequest, text: str) -> Draft:
    return Draft(request=request, reply=Reply(text=text, style=request.style), fixed=True)


def with_own_evidence(turn: Turn, case: Case, draft: Draft) -> Draft:
    """A correction, with the words and links that the user supplied."""
    for each in case.evidence:
        if each.statement and each.statement not in draft.text:
            draft = draft.but(closing=[*draft.closing, statements.supplied(each)])
    links = [each.url for each in case.evidence if each.url and each.url not in draft.text]
    if not links:
        return draft
    if "instead" not in turn.plan.tags:
        return draft.but(closing=[*draft.closing, f"See also: {' '.join(links)}"])
    # The fact-checker's name and words must not stand beside a link that is not theirs.
    source = lead_source(case.report)
    marks = ("They wrote", source.publisher) if source else ()
    kept = less(draft, [each for each in said_in(draft) if any(mark in each for mark in marks)])
    text = " ".join(body(kept).split()) or for_drafts("own_evidence", "uncredited")
    return fixed(draft.request, joined(text, *links))


def _written(turn: Turn, request: ReplyRequest) -> Draft:
    if sketch := turn.services.replies.sketch(request):
        show_sketch(turn, Draft(request=request, reply=sketch))
    (reply,) = turn.toolbox.call("draft_reply", requests=[request])
    if reply is None:
        raise Question(phrase("no_source_reply"))
    return Draft(request=request, reply=reply)


def _for_the_occasion(turn: Turn, draft: Draft, words: PersonalWords) -> Draft:
    if turn.plan.tags & NOT_TO_THE_POSTER:
        draft = without_courtesies(draft)
    if words.opening or words.care or draft.request.style == "note":
        return draft
    return with_room_for(draft, opening=for_drafts("opening", turn.plan.first_of(*OCCASIONS)))


def _after_a_scam(turn: Turn, case: Case, style: Style) -> str | None:
    """What to do next, for a reader who fell for it."""
    if style not in PRIVATE or "warn" in turn.plan.tags:
        return None
    about_this_post = case.report.harm_kind == "money" or turn.state.last_intent == "other"
    mishap = turn.state.mishap if about_this_post else None
    return for_drafts("scammed", mishap or turn.plan.first_of("paid"))


def _advice(turn: Turn, case: Case, draft: Draft) -> str | None:
    """Only what the reader could act on: nobody is told not to try a scare story."""
    report, tags, style = case.report, turn.plan.tags, draft.request.style
    to_those_at_risk = style in PRIVATE or tags & {"worry", "stays", "warn"}
    if not (to_those_at_risk and report.harm_kind) or style == "note":
        return None
    if report.verdict == "supported":
        return None
    if report.harm_kind == "money":  # The reply to a known scam has its own advice.
        return for_drafts("harm", "money" * (report.verdict == "unverified" and "ask" not in tags))
    if turn.services.replies.offers_a_remedy(draft.request):
        return for_drafts("harm", report.harm_kind)
    is_scared = report.harm_kind == "treatment" and tags & {"worry", "warmer"}
    return for_drafts("harm", "scare") if is_scared else None


def _without_correction(turn: Turn, case: Case, style: Style) -> str | None:
    """The whole text of a draft that the reply tool is not for."""
    report, claim, tags = case.report, case.report.main_claim, turn.plan.tags
    asking = "ask" in tags and style != "note"
    if "close" in tags:
        return statements.closing_words(style)
    if report.needs_correction:
        source = lead_source(report)
        return statements.question(source) if source and asking and style != "moderator" else None
    if any(each.statement for each in case.evidence):
        return statements.own_evidence(case, style)
    if claim is None:
        text = for_drafts("no_claim", turn.plan.first_of("stays", "thank") or voice(style))
        if report.notice or not text:
            raise Question(report.notice or phrase("no_claim_reply"))
        return text
    if claim.verdict == "supported":
        return statements.finding(claim, for_drafts("agree", voice(style)) or "", style)
    if asking:
        return None
    if "thank" in tags:
        return for_drafts("unverified", "thank")
    if claim.matches:
        return statements.unsettled(claim, style)
    if (near := near_miss(claim)) and near.normalised in ("false", "scam", "mixed"):
        return statements.similar_check(near, style)
    if report.harm_kind == "money" and style != "note":
        return for_drafts("unverified", "money")
    if style == "moderator" and report.harm:
        return for_drafts("unverified", "harmful")
    return for_drafts("unverified", turn.plan.first_of("retract", "warn", "decline"))


def _as_notice(turn: Turn, case: Case, draft: Draft) -> Draft:
    """A notice says what was done only if the moderator has; "same for 4" carries it over."""
    state, tags = turn.state, turn.plan.tags
    carried = state.moderation if state.last_intent in ("reply", "refine") else None
    named = ["restored"] if "restored" in tags else [tag for tag in MODERATIONS if tag in tags]
    state.moderation = " ".join(named) or carried
    decisions = (state.moderation or "").split()
    if case.report.verdict == "supported" and not named:
        return draft
    if decisions:  # Thanks and good wishes would jar beside a removal.
        done = joined(*(for_drafts("moderation", each) for each in decisions))
        draft = with_room_for(without_courtesies(draft), opening=done)
    if decisions not in (["stays"], ["restored"]) or house_rules.NUMBER.search(turn.message):
        draft = with_room_for(draft, closing=house_rules.citation(turn, case))
    return with_room_for(draft, closing=for_drafts("moderation", "careful" * case.disputed))
