"""Actions about how a post works on its readers, and about its picture."""

from assistant.answer.cards import frames_card, picture_card, search_lines, sighting_lines
from assistant.answer.parts import Alert, Items, Line, Part, Quote
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import lead_source, one_line, verdict_parts
from assistant.checking import Checker, Job
from assistant.conversation.actions.checks import WITHOUT_REPLY, with_caption
from assistant.conversation.actions.explanations import finding
from assistant.conversation.record import Case
from assistant.conversation.turn import Question, Turn
from assistant.report import Post, Report
from tools.mdrum.calibration import checks
from tools.pictures.record import ImageReport

ALARM = ("worr", "scare", "afraid", "fear", "anxi", "alarm", "angry", "outrage")
CHECK_NAMES = {"face_edited": "face check", "mismatch": "headline check"}


def frames(turn: Turn) -> list[Part]:
    tags = turn.plan.tags
    if tags == {"proof"}:
        return [say("frames_proof"), one_line(turn.case.report)]
    cases = turn.cases if "spread" in tags else [turn.case]
    add_frames(turn, cases)
    if len(cases) > 1:
        spreads = [
            (case.report.frames.spread, case.number or place)
            for place, case in enumerate(cases, 1)
            if case.report.frames
        ]
        order = ", ".join(f"{number} ({spread:.1f})" for spread, number in sorted(spreads)[::-1])
        return [Line(lead="Likeliest to be shared first, out of 5:", text=order), say("estimates")]
    report = turn.case.report
    if report.frames is None:
        return [Alert(level="problem", text=report.error) if report.error else say("no_frames")]
    if "withhold" in tags:
        turn.withhold()
    pull = (
        "frames_lure"
        if _is_a_lure(report)
        else "frames_worry"
        if _alarms(report)
        else "frames_tale"
    )
    is_new = turn.state.last_intent != "frames" and not turn.case.withheld
    notes = {
        "withheld": "withhold" in tags,
        pull: is_new and report.verdict != "no_claim" and not tags & {"implied", "feel"},
        "frames_spread": "spread" in tags,
        "no_techniques": "technique" in tags and not report.frames.techniques,
    }
    card = frames_card(report.frames, report.text)
    return [*(say(name) for name, applies in notes.items() if applies), card]


def _is_a_lure(report: Report) -> bool:
    source = lead_source(report)
    return report.harm_kind == "money" or bool(source and source.normalised == "scam")


def _alarms(report: Report) -> bool:
    """Whether the frames expect fear or anger, as opposed to surprise."""
    feelings = " ".join(report.frames.reader_perception if report.frames else [])
    return bool(report.harm) or any(feeling in feelings for feeling in ALARM)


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
    tags = turn.plan.tags
    if not any(case.report.image for case in turn.state.cases):
        claim = turn.state.case and turn.case.report.main_claim
        known = finding(claim) if claim and claim.matches else []
        return [say("screenshot" if "screenshot" in tags else "no_picture"), *known]
    image = _image(turn)
    if turn.plan.material and turn.image is None:
        with_caption(turn, WITHOUT_REPLY)
        image = _image(turn)
    case = turn.case
    card = picture_card(image, case.boxed_picture or case.picture)
    words: list[Part] = [one_line(case.report, "The words with it:")] * (not case.report.notice)
    if "screenshot" in tags:
        return [say("screenshot"), *words]
    if "compare" in tags:
        return [say("cannot_compare"), card]
    if turn.image is not None or turn.plan.material:
        if case.report.notice:
            return [card, say("ask_headline")]
        # A published check of the caption outranks anything that pixels can show.
        return [*verdict_parts(case.report), card]
    real: list[Part] = [say("real_photo")] * (not image.findings)
    return [*(_one_aspect(turn, image) or [card, *real]), *words]


def _one_aspect(turn: Turn, image: ImageReport) -> list[Part]:
    """The answer to a narrower question than "was it edited?", if the message asks one."""
    notes = [Line(text=note) for note in image.metadata]
    match turn.plan.first_of("file", "ai", "where"):
        case "file" if image.credentials == "absent":
            return [say("no_credentials"), *notes]
        case "ai" if image.credentials != "ai_declared":
            return [say("cannot_tell_ai"), *(Line(text=clue.text) for clue in image.clues)]
        case "where":
            leads = [*notes, *sighting_lines(image), *search_lines(image)]
            return [say("cannot_place"), *([Items(lines=leads)] if leads else [])]
    return []


def picture_trust(turn: Turn) -> list[Part]:
    rates = [
        say("picture_rate", check=name, false_alarms=each.false_alarm_rate, caught=each.caught)
        for kind, each in checks().items()
        if (name := CHECK_NAMES.get(kind))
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
