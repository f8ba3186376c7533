"""Specific changes to a draft's words. Code makes the common ones exactly; the model, the rest."""

import unicodedata
from contextlib import suppress
from string import capwords

import regex

from assistant.answer.cards import draft_card
from assistant.answer.parts import Line, Part
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import quoted
from assistant.conversation.actions import drafts
from assistant.conversation.addressing import addressed
from assistant.conversation.record import Draft
from assistant.conversation.references import ordinal
from assistant.conversation.replacement import asked_swap
from assistant.conversation.shaping import body, names_a_size, within_asked_size, without
from assistant.conversation.statements import as_sentence
from assistant.conversation.turn import Question, Turn
from tools.misinfocorrect.length import LINK
from tools.misinfocorrect.record import CannotChange
from tools.misinfocorrect.words import FUNCTION_WORDS, sentences, vocabulary

EMOJI = regex.compile(r"\p{Extended_Pictographic}\X*?(?=\p{Extended_Pictographic}|[\w\s]|$)")
EVERYDAY_EMOJI = {"heart": "❤️", "kiss": "😘", "hug": "🤗", "wink": "😉", "thumbs": "👍"}
GREETS = ("hi", "hey", "hello", "dear", "morning", "good", "hiya")
NAME_WORDS = 3
SAME_SUBJECT = 0.3


def edit(turn: Turn) -> list[Part]:
    if not turn.case.drafts:
        turn.case.drafts.append(drafts.new_draft(turn, turn.case, turn.style))
    draft, words = turn.case.drafts[-1], turn.plan.material
    kind = turn.plan.first_of("add", "open", "sign", "cut", "emoji")
    if kind in (None, "cut") and (swap := asked_swap(draft.text, turn.message)):
        return drafts.present(turn, draft.but(swaps=[*draft.swaps, swap]))
    if kind == "cut":
        return _cut(turn, draft)
    if kind == "emoji":
        signature = f"{draft.signature} {_emoji(turn.message)}".strip()
        return drafts.present(turn, draft.but(signature=signature))
    if kind and not words:
        raise Question(phrase("ask_words"))
    if kind == "sign":
        return drafts.present(turn, draft.but(signature=words))
    if kind == "open":
        return drafts.present(turn, draft.but(greeting=_greeting(words)))
    if kind == "add":
        added = addressed(words, turn.message, turn.services.perplexity)
        return drafts.present(turn, draft.but(additions=[*draft.additions, added]))
    if names_a_size(turn.message):
        return drafts.present(turn, within_asked_size(draft, turn.message))
    return _by_the_model(turn, draft)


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


def _greeting(words: str) -> str:
    if len(words.split()) > NAME_WORDS:
        return as_sentence(words)
    greets = words.split()[0].lower().strip(",!") in GREETS
    text = capwords(words if greets else f"Hi {words}") if words.islower() or not greets else words
    return text + "," * text[-1].isalnum()


def _emoji(request: str) -> str:
    """The emoji that the request shows or names, or else a smile."""
    found = EMOJI.findall(request)
    for word in regex.findall(r"[a-z]{3,}", request.lower()):
        found += [emoji for name, emoji in EVERYDAY_EMOJI.items() if word.startswith(name)]
        with suppress(KeyError):
            found += EMOJI.findall(unicodedata.lookup(word))
    return "".join(dict.fromkeys(found)) or "🙂"


def _cut(turn: Turn, draft: Draft) -> list[Part]:
    """Take out the sentences that the user points to, by their place, words or meaning."""
    said = sentences(body(draft))
    subject = turn.plan.material or turn.message
    place = ordinal(turn.message, ("sentence", "line", "bit", "part"))
    if place is None and regex.search(r"\b(?:greeting|opening|opener|intro)", subject):
        place = 1
    telling = vocabulary([subject]) - vocabulary(["bit part word line thing"]) - FUNCTION_WORDS
    cut = [each for each in said if telling and telling <= vocabulary([each])]
    if place is not None and place <= len(said):
        cut = [said[place - 1]]
    elif not cut and len(telling) > 1:
        vectors = turn.services.embedder.embed([subject, *said])
        closeness = vectors[1:] @ vectors[0]
        cut = [said[int(closeness.argmax())]] * bool(closeness.max() >= SAME_SUBJECT)
    if not cut or len(cut) == len(said):
        return [say("cut_everything" if cut else "nothing_to_cut"), *drafts.shown(turn, turn.case)]
    note = Line(text=f"I took out: {quoted(' '.join(cut))}", quiet=True)
    return [*drafts.present(turn, without(draft, cut)), note]
