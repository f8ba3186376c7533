"""Actions on the current draft as a whole: its manner, its style, and going back."""

import re

from assistant.answer.cards import draft_card
from assistant.answer.parts import Line, Part
from assistant.answer.phrases import phrase, say
from assistant.conversation import house_rules
from assistant.conversation.actions import drafts, edits
from assistant.conversation.drafting import PRIVATE, combined, new_draft
from assistant.conversation.own_words import asked_for
from assistant.conversation.record import Draft
from assistant.conversation.references import latest_group, ordinal
from assistant.conversation.shaping import MANNERS, finished, shaped
from assistant.conversation.trimming import asked_size, body
from assistant.conversation.turn import Question, Turn
from tools.misinfocorrect.length import LINK
from tools.misinfocorrect.personal import PersonalWords

LINK_COUNTS = {"x": "counts as 23", "mastodon": "counts as 23", "note": "is not counted"}


def refine(turn: Turn) -> list[Part]:
    if not turn.case.drafts:
        turn.intent = "reply"
        return drafts.reply(turn)
    before, tags = turn.case.drafts[-1], turn.plan.tags
    if "add_link" in tags:
        return _with_link(turn, before)
    if "versions" in tags:
        return drafts.versions(turn, before)
    words = asked_for(turn, before)
    if "ask" in tags and not words.closing:  # The whole draft as a question, not one added.
        return restyle(turn)
    if not tags & set(MANNERS):
        return restyle(turn) if turn.plan.style else edits.edit(turn)
    draft, refusals = shaped(turn, before, tags)
    draft = finished(turn, draft, words)
    if draft.text == before.text:
        why = " ".join(dict.fromkeys(refusals)) or phrase("already_so")
        return [Line(text=why), *drafts.shown(turn, turn.case)]
    note: list[Part] = [say("no_insults")] * ("rude" in tags and not turn.notices)
    return [*note, *drafts.present(turn, draft)]


def restyle(turn: Turn) -> list[Part]:
    """The same reply for another platform or reader, with the user's edits kept."""
    earlier = turn.case.drafts[-1:]
    if not any(draft.asked_for for draft in earlier):
        turn.intent = "reply"
    if not earlier or len(turn.named) > 1:
        return drafts.reply(turn)
    style = turn.state.style = turn.plan.style or earlier[0].request.style
    draft = new_draft(turn, turn.case, style)
    # A greeting or a piece of family news does not follow the reply into public.
    if style in PRIVATE or style == earlier[0].request.style:
        draft = finished(turn, draft.with_edits_of(earlier[0]), PersonalWords())
    return drafts.present(turn, draft)


def undo(turn: Turn) -> list[Part]:
    history = _history(turn)
    if len(history) == 1:
        return [say("nothing_to_undo"), *drafts.shown(turn, turn.case)]
    history.pop()
    return drafts.shown(turn, turn.case)


def earlier(turn: Turn) -> list[Part]:
    """The user's own wording, one of the versions on offer, or an earlier draft by its number."""
    history = _history(turn)
    own = [draft for draft in history if draft.reply.written_by == "user"]
    digit = re.search(r"\b\d\b", house_rules.NUMBER.sub("", turn.message))
    place = int(digit[0]) if digit else ordinal(turn.message)
    just_mended = place is None and turn.state.last_intent == "critique"
    if own and ("mine" in turn.plan.tags or just_mended):
        return _again(turn, own[-1], title="The mended version")
    in_style = [draft for draft in history[:-1] if draft.request.style == turn.plan.style]
    if in_style and place is None:
        return _again(turn, in_style[0 if "before" in turn.message else -1])
    asked = [draft for draft in history if draft.asked_for]
    choices = turn.case.options if turn.state.offered_versions else asked if asked[1:] else history
    place = 1 if place is None else place
    if place > len(choices):
        raise Question(f"There {'is' if len(choices) == 1 else 'are'} only {len(choices)} so far.")
    return _again(turn, choices[place - 1])


def _again(turn: Turn, draft: Draft, title: str | None = None) -> list[Part]:
    draft, _ = shaped(turn, draft, turn.plan.tags)
    return drafts.present(turn, finished(turn, draft), title=title)


def count(turn: Turn) -> list[Part]:
    draft = _history(turn)[-1]
    if (size := asked_size(turn.message)) and not size(draft):
        turn.intent = "refine"
        return drafts.present(turn, finished(turn, draft, PersonalWords()))
    card = draft_card(draft.text, draft.request.style)
    fit = ""
    if card.limit:
        fit = f", {'within' if card.length <= card.limit else 'over'} the limit of {card.limit}"
    link = f" A link {LINK_COUNTS.get(card.style, 'counts in full')}." * ("://" in draft.text)
    words = len(body(draft).split())
    return [
        Line(text=f"The draft has {words} words and counts as {card.length} characters{fit}.{link}")
    ]


def combine(turn: Turn) -> list[Part]:
    cases = turn.named if len(turn.named) > 1 else latest_group(turn.state)
    if not any(draft.asked_for for case in cases for draft in case.drafts):
        turn.intent = "reply"
    if len(cases) > 1 and drafts.SEPARATELY.search(turn.message):
        return drafts.one_each(turn, cases, turn.style)
    return drafts.present(turn, combined(turn, cases or [turn.case], turn.style))


def _history(turn: Turn) -> list[Draft]:
    if not turn.case.drafts:
        turn.offer = "reply"
        raise Question(phrase("no_draft"))
    return turn.case.drafts


def _with_link(turn: Turn, draft: Draft) -> list[Part]:
    urls = [claim.matches[0].url for claim in draft.request.claims if claim.matches]
    if not urls or LINK.search(draft.text):
        return [say("has_link" if urls else "no_sources"), *drafts.shown(turn, turn.case)]
    choices = draft.reply.choices.model_copy(update={"link": True})
    text = " ".join([draft.reply.text, *urls])
    reply = draft.reply.model_copy(update={"text": text, "choices": choices})
    return drafts.present(turn, draft.but(reply=reply))
