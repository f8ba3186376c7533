"""Actions about how a post works on its readers, and about its picture."""

import re

from assistant.answer.cards import frames_card, picture_card
from assistant.answer.parts import Alert, Line, Part, Quote
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import one_line, verdict_parts
from assistant.checking import Checker, Job
from assistant.conversation.actions.checks import WITHOUT_REPLY, with_caption
from assistant.conversation.record import Case
from assistant.conversation.references import latest_group
from assistant.conversation.turn import Question, Turn
from assistant.report import Post
from tools.mdrum.calibration import checks
from tools.pictures.record import ImageReport

ABOUT_THE_FILE = re.compile("credential|c2pa|metadata|exif", re.IGNORECASE)


def frames(turn: Turn) -> list[Part]:
    ranking = turn.case.number and not turn.named and "spread" in turn.plan.tags
    cases = latest_group(turn.state) if ranking else [turn.case]
    add_frames(turn, cases)
    report = turn.case.report
    if ranking:
        spreads = {case.number: case.report.frames.spread for case in cases if case.report.frames}
        ranked = sorted(spreads, key=lambda number: -spreads[number])
        order = ", ".join(f"{number} ({spreads[number]:.1f})" for number in ranked)
        return [Line(lead="Likeliest to be shared first, out of 5:", text=order), say("estimates")]
    if report.frames is None:
        return [Alert(level="problem", text=report.error) if report.error else say("no_frames")]
    intro: list[Part] = [say("frames_intro")] * (
        not turn.plan.tags & {"spread", "technique", "implied"}
    )
    return [*intro, frames_card(report.frames, report.text)]


def add_frames(turn: Turn, cases: list[Case]) -> None:
    """Frame the cases that were checked without frames."""
    jobs = []
    for case in cases:
        if case.report.frames is None:
            job = Job(Post(case.report.id, case.report.text))
            job.report = case.report
            job.report.error = None
            jobs.append(job)
    Checker(turn.toolbox).run(jobs, ["frames"])


def picture(turn: Turn) -> list[Part]:
    if "screenshot" in turn.plan.tags:
        return [say("screenshot")]
    _image(turn)
    if turn.plan.material and turn.image is None:
        with_caption(turn, WITHOUT_REPLY)
    case = turn.case
    card = picture_card(_image(turn), case.boxed_picture or case.picture)
    if "compare" in turn.plan.tags:
        return [say("cannot_compare"), card]
    if _image(turn).credentials == "absent" and ABOUT_THE_FILE.search(turn.message):
        return [say("no_credentials"), *(Line(text=note) for note in _image(turn).metadata)]
    if case.report.notice:
        return [card, say("ask_headline")]
    is_new = turn.image is not None or turn.plan.material
    # A published check of the caption outranks anything that pixels can show.
    if is_new and case.report.needs_correction:
        return [*verdict_parts(case.report), card]
    caption: list[Part] = [say("real_photo")] * (not _image(turn).findings)
    return [card, *caption, one_line(case.report, "The words with it:")]


def picture_trust(turn: Turn) -> list[Part]:
    names = {"face_edited": "face check", "mismatch": "headline check"}
    rates = [
        say(
            "picture_rate",
            check=names[name],
            false_alarms=each.false_alarm_rate,
            caught=each.caught,
        )
        for name, each in checks().items()
        if name in names
    ]
    return [say("picture_trust"), *rates]


def read_text(turn: Turn) -> list[Part]:
    text = _image(turn).text
    return [Quote(title="The text I read", text=text) if text else say("no_text_read")]


def _image(turn: Turn) -> ImageReport:
    """The latest picture's findings; its case becomes the current one."""
    cases = turn.state.cases
    if not (turn.state.case and turn.case.report.image):
        pictured = [place for place, case in enumerate(cases) if case.report.image]
        turn.state.current = pictured[-1] if pictured else turn.state.current
    report = turn.state.case and turn.case.report
    if not report or report.image is None:
        raise Question((report and report.error) or phrase("no_picture"))
    return report.image
