"""Specific changes to a draft's words. Code makes the common ones exactly; the model, the rest."""

import unicodedata
from contextlib import suppress

import regex

from assistant.answer.cards import draft_card
from assistant.answer.parts import Line, Part
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import quoted
from assistant.conversation.actions import drafts
from assistant.conversation.own_words import fact_about, pointed_to, with_addition
from assistant.conversation.plan import OWN_WORDS
from assistant.conversation.record import Draft
from assistant.conversation.references import ordinal
from assistant.conversation.replacement import asked_swap
from assistant.conversation.shaping import body, finished, names_a_size, without
from assistant.conversation.turn import Question, Turn
from tools.misinfocorrect.length import LINK
from tools.misinfocorrect.record import CannotChange
from tools.misinfocorrect.words import sentences

EMOJI = regex.compile(r"\p{Extended_Pictographic}\X*?(?=\p{Extended_Pictographic}|[\w\s]|$)")
WITHOUT_EMOJI = regex.compile(r"(?i)\b(?:no|without|remove|drop|lose|take out|take off)\b")
EVERYDAY_EMOJI = {"heart": "❤️", "kiss": "😘", "hug": "🤗", "wink": "😉", "thumbs": "👍"}


def edit(turn: Turn) -> list[Part]:
    if not turn.case.drafts:
        turn.intent = "reply"
        return drafts.reply(turn)
    draft, words = turn.case.drafts[-1], turn.plan.material
    kind = turn.plan.first_of(*OWN_WORDS, "fact", "first", "cut", "emoji")
    if kind in (None, "cut") and (swap := asked_swap(draft.text, turn.message)):
        return drafts.present(turn, draft.but(swaps=[*draft.swaps, swap]))
    if kind in OWN_WORDS and not words:
        raise Question(phrase("ask_words"))
    match kind:
        case "cut":
            return _cut(turn, draft)
        case "first":
            return _move_up(turn, draft)
        case "fact":
            fact = fact_about(turn, draft, words or turn.message)
            if fact is None or fact in draft.text:
                return _unchanged(turn, "has_fact" if fact else "no_such_fact")
            draft = with_addition(draft, fact)
        case "emoji" if WITHOUT_EMOJI.search(turn.message):
            draft = without(draft, EMOJI.findall(draft.text))
        case "emoji":
            draft = draft.but(signature=f"{draft.signature} {_emoji(turn.message)}".strip())
        case None if not names_a_size(turn.message):
            return _by_the_model(turn, draft)
    return drafts.present(turn, finished(turn, draft))


def adopt(turn: Turn, text: str) -> None:
    """Start the next change from the draft as the user has edited it by hand."""
    history = turn.state.case.drafts if turn.state.case else []
    if not history or not text.strip() or text.strip() == history[-1].text:
        return
    draft = history[-1]
    old, new = sentences(body(draft)), sentences(LINK.sub("", text))
    own = " ".join([*draft.additions, *draft.reply.choices.added])
    # Sentences that are new in it outlast later refinements.
    added = [each for each in new if each in own or (each not in old and set(old) <= set(new))]
    choices = draft.reply.choices.model_copy(update={"added": added})
    changes = {"text": text.strip(), "choices": choices, "written_by": "user"}
    reply = draft.reply.model_copy(update=changes)
    history.append(Draft(request=draft.request, reply=reply, fixed=draft.fixed))


def _by_the_model(turn: Turn, draft: Draft) -> list[Part]:
    turn.show([draft_card(draft.text, draft.request.style)])
    # Without a leading "back to the garlic one,".
    lead, comma, rest = turn.message.partition(",")
    change = rest.strip() if turn.named and comma and len(lead.split()) < 9 else turn.message
    try:
        with turn.toolbox.running("ask_model"):
            reply = turn.services.replies.edit(draft.request, draft.reply, change)
    except CannotChange as refusal:
        return [Line(text=f"{refusal} {phrase('edit_yourself')}"), *drafts.shown(turn, turn.case)]
    return drafts.present(turn, draft.but(reply=reply))


def _emoji(request: str) -> str:
    """The emoji that the request shows or names, or else a smile."""
    found = EMOJI.findall(request)
    for word in regex.findall(r"[a-z]{3,}", request.lower()):
        found += [emoji for name, emoji in EVERYDAY_EMOJI.items() if word.startswith(name)]
        with suppress(KeyError):
            found += EMOJI.findall(unicodedata.lookup(word))
    return "".join(dict.fromkeys(found)) or "🙂"


def _cut(turn: Turn, draft: Draft) -> list[Part]:
    cut = _meant(turn, draft)
    if not cut or len(cut) == len(sentences(body(draft))):
        return _unchanged(turn, "cut_everything" if cut else "not_in_draft")
    note = Line(text=f"I took out: {quoted(' '.join(cut))}", quiet=True)
    return [*drafts.present(turn, without(draft, cut)), note]


def _move_up(turn: Turn, draft: Draft) -> list[Part]:
    moved = _meant(turn, draft)
    if not moved:
        return _unchanged(turn, "not_in_draft")
    rest = without(draft.but(greeting=""), moved).text
    adopt(turn, f"{draft.greeting}\n{' '.join(moved)} {rest}")
    return drafts.shown(turn, turn.case)


def _meant(turn: Turn, draft: Draft) -> list[str]:
    """The draft's sentences that the user points to, by their place, words or meaning."""
    said = sentences(body(draft))
    subject = turn.plan.material or turn.message
    place = ordinal(subject, ("sentence", "line", "bit", "part"))
    if place is None and regex.search(r"\b(?:greeting|opening|opener|intro)", subject):
        place = 1
    if place is not None and place <= len(said):
        return [said[place - 1]]
    advice = [each for each in said if each in draft.closing]
    if advice and regex.search(r"\b(?:warning|danger|safety|advice)", subject):
        return advice
    return pointed_to(turn, subject, said)


def _unchanged(turn: Turn, why: str) -> list[Part]:
    return [say(why), *drafts.shown(turn, turn.case)]
