"""Actions for teachers, built from real checks: Postcheck makes up no false story for a class."""

import random
import re

from assistant.answer.parts import Items, Line, Part, Quote
from assistant.answer.phrases import bullets, phrase, say
from assistant.answer.verdicts import clipped, quoted, verdict_parts
from assistant.conversation.references import asked_count
from assistant.conversation.turn import Turn
from retrieval.record import FactCheck, Rating

QUIZ_TOPICS = (
    "A surprising fact about animals, birds or insects",
    "The Moon, the planets and what can be seen from space",
    "An everyday myth about the human body and brain",
    "A story about a famous scientist or inventor in history",
    "How a well-known toy, drink or sweet was invented",
    "A fact about water, weather or lightning",
)
MANY_CLAIMS = re.compile(r"quiz|true|real|myths|claims", re.IGNORECASE)
NEEDS_A_PICTURE = re.compile(r"\b(?:photo|video|image|picture)", re.IGNORECASE)


def lesson(turn: Turn) -> list[Part]:
    if "silly" in turn.plan.tags:
        return [Quote(title="A made-up post", text=phrase("silly_post")), say("silly_tricks")]
    wants_a_task = "activity" in turn.plan.tags or "activit" in turn.plan.instruction.lower()
    activity: list[Part] = [bullets("activity")] * wants_a_task
    on_this_post = _asked_questions(turn) and not MANY_CLAIMS.search(turn.message)
    if turn.state.case is None or ("quiz" in turn.plan.tags and not on_this_post):
        return [*activity, *quiz(turn)]
    case = turn.case
    task = activity or [_questions(turn)]
    if "withhold" in turn.plan.tags or case.withheld:
        turn.withhold()
        return [say("withheld"), Quote(title="The claim", text=case.report.text), *task]
    return [*task, Line(lead="Answer key"), *verdict_parts(case.report)]


def _questions(turn: Turn) -> Items:
    """General questions, after one on this very claim. None gives the verdict away."""
    questions = bullets("discussion")
    if claim := turn.case.report.main_claim:
        questions.lines.insert(0, say("discuss_claim", claim=quoted(clipped(claim.text, 160))))
    del questions.lines[_asked_questions(turn) or 3 :]
    return questions


def _asked_questions(turn: Turn) -> int | None:
    return asked_count(turn.plan.instruction, r"(?:\w+ ){0,2}(?:question|prompt|qs)")


def quiz(turn: Turn) -> list[Part]:
    count = min(asked_count(turn.message, "claim|question|statement|example|item") or 5, 10)
    chosen = _suitable(turn, {Rating.FALSE: count - count // 2, Rating.TRUE: count // 2})
    if not chosen:
        return [say("found_none")]
    questions = [Line(lead=f"{n}.", text=check.claim) for n, check in enumerate(chosen, 1)]
    key = [_answer(f"{n}.", check) for n, check in enumerate(chosen, 1)]
    return [
        Items(title="True or false?", lines=questions),
        Items(title="Answer key", lines=key),
        Line(text=phrase("quiz_wording"), quiet=True),
    ]


def true_example(turn: Turn) -> list[Part]:
    found: list[Part] = [_answer(each.claim, each) for each in _suitable(turn, {Rating.TRUE: 2})]
    return (
        [*found, Line(text=phrase("quiz_wording"), quiet=True)]
        if found
        else [say("no_true_example")]
    )


def _answer(label: str, check: FactCheck) -> Line:
    lead = f"{label} {check.rating}."
    return Line(lead=lead, text=check.reason or "", url=check.url, link_text=check.publisher)


def _suitable(turn: Turn, counts: dict[Rating, int]) -> list[FactCheck]:
    """Checks on harmless subjects, shuffled. Only the starter set has a plain wording for each."""
    rankings = turn.services.library.search(QUIZ_TOPICS, 25, turn.owner)
    suitable = {
        check.id: check.model_copy(update={"claim": check.paraphrase or check.claim})
        for check in (hit.check for hits in rankings for hit in hits)
        if (check.paraphrase or check.claim_is_summary)
        and not NEEDS_A_PICTURE.search(check.paraphrase or check.claim)
    }
    chosen: list[FactCheck] = []
    for rating, count in counts.items():
        rated = [check for check in suitable.values() if check.normalised is rating]
        chosen += random.sample(rated, min(count, len(rated)))
    return random.sample(chosen, len(chosen))
