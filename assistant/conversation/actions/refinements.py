"""Actions on the current draft: changing it, going back, and reviewing the user's own."""

import re

from assistant.answer.cards import draft_card
from assistant.answer.parts import Items, Line, Part
from assistant.answer.phrases import phrase, say
from assistant.checking import reply_request
from assistant.conversation.actions import drafts
from assistant.conversation.actions.replacement import replaced
from assistant.conversation.record import Draft
from assistant.conversation.references import latest_group, ordinal
from assistant.conversation.turn import Question, Turn
from tools.misinfocorrect.length import LINK
from tools.misinfocorrect.record import CannotChange, Reply, ReplyRequest
from tools.misinfocorrect.words import sentences

UNWANTED = re.compile(
    r"\b(?:mention|say|word|about|like|as|where it|out|of|remove|delete|drop|cut|lose)\s+"
    r"(?!.*\b(?:about|like|word)\b)(.+)",
    re.IGNORECASE,
)
SAME_SUBJECT = 0.3
SCORE_NAMES = {"politeness": "Polite", "refutation": "Clear correction", "evidence": "Evidence"}


def refine(turn: Turn) -> list[Part]:
    if not turn.case.drafts:
        return drafts.reply(turn)
    before = turn.case.drafts[-1]
    tags = turn.plan.tags
    if "versions" in tags:
        return drafts.versions(turn, before)
    if "add_link" in tags and "no_link" not in tags:
        return _with_link(turn, before)
    changes = drafts.asked_changes(turn)
    if not changes:
        return restyle(turn) if turn.plan.style else edit(turn)
    draft, refusals = drafts.changed(turn, before, changes)
    # The sentences that code added make way; those that the user asked for live in the reply.
    if {"shorter", "casual", "firmer"} & set(changes):
        draft = draft.model_copy(update={"opening": []})
    if "shorter" in changes and len(draft.text) >= len(before.text):
        draft = draft.model_copy(update={"closing": []})
    if draft.text == before.text:
        return [Line(text=" ".join(dict.fromkeys(refusals))), *drafts.shown(turn, turn.case)]
    note: list[Part] = [say("no_insults")] * ("rude" in tags)
    return [*note, *drafts.present(turn, draft.model_copy(update={"asked_for": True}))]


def restyle(turn: Turn) -> list[Part]:
    """The same reply for another platform or reader."""
    earlier = turn.case.drafts[-1:]
    if not any(draft.asked_for for draft in earlier):
        turn.intent = "reply"
    if not (earlier and turn.plan.style) or earlier[0].fixed or not earlier[0].reply.choices.added:
        return drafts.reply(turn)
    turn.state.style = turn.plan.style
    request = earlier[0].request.model_copy(update={"style": turn.plan.style})
    draft, _ = drafts.changed(
        turn, Draft(request=request, reply=earlier[0].reply), ["another_version"]
    )
    return drafts.present(turn, draft)


def edit(turn: Turn) -> list[Part]:
    """A change in the user's own words. Swaps and cuts are made exactly; the rest by the model."""
    if not turn.case.drafts:
        drafts.reply(turn)
    draft = turn.case.drafts[-1]
    if text := replaced(draft.text, turn.message):
        return drafts.present(turn, _rewritten(draft, text))
    if "cut" in turn.plan.tags:
        return _cut(turn, draft)
    turn.show([draft_card(draft.text, draft.request.style)])
    try:
        with turn.toolbox.running("ask_model"):
            reply = turn.services.replies.edit(draft.request, draft.reply, _change_only(turn))
    except CannotChange as refusal:
        return [Line(text=f"{refusal} {phrase('edit_yourself')}"), *drafts.shown(turn, turn.case)]
    return drafts.present(turn, draft.model_copy(update={"reply": reply, "asked_for": True}))


def undo(turn: Turn) -> list[Part]:
    history = _history(turn)
    if len(history) == 1:
        return [say("nothing_to_undo"), *drafts.shown(turn, turn.case)]
    history.pop()
    return drafts.shown(turn, turn.case)


def earlier(turn: Turn) -> list[Part]:
    """One of the versions on offer, or an earlier draft, by its number."""
    history = _history(turn)
    own = [draft for draft in history if draft.reply.written_by == "user"]
    if "mine" in turn.plan.tags and own:
        return [say("mine"), *drafts.present(turn, own[-1])]
    digit = re.search(r"\b\d\b", turn.message)
    place = int(digit[0]) if digit else ordinal(turn.message)
    asked = [draft for draft in history if draft.asked_for] or history
    choices = turn.case.options if turn.state.offered_versions else asked
    place = 1 if place is None else place
    if place > len(choices):
        raise Question(f"There {'is' if len(choices) == 1 else 'are'} only {len(choices)} so far.")
    return drafts.present(turn, choices[place - 1])


def count(turn: Turn) -> list[Part]:
    draft = _history(turn)[-1]
    card = draft_card(draft.text, draft.request.style)
    limit = f", and the limit is {card.limit}" if card.limit else ""
    links = {"x": "counts as 23", "mastodon": "counts as 23", "note": "is not counted"}
    words = len(LINK.sub("", draft.text).split())
    link = links.get(card.style, "counts in full")
    counted = f"The draft counts as {card.length} characters{limit}. A link {link}."
    return [Line(text=f"{counted} It has {words} words.")]


