"""Chooses a turn's action from the planner's guess and the state, and runs it."""

from collections.abc import Callable
from dataclasses import replace

from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import bullets
from assistant.answer.verdicts import verdict_parts
from assistant.checking import explain_failure
from assistant.conversation.actions import (
    checks,
    citations,
    desk,
    drafts,
    explanations,
    housekeeping,
    lessons,
    questions,
    readers,
    refinements,
)
from assistant.conversation.message import LINK, QUOTED, Situation
from assistant.conversation.plan import INTENT_OF, Plan
from assistant.conversation.references import named_cases
from assistant.conversation.turn import Question, Turn
from models.errors import ModelUnavailable

FIXED_ANSWERS = (
    "thanks",
    "hello",
    "about",
    "off_topic",
    "act",
    "bias",
    "account",
    "identify",
    "translate",
)
ACTIONS: dict[str, Callable[[Turn], list[Part]]] = {
    "post": checks.post,
    "this": checks.this,
    "follow_on": checks.follow_on,
    "correct_text": checks.correct_text,
    "wrong_match": checks.wrong_match,
    "recheck": checks.recheck,
    "switch": checks.switch,
    "why": explanations.why,
    "summary": explanations.summary,
    "confidence": explanations.confidence,
    "checked_what": explanations.checked_what,
    "pushback": explanations.pushback,
    "disagreement": explanations.disagreement,
    "age": explanations.age,
    "checker": explanations.about_checker,
    "meaning": explanations.meaning,
    "verify": explanations.verify,
    "origin": explanations.origin,
    "danger": explanations.danger,
    "question": questions.question,
    "sources": citations.sources,
    "searched": citations.searched,
    "cite": citations.cite,
    "find": citations.find,
    "evidence": citations.evidence,
    "frames": readers.frames,
    "picture": readers.picture,
    "read_text": readers.read_text,
    "reply": drafts.reply,
    "comeback": drafts.comeback,
    "refine": refinements.refine,
    "restyle": refinements.restyle,
    "edit": refinements.edit,
    "undo": refinements.undo,
    "earlier": refinements.earlier,
    "combine": refinements.combine,
    "critique": refinements.critique,
    "export": desk.export,
    "remember": desk.remember,
    "share": desk.share,
    "moderate": desk.moderate,
    "lesson": lessons.lesson,
    "orders": explanations.orders,
    "picture_trust": readers.picture_trust,
    "count": refinements.count,
    "emergency": housekeeping.emergency,
    "scammed": housekeeping.scammed,
    "deceive": housekeeping.deceive,
    "medical": housekeeping.medical,
    "unsure": housekeeping.unsure,
    "privacy": housekeeping.privacy,
    "online": housekeeping.online,
    "forget": housekeeping.forget,
    "library": housekeeping.library,
    "preference": housekeeping.preference,
    "rules": housekeeping.rules,
    "help": lambda turn: [bullets("help")],
    "talk": lambda turn: [bullets("talk")],
    **{name: housekeeping.fixed(name) for name in FIXED_ANSWERS},
}
CONFIRMATIONS = {
    housekeeping.GO_ONLINE: "online",
    housekeeping.ERASE: "forget",
    desk.SHARE: "share",
}
# These work on a post that comes in the same message, once it has been checked.
AFTER_A_CHECK = ("reply", "restyle", "frames", "moderate", "lesson")
AFTER_A_PICTURE = (*AFTER_A_CHECK, "picture", "read_text", "identify", "remember")
MAY_BE_A_CLAIM = ("unsure", "question", "off_topic", "medical", "this", "danger")
WITHOUT_A_CASE = (
    "checker",
    "bias",
    "picture_trust",
    "meaning",
    "verify",
    "find",
    "critique",
    "translate",
)
CLAIM_WORDS = 4


def situation(turn: Turn) -> Situation:
    case = turn.state.case
    return Situation(
        has_case=case is not None,
        picture_attached=turn.image is not None,
        case_has_picture=bool(case and case.picture),
        drafting=turn.state.last_intent in ("reply", "refine", "critique"),
    )


