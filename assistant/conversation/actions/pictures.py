"""Actions about a post's picture."""

from assistant.answer.cards import picture_card, search_lines, sighting_lines
from assistant.answer.parts import Items, Line, Part, Quote
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import one_line, verdict_parts
from assistant.conversation.actions.checks import WITHOUT_REPLY, with_caption
from assistant.conversation.actions.explanations import known_so_far
from assistant.conversation.turn import Question, Turn
from tools.mdrum.calibration import checks
from tools.pictures.record import ImageReport

CHECK_NAMES = {"face_edited": "face check", "mismatch": "headline check"}


def picture(turn: Turn) -> list[Part]:
    tags = turn.plan.tags
    if not any(case.report.image for case in turn.state.cases):
        about = "screenshot" if "screenshot" in tags else "picture_can"
        about = "picture_file" if "file" in tags else about
        return [say("no_picture"), say(about), *known_so_far(turn)]
    if "able" in tags and turn.image is None and not turn.plan.material:
        return [say("picture_can")]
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
    return [say("picture_trust"), say("real_photo"), say("picture_can"), *rates]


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
