"""Reviews a reply that the user wrote, or a phrase that they would like to use."""

from dataclasses import replace

from assistant.answer.parts import Items, Line, Part
from assistant.answer.phrases import for_drafts, phrase, say
from assistant.answer.verdicts import lead_source, quoted, source_list
from assistant.checking import reply_request
from assistant.conversation import statements
from assistant.conversation.actions import drafts
from assistant.conversation.actions.checks import judge, new_job
from assistant.conversation.drafting import fixed
from assistant.conversation.message import QUOTED, unquote
from assistant.conversation.record import Case, Draft
from assistant.conversation.references import latest_group
from assistant.conversation.turn import Turn
from tools.misinfocorrect.backing import OF_SEVERAL
from tools.misinfocorrect.record import Critique, Reply, ReplyRequest

PHRASE_WORDS = 6


def critique(turn: Turn) -> list[Part]:
    quotes = [unquote(match) for match in QUOTED.finditer(turn.message)]
    if turn.state.case is None and len(quotes) == 2:  # The post, and then the reply to it.
        turn.plan = replace(turn.plan, material=quotes[0])
        judge(turn, new_job(turn), parts=["verdict"])
        turn.plan, turn.intent = replace(turn.plan, material=quotes[1]), "critique"
        return [*turn.shown[:1], *_review(turn)]
    return _review(turn)


def _review(turn: Turn) -> list[Part]:
    text, case = turn.plan.material, turn.state.case
    turn.state.style = turn.plan.style or turn.state.style
    may_i = len(text.split()) <= PHRASE_WORDS and turn.message.lower().startswith(
        ("can i", "may i")
    )
    if case and text and ("phrase" in turn.plan.tags or may_i):
        return _phrase_review(turn, text)
    latest = case.drafts[-1] if case and case.drafts and not text else None
    if not (text or latest):
        return [say("paste_draft")]
    text = latest.text if latest else text
    style = latest.request.style if latest else turn.style
    request = reply_request(case.report, style) if case else ReplyRequest(post="", claims=[])
    if case and OF_SEVERAL.search(text):
        others = (each.report for each in latest_group(turn.state) if each is not case)
        request.claims += [claim for report in others for claim in report.claims or ()]
    with turn.toolbox.running("draft_reply"):
        review = turn.services.replies.critique(request, text)
    parts = _findings(review)
    if style == "note":
        parts.append(Line(text=phrase("raters"), quiet=True))
    if case is None:
        return [*parts, say("critique_without_post")]
    if review.ready and review.mended is None:
        own = Reply(text=text, style=style, written_by="user")
        case.drafts += [] if latest else [Draft(request=request, reply=own)]
        turn.draft = text
        return parts
    mended = _mended(case, request, review)
    if mended is None:
        return parts
    turn.offer = "earlier"
    title = "Yours, with the link" if review.ready else "A mended version"
    return [*parts, *drafts.present(turn, mended, title=title)]


def _findings(review: Critique) -> list[Part]:
    lead = "Good to send." if review.ready else "I wouldn't send it as it is."
    advice = [Line(text=each) for each in (*review.fixes, *review.hints)]
    if review.ready:
        return [
            Line(lead=lead, text=" ".join(review.strengths)),
            *[Items(lines=advice)] * bool(advice),
        ]
    merits = [Line(lead="What works:", text=" ".join(review.strengths))] * bool(review.strengths)
    return [Line(lead=lead), Items(lines=advice), *merits]


def _mended(case: Case, request: ReplyRequest, review: Critique) -> Draft | None:
    """Where there is nothing to correct, an account of what was found takes the reply's place."""
    claim = case.report.main_claim
    if not (review.ready or case.report.needs_correction) and claim and claim.matches:
        return fixed(request, statements.write_up(claim))
    if claim is None and not review.polite and request.style != "note":
        calmer = for_drafts("no_claim", "moderator" if request.style == "moderator" else "calmer")
        return fixed(request, calmer or "")
    return Draft(request=request, reply=review.mended) if review.mended else None


def _phrase_review(turn: Turn, words: str) -> list[Part]:
    report = turn.case.report
    matches = [source for claim in report.claims or () for source in claim.matches]
    evidence = [source.reason for source in matches if source.reason]
    evidence += [f"{each.publisher} rated the claim {each.rating}." for each in matches]
    evidence += [each.statement for each in turn.case.evidence if each.statement]
    with turn.toolbox.running("draft_reply"):
        review = turn.services.replies.critique(reply_request(report, turn.style), words)
        backed = evidence and not turn.services.faithfulness.unsupported(words, evidence)
    advice = "phrase_fine" if backed else "phrase_unbacked" if matches else "phrase_unmatched"
    if not review.polite:
        advice = "phrase_rude"
    return [say(advice, words=quoted(words)), *source_list(filter(None, [lead_source(report)]))]