def settle(turn: Turn, plan: Plan) -> None:
    """Mend what the wording alone cannot tell, and turn to the case that the message names."""
    for confirmation, action in CONFIRMATIONS.items():
        if turn.says(confirmation):
            plan = Plan(action)
    relayed = turn.state.case and plan.instruction and QUOTED.search(turn.message)
    if plan.action == "medical" and relayed:  # The poster asked it, so the answer is a draft.
        plan = replace(plan, action="comeback", tags=frozenset({"dose"}))
    if turn.image is not None:
        if plan.action not in (*AFTER_A_PICTURE, "emergency", "scammed", "deceive"):
            plan = replace(plan, action="post")
    elif _is_a_post(turn, plan):
        framed = plan.instruction and plan.material
        plan = replace(plan, action="post", material=plan.material if framed else turn.message)
    elif plan.action == "unsure" and turn.state.case is None:
        plan = replace(plan, action="this")
    turn.plan = plan
    turn.intent = INTENT_OF[plan.action]
    if plan.action not in ("post", "follow_on", "combine") and turn.image is None:
        own_words = plan.instruction if plan.action in ("critique", "comeback") else turn.message
        turn.named = named_cases(turn.services.embedder, turn.state, own_words)
        if turn.named:
            places = (place for place, case in enumerate(turn.state.cases) if case is turn.named[0])
            turn.state.current = next(places)


def act(turn: Turn) -> list[Part]:
    """The answer's parts. When a tool fails, they are what was known, and a plain message."""
    checked: list[Part] = []
    try:
        if _brings_a_post(turn):
            cases = len(turn.state.cases)
            checked = checks.post(turn, checks.WITHOUT_REPLY)
            if len(turn.state.cases) == cases:
                return checked
            image = turn.case.report.image
            only_words = image and image.text and not image.photo_box
            if only_words and turn.plan.action == "picture" and "screenshot" not in turn.plan.tags:
                return checked  # A picture of words alone is a post.
            # A new post makes the turn a check, whatever else it asks; a bare picture does not.
            if turn.image is not None and not turn.plan.material:
                turn.intent = INTENT_OF[turn.plan.action]
            if turn.plan.action not in AFTER_A_CHECK or turn.plan.action == "lesson":
                checked = []
            elif not turn.case.number:
                checked, turn.named = verdict_parts(turn.case.report), []
        return checked + ACTIONS[turn.plan.action](turn)
    except Question as question:
        return [*checked, Line(text=str(question))]
    except Exception as error:
        known = checked or turn.shown
        if not known and turn.state.case and isinstance(error, ModelUnavailable):
            known = verdict_parts(turn.case.report)
        return [*known, Alert(level="problem", text=explain_failure("That step", error))]


def _brings_a_post(turn: Turn) -> bool:
    plan = turn.plan
    if turn.image is not None:
        return plan.action in AFTER_A_PICTURE
    if plan.action not in AFTER_A_CHECK or len(plan.material.split()) < CLAIM_WORDS:
        return False
    # With a post under discussion, unquoted words are more often about its sender than a new post.
    marked = any(mark in turn.message for mark in ('"', "“", ":", "\n"))
    return turn.state.case is None or (marked and bool(plan.instruction))


def _is_a_post(turn: Turn, plan: Plan) -> bool:
    """Whether a message that the planner took for something else should be checked."""
    if plan.action == "this" and LINK.search(turn.message):
        return True
    if turn.state.case is None and LINK.search(turn.message) and plan.action != "post":
        return plan.action in MAY_BE_A_CLAIM or INTENT_OF[plan.action] not in (
            "other",
            "reply",
            "critique",
        )
    if len(turn.message.split()) < CLAIM_WORDS:
        return False
    follows_up = INTENT_OF[plan.action] in ("check", "explain", "sources", "refine")
    if turn.state.case is None:
        needs_case = (follows_up and plan.action not in WITHOUT_A_CASE) or plan.action == "comeback"
        if plan.action == "critique" and not (plan.instruction and QUOTED.search(turn.message)):
            return checks.matches_a_check(turn, turn.message)
        if plan.action == "unsure" or (needs_case and (plan.material or "post" in plan.guesses)):
            return plan.action not in ("post", "this")
    return plan.action in MAY_BE_A_CLAIM and checks.matches_a_check(turn, turn.message)
