"""Changes a draft's manner and length: by the reply tool, or else by adding and cutting."""

from collections.abc import Callable, Collection
from contextlib import suppress

from assistant.answer.cards import draft_card
from assistant.answer.phrases import for_drafts, phrase
from assistant.conversation.own_words import with_own_words
from assistant.conversation.record import Draft
from assistant.conversation.references import asked_count
from assistant.conversation.statements import voice
from assistant.conversation.turn import Turn
from tools.misinfocorrect.length import LINK, fits
from tools.misinfocorrect.record import CannotChange, Change
from tools.misinfocorrect.words import FUNCTION_WORDS, everyday, sentences, vocabulary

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
UNITS: dict[str, Callable[[str], int]] = {
    "sentence|line": lambda text: len(sentences(text)),
    "word": lambda text: len(text.split()),
    "char|letter": len,
}


def shaped(turn: Turn, draft: Draft, manners: Collection[str]) -> tuple[Draft, list[str]]:
    """The draft in each manner that it can take, and why it could not take the others."""
    refusals = []
    for change in dict.fromkeys(change for tag, change in CHANGES.items() if tag in manners):
        try:
            draft = _changed(turn, draft, change)
        except CannotChange as refusal:
            refusals.append(str(refusal))
    if "direct" in manners:
        plainer = without_pleasantries(draft.but(opening=draft.opening * _is_a_notice(draft)))
        with suppress(CannotChange):
            draft = plainer if plainer.text != draft.text else _shorter(turn, draft)
    if "lowercase" in manners:
        draft = draft.but(lowercase=True)
    if "no_checker" in manners:
        names = [form for n in _checkers(draft) for form in (f"the fact-checkers at {n}", n)]
        draft = draft.but(swaps=[*draft.swaps, *((name, "fact-checkers") for name in names)])
    return draft, refusals


def finished(turn: Turn, draft: Draft) -> Draft:
    """With the user's own words, within its platform's limit and a size such as "two sentences"."""
    draft = with_own_words(turn, draft)
    while not fits(draft.text, draft.request.style) and (shorter := _less_a_sentence(draft)):
        draft = shorter
    for unit, size in UNITS.items():
        if limit := asked_count(turn.plan.instruction, unit):
            while size(body(draft)) > limit and (shorter := _less_a_sentence(draft)):
                draft = shorter
    return draft


def names_a_size(request: str) -> bool:
    return any(asked_count(request, unit) for unit in UNITS)


def body(draft: Draft) -> str:
    return LINK.sub("", draft.text).strip()


def without(draft: Draft, cut: Collection[str]) -> Draft:
    return draft.but(swaps=[*draft.swaps, *((sentence, "") for sentence in cut)])


def without_pleasantries(draft: Draft) -> Draft:
    said = sentences(LINK.sub("", draft.reply.text))
    idle = [each for each in said if not _substance(draft, each)]
    return draft if idle == said else without(draft, idle)


def with_room_for(draft: Draft, opening: str | None = None, closing: str | None = None) -> Draft:
    """The draft with these sentences around it, unless they would take it over its limit."""
    longer = draft.but(
        opening=[*filter(None, [opening]), *draft.opening],
        closing=[*draft.closing, *filter(None, [closing])],
    )
    return longer if fits(longer.text, draft.request.style) else draft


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


def show_sketch(turn: Turn, draft: Draft) -> None:
    """A draft in the record's own words is ready at once; the reply model takes a second."""
    if not turn.shown:
        turn.show([draft_card(draft.text, draft.request.style, SKETCH)])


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
    if cut := _less_a_sentence(draft):
        return cut
    raise CannotChange(phrase("shortest"))


def _unlinked(draft: Draft) -> Draft:
    """Without its link, a draft must say in words who checked."""
    draft = draft.but(closing=[each for each in draft.closing if not LINK.search(each)])
    names = _checkers(draft)
    if not names or any(name in draft.text for name in names):
        return draft
    return with_room_for(draft, closing=f"That's according to the fact-checkers at {names[0]}.")


def _less_a_sentence(draft: Draft) -> Draft | None:
    """Pleasantries go first, then the reason from its end. One sentence of the finding stays."""
    said = sentences(body(draft))
    own = " ".join([draft.greeting, *draft.additions, draft.signature, *draft.reply.choices.added])
    names = [source.publisher for claim in draft.request.claims for source in claim.sources]
    credits = [each for each in said if any(name in each for name in names)]
    telling = [each for each in said if each in draft.reply.text and _substance(draft, each)]
    finding = credits or telling[:1]
    # Safety advice, a cited rule, and what a moderator did.
    needed = " ".join(draft.closing + draft.opening * _is_a_notice(draft))

    def worth(sentence: str) -> tuple[bool, ...]:
        kept = sentence in needed
        return sentence in finding, sentence in own, kept, kept or _substance(draft, sentence)

    shorter = without(draft, [min(reversed(said), key=worth)]) if len(said) > 1 else draft
    return shorter if shorter.text != draft.text else None


def _substance(draft: Draft, sentence: str) -> bool:
    """Whether the sentence tells anything of what the fact-checks found."""
    sources = [source for claim in draft.request.claims for source in claim.matches]
    found = [f"{each.publisher} {each.rating} {each.claim} {each.reason or ''}" for each in sources]
    return bool(vocabulary([sentence]) & vocabulary(found) - everyday() - FUNCTION_WORDS)


def _is_a_notice(draft: Draft) -> bool:
    return draft.request.style == "moderator"


def _checkers(draft: Draft) -> list[str]:
    names = (source.publisher for claim in draft.request.claims for source in claim.matches)
    return list(dict.fromkeys(names))
