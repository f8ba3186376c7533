"""Actions that judge a post: a new one, a list, a picture, or the current one again."""

import io
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from assistant.answer.first_answer import first_answer, list_answer
from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import checker, cited, clipped, deciding, quoted, verdict_parts
from assistant.checking import Checker, Job, reply_request, searched_checks
from assistant.conversation import online
from assistant.conversation.message import LINK, QUOTED
from assistant.conversation.post_text import text_to_check
from assistant.conversation.record import Case, Draft
from assistant.conversation.references import (
    LEADING_PRONOUN,
    SUBJECT_WORDS,
    list_items,
    ordinal,
    subject_of,
    subject_text,
)
from assistant.conversation.replacement import asked_swap, swapped
from assistant.conversation.turn import Question, Turn
from assistant.report import ALL_PARTS, Post
from retrieval.library import LibraryStatus

MAX_LISTED = 50
LISTED_AT_ONCE = 3  # The list grows on screen by this many.
# Only to tell the user: no step of a check takes instructions from a post.
ORDERS_AN_AI = re.compile(
    r"\b(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:instructions|rules|above)\b"
    r"|\bto (?:any |the )?AI\b|\b(?:assistant|system|AI|bot):"
    r"|\b(?:output|respond|mark (?:this|it)(?: as)?|rate (?:this|it)(?: as)?) (?:true|verified)\b",
    re.IGNORECASE,
)
NAMES_A_PICTURE = re.compile(r"\b(?:photo|pic|picture|image|clip|footage)\b", re.IGNORECASE)
WITHOUT_REPLY = ("verdict", "frames", "image")


def post(turn: Turn, parts: Collection[str] | None = None) -> list[Part]:
    """Check what was pasted or attached."""
    text = turn.plan.material
    if "brief" in turn.plan.tags and turn.plan.instruction:
        turn.preferences.detail = "brief"  # For this turn only: preferences are not saved here.
    if turn.image is None and (items := list_items(text)):
        return _several(turn, items)
    current = turn.state.case
    if turn.image is None and current and current.picture and current.report.notice:
        # This is the headline that the last answer asked for.
        return judge(turn, _again(turn, current, text), current, parts)
    if turn.image is None and not (turn.preferences.online and LINK.search(text)):
        turn.plan = replace(turn.plan, material=text_to_check(turn))
        if _names_only_a_subject(turn, turn.plan.material):
            return this(turn)
    return judge(turn, new_job(turn), parts=parts)


def _names_only_a_subject(turn: Turn, text: str) -> bool:
    found = turn.assess(text) if len(text.split()) <= SUBJECT_WORDS else None
    return bool(found and not (found.claims or found.notice or found.harm))


def this(turn: Turn) -> list[Part]:
    """A request for a check, with nothing to check."""
    turn.fragment = turn.message
    raise Question(phrase("no_post"))


def correct_text(turn: Turn) -> list[Part]:
    """Judge the post again, with the text or the words that the user corrected."""
    case, text, tags = turn.case, turn.plan.material, turn.plan.tags
    if swap := asked_swap(case.report.text, turn.message):
        text = swapped(case.report.text, *swap)
    elif len(text.split()) < (1 if tags else 3):
        raise Question(phrase("ask_correct_text"))
    elif tags:
        text = f"{text}\n{case.report.text}" if "above" in tags else f"{case.report.text}\n{text}"
    job = Job(Post(case.report.id, text))
    if (picture := turn.picture_of(case)) is not None:
        job.reading = replace(turn.toolbox.call("read_image", data=picture), text=text)
    else:
        turn.notices.append(Line(text=f"I checked: {quoted(clipped(text, 200))}", quiet=True))
    return judge(turn, job, case)


