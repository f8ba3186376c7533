"""Changes a draft's manner and length: by the reply tool, or else by adding and cutting."""

import re
from collections.abc import Collection
from contextlib import suppress

from assistant.answer.cards import draft_card
from assistant.answer.phrases import for_drafts, phrase
from assistant.conversation import house_rules
from assistant.conversation.own_words import asked_for, request_of, with_own_words
from assistant.conversation.record import Draft
from assistant.conversation.statements import voice
from assistant.conversation.trimming import (
    asked_size,
    gives_reason,
    less,
    less_a_sentence,
    said_in,
    sources_of,
    trimmed,
    without_courtesies,
)
from assistant.conversation.turn import Turn
from tools.misinfocorrect.length import LINK, fits
from tools.misinfocorrect.personal import PersonalWords
from tools.misinfocorrect.record import CannotChange, Change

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
MANNERS = (*CHANGES, "no_checker", "direct", "lowercase")
SKETCH = "A first wording, while I work on it"
BULLETS = re.compile(r"(?i)\b(?P<none>(?:no|not|without|lose|drop) (?:\w+ )?)?bullet(?!in)")
THANKS_OR_SORRY = re.compile(r"\b(?:thank|sorry|apolog)", re.IGNORECASE)


def shaped(turn: Turn, draft: Draft, manners: Collection[str]) -> tuple[Draft, list[str]]:
    """The draft in each manner that it can take, and why it could not take the others."""
    refusals = []
    size = asked_size(request_of(turn))
    for change in dict.fromkeys(change for tag, change in CHANGES.items() if tag in manners):
        if change == "shorter" and size and not size(draft):
            continue  # Trimming to the size keeps more that matters than the short form does.
        try:
            draft = _changed(turn, draft, change)
        except CannotChange as refusal:
            refusals.append(str(refusal))
    if "direct" in manners:
        plainer = _direct(draft)
        with suppress(CannotChange):
            draft = plainer if plainer.text != draft.text else _shorter(turn, draft)
    if "lowercase" in manners:
        draft = draft.but(lowercase=True)
    if "no_checker" in manners:
        names = [form for n in _checkers(draft) for form in (f"the fact-checkers at {n}", n)]
        draft = draft.but(swaps=[*draft.swaps, *((name, "fact-checkers") for name in names)])
    return draft, refusals


def finished(turn: Turn, draft: Draft, words: PersonalWords | None = None) -> Draft:
    """With the user's own words, within its platform's limit and a size such as "two sentences"."""
    draft = with_own_words(turn, draft, asked_for(turn, draft) if words is None else words)
    if draft.preface or draft.opening:  # One opening is enough.
        draft = without_courtesies(draft, "greeting")
    if draft.greeting:
        draft = less(draft, [each for each in said_in(draft) if re.match(r"Hi(?:,| there)", each)])
    request = request_of(turn)
    size = asked_size(request)
    rules = house_rules.NUMBER.findall(request) if "cut" not in turn.plan.tags else []
    if any(f"rule {number}" not in draft.text for number in rules):
        draft = with_room_for(draft, closing=house_rules.citation(turn, turn.case))
    if (bullets := BULLETS.search(request)) or "bullets" in turn.plan.tags:
        draft = without_courtesies(draft).but(bulleted=not (bullets and bullets["none"]))

    def has_room(each: Draft) -> bool:
        return fits(each.text, each.request.style) and (size is None or size(each))

    cut = trimmed(draft, has_room)
    if not has_room(cut) or gives_reason(cut) < gives_reason(draft):
        with suppress(CannotChange):  # The short form does not spend its room on naming the claim.
            short = trimmed(_shorter(turn, draft), has_room)
            cut = max(cut, short, key=lambda each: (has_room(each), gives_reason(each)))
    return cut


def with_room_for(draft: Draft, opening: str | None = None, closing: str | None = None) -> Draft:
    """The draft with these sentences around it, unless they would take it over its limit."""
    longer = draft.but(
        opening=[*filter(None, [opening]), *draft.opening],
        closing=[*draft.closing, *filter(None, [closing])],
    )
    return longer if fits(longer.text, draft.request.style) else draft


def show_sketch(turn: Turn, draft: Draft) -> None:
    """A draft in the record's own words is ready at once; the reply model takes a second."""
    if not turn.shown:
        turn.show([draft_card(draft.text, draft.request.style, SKETCH)])


def _changed(turn: Turn, draft: Draft, change: Change) -> Draft:
    if change == "no_link":
        return _unlinked(_by_the_tool(turn, draft, change))
    if change == "shorter":
        return _shorter(turn, draft)
    if not draft.fixed:
        return _by_the_tool(turn, draft, change)
    sentence = for_drafts(f"tone_{voice(draft.request.style)}", change)
    if not sentence or sentence in draft.closing:
        raise CannotChange(phrase("fixed_draft"))
    return with_room_for(draft, closing=sentence)


def _by_the_tool(turn: Turn, draft: Draft, change: Change) -> Draft:
    if sketch := turn.services.replies.sketch(draft.request, draft.reply, change):
        show_sketch(turn, draft.but(reply=sketch))
    with turn.toolbox.running("draft_reply"):
        return draft.but(reply=turn.services.replies.refine(draft.request, draft.reply, change))


def _shorter(turn: Turn, draft: Draft) -> Draft:
    # The tool writes a correction afresh, which would lose what the user or code had written.
    if not draft.fixed and draft.reply.written_by != "user":
        with suppress(CannotChange):
            rewritten = _by_the_tool(turn, draft, "shorter")
            if len(rewritten.text) < len(draft.text):
                return rewritten
    if cut := less_a_sentence(draft):
        return cut
    raise CannotChange(phrase("shortest"))


def _direct(draft: Draft) -> Draft:
    """Thanks and apologies go first; the rest of an opening goes only if there are none."""
    draft = without_courtesies(draft)
    if niceties := [each for each in said_in(draft) if THANKS_OR_SORRY.search(each)]:
        return less(draft, [each for each in niceties if each not in draft.additions])
    return draft.but(preface=[], opening=draft.opening * (draft.request.style == "moderator"))


def _unlinked(draft: Draft) -> Draft:
    """Without its link, a draft must say in words who checked."""
    draft = draft.but(closing=[each for each in draft.closing if not LINK.search(each)])
    names = _checkers(draft)
    if not names or any(name in draft.text for name in names):
        return draft
    return with_room_for(draft, closing=f"That's according to the fact-checkers at {names[0]}.")


def _checkers(draft: Draft) -> list[str]:
    return list(dict.fromkeys(source.publisher for source in sources_of(draft)))
