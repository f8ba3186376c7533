"""Specific changes to a draft's words. Code makes the common ones exactly; the model, the rest."""

import unicodedata
from contextlib import suppress

import regex

from assistant.answer.cards import draft_card
from assistant.answer.parts import Line, Part
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import quoted
from assistant.conversation import house_rules
from assistant.conversation.actions import drafts
from assistant.conversation.own_words import asked_for, with_addition
from assistant.conversation.plan import OWN_WORDS
from assistant.conversation.pointing import fact_about, sentences_meant
from assistant.conversation.record import Draft
from assistant.conversation.replacement import asked_swap
from assistant.conversation.shaping import finished
from assistant.conversation.trimming import asked_size, body
from assistant.conversation.turn import Turn
from tools.misinfocorrect.length import LINK
from tools.misinfocorrect.record import CannotChange
from tools.misinfocorrect.words import joined, sentences, whole_sentences

EMOJI = regex.compile(r"\p{Extended_Pictographic}\X*?(?=\p{Extended_Pictographic}|[\w\s]|$)")
WITHOUT_EMOJI = regex.compile(r"(?i)\b(?:no|without|remove|drop|lose|take out|take off)\b")
EVERYDAY_EMOJI = {"heart": "❤️", "kiss": "😘", "hug": "🤗", "wink": "😉", "thumbs": "👍"}


def edit(turn: Turn) -> list[Part]:
    """Each wish of the message is met in turn. The chat model gets one that none of them is."""
    if not turn.case.drafts:
        turn.intent = "reply"
        return drafts.reply(turn)
    before, tags = turn.case.drafts[-1], turn.plan.tags
    if not turn.plan.first_of(*OWN_WORDS) and (swap := asked_swap(before.text, turn.message)):
        return drafts.present(turn, before.but(swaps=[*before.swaps, swap]))
    words = asked_for(turn, before)
    # The writer can take the word that points to a sentence for a name to greet.
    if "first" in tags and not (words.opening or words.closing):
        return _move_up(turn, before)
    draft = _with_emoji(turn, before) if "emoji" in tags else before
    try:
        if "cut" in tags and (turn.plan.material or not asked_size(turn.message)):
            draft, words = _cut(turn, draft), words.model_copy(update={"opening": ""})
        elif tags & {"fact", "add"} and not (words or house_rules.NUMBER.search(turn.message)):
            draft = _with_fact(turn, draft)
    except CannotChange as refusal:
        turn.notices.append(Line(text=str(refusal)))
    draft = finished(turn, draft, words)
    if draft.text != before.text:
        return drafts.present(turn, draft)
    if not (turn.notices or words or tags or asked_size(turn.message)):
        return _by_the_model(turn, draft)
    why = turn.notices or [say("ask_words" if tags & {*OWN_WORDS} and not words else "already_so")]
    turn.notices = []
    return [*why, *drafts.shown(turn, turn.case)]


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


def _with_fact(turn: Turn, draft: Draft) -> Draft:
    fact = fact_about(turn, draft, turn.plan.material or turn.message)
    if fact is None or fact in draft.text:
        raise CannotChange(phrase("has_fact" if fact else "no_such_fact"))
    return with_addition(draft, fact)


def _with_emoji(turn: Turn, draft: Draft) -> Draft:
    """With the emoji that the request shows or names, or else a smile; or with none."""
    if WITHOUT_EMOJI.search(turn.message):
        return _without(draft, EMOJI.findall(draft.text))
    found = EMOJI.findall(turn.message)
    for word in regex.findall(r"[a-z]{3,}", turn.message.lower()):
        found += [emoji for name, emoji in EVERYDAY_EMOJI.items() if word.startswith(name)]
        with suppress(KeyError):
            found += EMOJI.findall(unicodedata.lookup(word))
    return draft.but(signature=joined(draft.signature, "".join(dict.fromkeys(found)) or "🙂"))


def _cut(turn: Turn, draft: Draft) -> Draft:
    cut = sentences_meant(turn, draft)
    if not cut or len(cut) == len(whole_sentences(body(draft))):
        raise CannotChange(phrase("cut_everything" if cut else "not_in_draft"))
    turn.notices.append(Line(text=f"I took out: {quoted(' '.join(cut))}", quiet=True))
    return _without(draft, cut)


def _move_up(turn: Turn, draft: Draft) -> list[Part]:
    moved = sentences_meant(turn, draft)
    if not moved:
        return [say("not_in_draft"), *drafts.shown(turn, turn.case)]
    rest = _without(draft.but(greeting=""), moved).text
    adopt(turn, f"{draft.greeting}\n{' '.join(moved)} {rest}")
    return drafts.shown(turn, turn.case)


def _without(draft: Draft, cut: list[str]) -> Draft:
    """What the user cuts stays out, however the draft is rewritten."""
    return draft.but(swaps=[*draft.swaps, *((words, "") for words in cut)])