def combine(turn: Turn) -> list[Part]:
    cases = turn.named if len(turn.named) > 1 else latest_group(turn.state)
    return drafts.present(turn, drafts.combined(turn, cases or [turn.case], turn.style))


def critique(turn: Turn) -> list[Part]:
    text = turn.plan.material
    case = turn.state.case
    turn.state.style = turn.plan.style or turn.state.style
    reviews_latest = not text and case and case.drafts and case.drafts[-1].asked_for
    if reviews_latest:
        text = turn.case.drafts[-1].text
    if not text:
        return [say("paste_draft")]
    request = reply_request(case.report, turn.style) if case else ReplyRequest(post="", claims=[])
    with turn.toolbox.running("draft_reply"):
        review = turn.services.replies.critique(request, text)
    scores = [
        f"{name}: {'yes' if score >= 0.7 else 'partly' if score >= 0.4 else 'no'}"
        for key, name in SCORE_NAMES.items()
        if (score := review.scores.get(key)) is not None
    ]
    parts: list[Part] = [
        Line(
            lead="Good to send." if review.ready else "I wouldn't send it as it is.",
            text=" ".join(review.strengths),
        )
    ]
    if review.fixes:
        parts.append(Items(lines=[Line(text=fix) for fix in review.fixes]))
    if not review.ready:
        parts.append(Line(text=f"A model's estimate. {' · '.join(scores)}", quiet=True))
    if request.style == "note":
        parts.append(Line(text=phrase("raters"), quiet=True))
    if case is None:
        return [*parts, say("critique_without_post")]
    own = Draft(request=request, reply=Reply(text=text, style=request.style, written_by="user"))
    if review.mended is None:
        case.drafts.append(own)
        turn.draft = text if review.ready else None
        return parts
    title = "Yours, with the link" if review.ready else "A mended version"
    return [*parts, *drafts.present(turn, Draft(request=request, reply=review.mended), title=title)]


def adopt(turn: Turn, text: str) -> None:
    """Start the next change from the draft as the user has edited it by hand."""
    history = turn.state.case.drafts if turn.state.case else []
    if history and text.strip() and text.strip() != history[-1].text:
        history.append(_rewritten(history[-1], text.strip()))


def _history(turn: Turn) -> list[Draft]:
    if not turn.case.drafts:
        raise Question(phrase("no_draft"))
    return turn.case.drafts


def _rewritten(draft: Draft, text: str) -> Draft:
    """The draft with new text. Sentences that are new in it outlast later refinements."""
    old, new = sentences(LINK.sub("", draft.text)), sentences(LINK.sub("", text))
    added = [each for each in new if each in draft.reply.choices.added]
    if set(old) <= set(new):
        added += [each for each in new if each not in old]
    choices = draft.reply.choices.model_copy(update={"added": added})
    reply = draft.reply.model_copy(update={"text": text, "choices": choices, "written_by": "user"})
    return Draft(request=draft.request, reply=reply, fixed=draft.fixed)


def _with_link(turn: Turn, draft: Draft) -> list[Part]:
    urls = [claim.matches[0].url for claim in draft.request.claims if claim.matches]
    missing = [url for url in urls if url not in draft.text]
    if not missing or LINK.search(draft.text):
        return [say("has_link" if urls else "no_sources"), *drafts.shown(turn, turn.case)]
    linked = _rewritten(draft, " ".join([draft.text, *missing]))
    linked.reply.choices.link = True
    return drafts.present(turn, linked)


def _cut(turn: Turn, draft: Draft) -> list[Part]:
    """Take out the sentence that the user points to, by its place, its words or its meaning."""
    candidates = sentences(LINK.sub("", draft.text))
    place = ordinal(turn.message, ("sentence", "line", "bit", "part"))
    unwanted = UNWANTED.search(turn.message)
    subject = (unwanted[1] if unwanted else turn.message).split(",")[0].strip(" .\"“”'").lower()
    if place is not None and place <= len(candidates):
        cut = [candidates[place - 1]]
    elif not (cut := [each for each in candidates if subject in each.lower()]):
        vectors = turn.services.embedder.embed([subject, *candidates])
        closeness = vectors[1:] @ vectors[0]
        cut = [candidates[int(closeness.argmax())]] * bool(closeness.max() >= SAME_SUBJECT)
    if not cut or len(cut) == len(candidates):
        return [say("cut_everything" if cut else "nothing_to_cut"), *drafts.shown(turn, turn.case)]
    text = draft.text
    for sentence in cut:
        text = text.replace(sentence, "")
    lines = filter(None, (" ".join(line.split()) for line in text.splitlines()))
    note = Line(text=f"I took out: “{' '.join(cut)}”", quiet=True)
    return [*drafts.present(turn, _rewritten(draft, "\n".join(lines))), note]


def _change_only(turn: Turn) -> str:
    """The instruction without a leading "back to the garlic one,"."""
    lead, comma, rest = turn.message.partition(",")
    return rest.strip() if turn.named and comma and len(lead.split()) < 9 else turn.message