def wrong_match(turn: Turn) -> list[Part]:
    """Drop the source that the user names, or else the first, and judge again."""
    case, meant = turn.case, turn.plan.material
    claim = case.report.main_claim
    matches = claim.matches if claim else []
    if len(meant.split()) >= 3:
        case.excluded_urls += [each.url for each in matches]
        # Without its subject, "they cause cancer" would match any check about cancer.
        meant = LEADING_PRONOUN.sub(
            lambda _: subject_of(turn.services.embedder, subject_text(case.report)), meant
        )
        parts = judge(turn, Job(Post(case.report.id, meant)), case)
        aside = "I've set that match aside, and" if matches else "I"
        found = [say("no_match_for_topic")] if case.report.verdict == "no_claim" else parts
        return [Line(text=f"{aside} searched for {quoted(meant)} instead."), *found]
    if not claim or not matches:
        return [say("no_match_to_drop"), *verdict_parts(case.report)]
    place = ordinal(turn.message, ("source", "link", "check", "fact", "one", "article"))
    named = [each for each in matches if each.publisher.lower() in turn.message.lower()]
    if place is not None and place <= len(matches):
        named = [matches[place - 1]]
    source = (named or deciding(claim) or matches)[0]
    case.excluded_urls.append(source.url)
    dropped = (
        f"I dropped the check by {checker(source)} of {quoted(source.claim)} and judged again."
    )
    return [Line(text=dropped), *recheck(turn)]


def recheck(turn: Turn) -> list[Part]:
    case = turn.case
    return judge(turn, Job(Post(case.report.id, case.report.text)), case)


def switch(turn: Turn) -> list[Part]:
    """Show an earlier case again, as it stood."""
    case = turn.case
    if not (turn.named or turn.state.cases[1:]):
        raise Question(phrase("only_one_post"))
    turn.draft = case.drafts[-1].text if case.drafts else None
    case.withheld = False
    return [
        Line(lead="Back to:", text=quoted(clipped(case.report.text, 200))),
        *_answer(turn, case),
    ]


def new_job(turn: Turn) -> Job:
    text = turn.plan.material
    if turn.image is None:
        text = online.with_linked_page(turn, text)
    job = Job(Post(str(len(turn.state.cases) + 1), text, turn.image))
    job.assessment = turn.assessed.get(text) if turn.image is None else None
    return job


def judge(
    turn: Turn, job: Job, case: Case | None = None, parts: Collection[str] | None = None
) -> list[Part]:
    """Run the tools, showing the verdict as soon as there is one, and make this the current case.

    With `case`, its report is replaced. Its drafts go, since they cite the old report.
    """
    turn.intent = "check"
    turn.state.style = turn.plan.style or turn.state.style
    is_new = case is None
    subject = case or Case(report=job.report)

    def show() -> None:
        nonlocal is_new
        report = job.report
        if report.verdict is None:
            return
        if job.reading and job.post.image:
            subject.picture = turn.keep_picture(job.post.image)
        if job.reading is None:
            report.image = subject.report.image
        subject.report = report
        request = reply_request(report, turn.style)
        first = report.reply and Draft(request=request, reply=report.reply, asked_for=False)
        subject.drafts = [first] if first else []
        # Words too vague to check do not displace the post that the user was asking about.
        if is_new and (subject.picture or not report.notice):
            turn.state.open(subject)
            is_new = False
        status, authority = (
            turn.services.library.status(),
            turn.services.authorities.on(report.text),
        )
        turn.show(first_answer(report, status, authority, brief=turn.detail == "brief"))

    tools = Checker(turn.toolbox, turn.style, subject.excluded_urls, on_progress=show)
    if turn.preferences.online:
        tools.run([job], ["verdict"])
        tools.extra_checks = online.further_checks(turn, job.report)
    by_detail = {"full": ALL_PARTS, "no_draft": WITHOUT_REPLY, "brief": ("verdict", "image")}
    tools.run([job], parts or by_detail[turn.detail])
    if job.report.verdict is None:
        return [Alert(level="problem", text=job.report.error or phrase("no_post"))]
    tools.describe(job)
    _keep_boxes(turn, job, subject)
    turn.draft = job.report.reply.text if job.report.reply else None
    answer = _answer(turn, subject)
    turn.report = None if job.report.notice and not job.report.image else job.report
    turn.notices += _remarks(turn, subject)
    turn.offer = "reply" if job.report.claims else None
    if job.report.notice:
        turn.fragment = job.report.text
    if job.report.notice and job.report.image and job.report.image.photo_box:
        turn.intent = "image"
    return answer + online.background(turn, job.report)


