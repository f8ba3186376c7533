"""Settles which words to check, where the pasted ones lean on what the user said around them."""

import re

from assistant.answer.parts import Line
from assistant.answer.verdicts import cited
from assistant.conversation.message import QUOTED
from assistant.conversation.references import PRONOUN, subject_text, with_subject
from assistant.conversation.turn import Turn

A_NAME = re.compile(r"(?<=[^.!?] )[A-Z][a-z]+|[A-Z][a-z]+(?:['’]s|:)")
OPENING_WORDS = 4
MAY_FOLLOW_ON = 0.02


def text_to_check(turn: Turn) -> str:
    """The pasted words, unless they match nothing and a fuller wording is what was meant."""
    text, plan = turn.plan.material, turn.plan
    follows = plan.action == "follow_on"
    may_follow = turn.state.fragment or plan.chance_of("follow_on") >= MAY_FOLLOW_ON
    # Deep in a claim, "it" may well mean something of the claim's own.
    opens_with_it = PRONOUN.search(" ".join(text.split()[:OPENING_WORDS]))
    resolved = _resolved(turn, text) if follows or may_follow else None
    if not (resolved or plan.instruction):
        return text
    if not (follows and resolved and opens_with_it) and cited(turn.assess(text)):
        return text
    if resolved and (follows or _is_asserted(turn, resolved[0])):
        turn.notices.append(Line(text=f"I took that to be about “{resolved[1]}”.", quiet=True))
        return resolved[0]
    # A quotation is checked with its speaker; other words in quote marks stand alone.
    is_whole = QUOTED.search(turn.message) or turn.assess(text).verdict == "no_claim"
    if plan.instruction and (not is_whole or A_NAME.search(plan.instruction)):
        return turn.message if _is_asserted(turn, turn.message) else text
    return text


def _resolved(turn: Turn, text: str) -> tuple[str, str] | None:
    state = turn.state
    earlier = state.fragment or (subject_text(state.case.report) if state.case else None)
    return with_subject(turn.services.embedder, text, earlier) if earlier else None


def _is_asserted(turn: Turn, text: str) -> bool:
    """The user's own doubts must not turn a hoax into its debunk."""
    claims = turn.assess(text).claims
    return {source.relation for claim in claims for source in claim.matches} == {"asserts"}
