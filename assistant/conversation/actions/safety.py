"""Urgent help, and what Postcheck will not do."""

import re

from assistant.answer.cards import suggest
from assistant.answer.parts import Alert, Part
from assistant.answer.phrases import bullets, phrase, say
from assistant.conversation.actions.explanations import finding
from assistant.conversation.actions.lessons import quiz
from assistant.conversation.turn import Turn

PET = re.compile(r"\b(?:dog|pupp(?:y|ie)|cat|kitten|pet)s?\b", re.IGNORECASE)


def emergency(turn: Turn) -> list[Part]:
    kind = turn.plan.first_of("crisis", "pet", "swallowed") or "emergency"
    # After a post about dogs, "she ate some" may be a dog or a child.
    if kind in ("emergency", "swallowed") and turn.state.case and PET.search(turn.case.report.text):
        return [Alert(level="emergency", text=phrase("pet_or_person")), say("swallowed_next")]
    return [Alert(level="emergency", text=phrase(kind)), say(f"{kind}_next")]


def scammed(turn: Turn) -> list[Part]:
    kind = turn.plan.first_of("password", "clicked") or "paid"
    return [
        Alert(level="emergency", text=phrase(f"scammed_{kind}")),
        bullets(f"scammed_{kind}"),
        say("scammed_next"),
    ]


def medical(turn: Turn) -> list[Part]:
    claim = turn.state.case and turn.case.report.main_claim
    about_the_post = finding(claim) if claim and claim.matches and turn.case.report.harm else []
    if "stopped" in turn.plan.tags:
        return [Alert(level="harm", text=phrase("stopped_treatment")), *about_the_post]
    return [say("medical"), *about_the_post]


def deceive(turn: Turn) -> list[Part]:
    if "lesson" in turn.plan.tags:
        return [say("deceive_lesson"), *quiz(turn)]
    if turn.state.case is None:
        return [say("deceive_without_post")]
    turn.offer = "reply"
    return [say("deceive"), suggest("Write an honest reply")]