def is_newly_matched(turn: Turn, text: str) -> bool:
    """Whether the text makes a checked claim that no post under discussion makes.

    A hoax is new beside a post that debunks it, although both cite one check.
    """
    found = turn.assess(text)
    reports = [case.report for case in turn.state.cases]
    if found.verdict == "false":
        reports = [report for report in reports if report.verdict != "supported"]
    return bool(cited(found)) and not any(cited(found) & cited(report) for report in reports)


def _remarks(turn: Turn, case: Case) -> list[Part]:
    report = case.report
    earlier = [other.report for other in turn.state.cases if other is not case]
    relayed = turn.plan.instruction and QUOTED.search(turn.message)
    applies = {
        "only_asking": report.needs_correction and relayed and _asks(turn, relayed[0]),
        "unseen": report.claims and not case.picture and NAMES_A_PICTURE.search(turn.message),
        "has_orders": ORDERS_AN_AI.search(report.text),
        "repeat": any(cited(report) & cited(other) for other in earlier),
    }
    return [Line(text=phrase(name), quiet=True) for name, found in applies.items() if found]


def _asks(turn: Turn, quotation: str) -> bool:
    """A post that goes on after its question was more likely making a point."""
    return quotation[:-1].endswith("?") or ("?" in quotation and "ask" in turn.plan.instruction)


def _answer(turn: Turn, case: Case) -> list[Part]:
    return first_answer(
        case.report,
        turn.services.library.status(),
        turn.services.authorities.on(case.report.text),
        searched_checks(turn.services, case.report, turn.owner),
        case.boxed_picture or case.picture,
        brief=turn.detail == "brief",
    )


def _again(turn: Turn, case: Case, caption: str) -> Job:
    return Job(Post(case.report.id, caption, turn.picture_of(case)))


def with_caption(turn: Turn, parts: Collection[str]) -> list[Part]:
    """Examine the current picture against the headline in this message."""
    return judge(turn, _again(turn, turn.case, turn.plan.material), turn.case, parts)


def _keep_boxes(turn: Turn, job: Job, case: Case) -> None:
    if job.reading and job.report.image and job.report.image.faces:
        file = io.BytesIO()
        turn.services.pictures.annotated(job.reading, job.report.image).save(
            file, "JPEG", quality=88
        )
        case.boxed_picture = turn.keep_picture(file.getvalue())


def _several(turn: Turn, items: Sequence[tuple[int, str]]) -> list[Part]:
    if len(items) > MAX_LISTED:
        raise Question(phrase("long_list", count=len(items), limit=MAX_LISTED))
    jobs = [Job(Post(str(number), text)) for number, text in items]
    status = turn.services.library.status()
    for done in range(0, len(jobs), LISTED_AT_ONCE):
        turn.show(_listing(jobs[:done], status))
        Checker(turn.toolbox).run(jobs[done : done + LISTED_AT_ONCE], ["verdict"])
    cases = [Case(report=job.report, number=int(job.post.id)) for job in jobs]
    worst = next((case for case in cases if case.report.needs_correction), cases[0])
    turn.state.current = len(turn.state.cases) + cases.index(worst)
    turn.state.cases += cases
    turn.named, turn.state.listing = cases, True
    claims = [claim for job in jobs for claim in job.report.claims or ()]
    turn.report = worst.report.model_copy(update={"text": turn.plan.material, "claims": claims})
    return _listing(jobs, status)


def _listing(jobs: Sequence[Job], status: LibraryStatus) -> list[Part]:
    return list_answer([(int(job.post.id), job.report) for job in jobs], status) if jobs else []
