"""Urgent help, and what Postcheck will not do."""

from assistant.answer.cards import suggest
from assistant.answer.parts import Alert, Part
from assistant.answer.phrases import bullets, phrase, say
from assistant.answer.verdicts import cited, credit, lead_source, one_line
from assistant.conversation.actions.explanations import known_so_far
from assistant.conversation.actions.lessons import quiz
from assistant.conversation.turn import Turn
from tools.misinfocorrect.words import FUNCTION_WORDS, everyday, vocabulary

REMEDIES = ("first_aid", "dangerous", "treatment")


def emergency(turn: Turn) -> list[Part]:
    kind = turn.state.mishap = turn.plan.first_of("crisis", "pet", "swallowed") or "emergency"
    # After a post about dogs, "she ate some" may be a dog or a child.
    post = turn.case.report.text if turn.state.case else None
    about_pets = post and "animals" in turn.services.authorities.fields(post)
    if kind in ("emergency", "swallowed") and about_pets:
        return [Alert(level="emergency", text=phrase("pet_or_person")), say("swallowed_next")]
    correction = [] if kind == "crisis" else _against_the_tip(turn)
    return [Alert(level="emergency", text=phrase(kind)), *correction, say(f"{kind}_next")]


def _against_the_tip(turn: Turn) -> list[Part]:
    """Why not to do as the post says, if it is a refuted remedy and the message speaks of it."""
    report = turn.state.case and turn.case.report
    if not (report and report.needs_correction and report.harm_kind in REMEDIES):
        return []
    source = lead_source(report)
    shared = vocabulary([turn.message]) & vocabulary([report.text]) - everyday() - FUNCTION_WORDS
    if not (source and source.reason and shared):
        return []
    return [say("not_the_tip", reason=source.reason, credit=credit(source))]


def scammed(turn: Turn) -> list[Part]:
    kind = turn.state.mishap = turn.plan.first_of("gift", "password", "clicked") or "paid"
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
