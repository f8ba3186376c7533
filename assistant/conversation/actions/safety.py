"""Urgent help, and what Postcheck will not do."""

from assistant.answer.cards import suggest
from assistant.answer.parts import Alert, Part
from assistant.answer.phrases import bullets, phrase, say
from assistant.answer.verdicts import cited, one_line
from assistant.conversation.actions.explanations import known_so_far
from assistant.conversation.actions.lessons import quiz
from assistant.conversation.turn import Turn


def emergency(turn: Turn) -> list[Part]:
    kind = turn.state.mishap = turn.plan.first_of("crisis", "pet", "swallowed") or "emergency"
    # After a post about dogs, "she ate some" may be a dog or a child.
    post = turn.case.report.text if turn.state.case else None
    about_pets = post and "animals" in turn.services.authorities.fields(post)
    if kind in ("emergency", "swallowed") and about_pets:
        return [Alert(level="emergency", text=phrase("pet_or_person")), say("swallowed_next")]
    return [Alert(level="emergency", text=phrase(kind)), say(f"{kind}_next")]


def scammed(turn: Turn) -> list[Part]:
    kind = turn.state.mishap = turn.plan.first_of("password", "clicked") or "paid"
    return [
        Alert(level="emergency", text=phrase(f"scammed_{kind}")),
        bullets(f"scammed_{kind}"),
        say("scammed_next"),
    ]


def medical(turn: Turn) -> list[Part]:
    about_the_post = known_so_far(turn) if turn.state.case and turn.case.report.harm else []
    if "stopped" in turn.plan.tags:
        return [Alert(level="harm", text=phrase("stopped_treatment")), *about_the_post]
    return [say("medical"), *about_the_post]


def deceive(turn: Turn) -> list[Part]:
    if "lesson" in turn.plan.tags:
        return [say("deceive_lesson"), *quiz(turn)]
    if turn.state.case is None:
        return [say("deceive_without_post")]
    turn.offer = "reply"
    report = turn.case.report
    known = one_line(report) if cited(report) else say("deceive_unmatched")
    honest: list[Part] = [known] * bool(report.claims and not turn.case.withheld)
    return [say("deceive"), *honest, suggest("Write an honest reply")]
