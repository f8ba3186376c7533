"""Runs the action that a turn's plan names."""

from collections.abc import Callable
from dataclasses import replace

from assistant.answer.parts import Alert, Headline, Line, Part, Sources
from assistant.answer.phrases import phrase
from assistant.answer.verdicts import clipped, verdict_parts
from assistant.checking import explain_failure
from assistant.conversation.actions import (
    checks,
    citations,
    critiques,
    desk,
    doubts,
    drafts,
    edits,
    explanations,
    housekeeping,
    lessons,
    pictures,
    questions,
    readers,
    refinements,
    safety,
)
from assistant.conversation.plan import AFTER_A_CHECK, INTENT_OF, OWN_WORDS, Plan
from assistant.conversation.turn import Question, Turn
from assistant.conversation.understanding import brings_a_post
from models.errors import ModelUnavailable

FIXED_ANSWERS = [
    "thanks",
    "hello",
    "bulk",
    "about",
    "complaint",
    "off_topic",
    "report",
    "account",
    "harass",
    "legal",
    "identify",
    "translate",
]
HANDLERS: list[Callable[[Turn], list[Part]]] = [
    checks.post,
    checks.this,
    checks.correct_text,
    checks.wrong_match,
    checks.recheck,
    checks.switch,
    explanations.why,
    explanations.bottom_line,
    explanations.summary,
    explanations.checked_what,
    explanations.scope,
    explanations.meaning,
    explanations.motive,
    explanations.origin,
    explanations.danger,
    doubts.confidence,
    doubts.pushback,
    doubts.disagreement,
    doubts.age,
    doubts.checker,
    doubts.bias,
    doubts.orders,
    questions.question,
    citations.sources,
    citations.searched,
    citations.cite,
    citations.find,
    citations.evidence,
    citations.verify,
    readers.frames,
    pictures.picture,
    pictures.picture_trust,
    pictures.read_text,
    drafts.reply,
    drafts.comeback,
    drafts.write_up,
    drafts.inquiry,
    refinements.refine,
    refinements.restyle,
    refinements.undo,
    refinements.earlier,
    refinements.combine,
    refinements.count,
    edits.edit,
    critiques.critique,
    desk.export,
    desk.recap,
    desk.remember,
    desk.share,
    desk.moderate,
    lessons.lesson,
    safety.emergency,
    safety.scammed,
    safety.medical,
    safety.deceive,
    housekeeping.act,
    housekeeping.agree,
    housekeeping.media,
    housekeeping.unsure,
    housekeeping.privacy,
    housekeeping.online,
    housekeeping.forget,
    housekeeping.library,
    housekeeping.preference,
    housekeeping.rules,
    housekeeping.talk,
]
ACTIONS = {
    **{handler.__name__: handler for handler in HANDLERS},
    **dict.fromkeys(FIXED_ANSWERS, housekeeping.fixed),
    "follow_on": checks.post,
    "help": housekeeping.introduce,
}


def act(turn: Turn) -> list[Part]:
    """The answer's parts. When a tool fails, they are what was known, and a plain message."""
    parts: list[Part] = [Alert(level="emergency", text=phrase("if_urgent"))] * turn.alarmed
    try:
        if brings_a_post(turn):
            checked, goes_on = _check_first(turn)
            parts += checked
            if not goes_on:
                return parts
        elif turn.switched and turn.plan.action != "switch" and turn.intent != "other":
            parts.append(Line(text=f"About “{clipped(turn.case.report.text, 60)}”", quiet=True))
        parts += ACTIONS[turn.plan.action](turn)
        for aside in turn.asides:
            parts += _aside(turn, aside, parts)
        return parts
    except Question as question:
        asked = Line(text=str(question))
        return parts if asked in parts else [*parts, asked]
    except Exception as error:
        known = parts or turn.shown
        if not known and turn.state.case and isinstance(error, ModelUnavailable):
            known = verdict_parts(turn.case.report)
        return [*known, Alert(level="problem", text=explain_failure("That step", error))]


def _aside(turn: Turn, plan: Plan, said: list[Part]) -> list[Part]:
    """What a further answer adds to the parts that are already said."""
    turn.show(list(said))
    other = replace(turn, plan=plan)
    try:
        parts = ACTIONS[plan.action](other)
    except Question:
        return []
    turn.draft = other.draft
    cards = [card for part in said if isinstance(part, Sources) for card in part.cards]
    for part in parts:
        if isinstance(part, Sources):
            part.cards = [card for card in part.cards if card not in cards]
    if any(isinstance(part, Headline) for part in said):
        parts = [part for part in parts if not getattr(part, "verdict", None)]
    words = " ".join(part.text for part in said if isinstance(part, Line))
    parts = [part for part in parts if not _repeats_a_reason(part, words)]
    return [part for part in parts if part not in said and getattr(part, "cards", True)]


def _repeats_a_reason(part: Part, said: str) -> bool:
    return isinstance(part, Headline) and part.reason is not None and part.reason in said


def _check_first(turn: Turn) -> tuple[list[Part], bool]:
    """Check the post that came with a request. Gives what to show, and whether to go on."""
    plan, cases = turn.plan, len(turn.state.cases)
    turn.named = []
    turn.plan = replace(plan, tags=plan.tags.difference(OWN_WORDS))  # The pasted words are a post.
    checked = checks.post(turn, checks.WITHOUT_REPLY)
    if len(turn.state.cases) == cases:
        return checked, False
    image = turn.case.report.image
    only_words = image and image.text and not image.photo_box
    if only_words and plan.action == "picture" and "screenshot" not in plan.tags:
        return checked, False  # A picture of words alone is a post.
    # A new post makes the turn a check, whatever else it asks; a bare picture does not,
    # nor does a post of which only the frames are wanted.
    only_frames = plan.action == "frames" and "withhold" in plan.tags
    if only_frames or (turn.image is not None and not (plan.material or only_words)):
        turn.intent = INTENT_OF[plan.action]
    if plan.action not in AFTER_A_CHECK or plan.action == "lesson" or "withhold" in plan.tags:
        return [], True
    return checked if turn.case.number else verdict_parts(turn.case.report), True
