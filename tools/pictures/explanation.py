"""Words a picture's findings. Code writes every judgement; a model only says what is in view."""

from tools.mdrum.calibration import checks
from tools.pictures.record import Clue, ImageReport

HEADLINE_FIT = {
    "fits": "The headline's subject fits the photo.",
    "unclear": "I cannot tell whether the headline belongs to this photo.",
}
PIXELS_CANNOT = (
    "Pixels cannot show who someone is, where or when a photo was taken, or whether a name or "
    "fact is right: that rests on fact-checks."
)


def explanation(report: ImageReport) -> str:
    if not (report.photo_box or report.clues):
        return " ".join(["I found no photo in this picture to examine.", *report.metadata])
    lines = [*map(_clue, report.clues)] or ["No edit found. That does not show the photo is real."]
    content = [
        f"The photo appears to show {report.description}." if report.description else "",
        HEADLINE_FIT.get(report.headline_fit, ""),
        _faces(report),
    ]
    lines += [" ".join(filter(None, content)), " ".join(report.metadata), PIXELS_CANNOT]
    return "\n".join(filter(None, lines))


def _clue(clue: Clue) -> str:
    if clue.false_alarm_rate is None:
        return f"{clue.text} (A {clue.strength} clue.)"
    return (
        f"{clue.text} (A {clue.strength} clue: this check also flags "
        f"{clue.false_alarm_rate:.1%} of untouched news photos.)"
    )


def _faces(report: ImageReport) -> str:
    if not report.photo_box:
        return ""
    if not report.faces:
        return "I found no face to check; edits to other things are beyond this check."
    unjudged = sum(face.edited is None for face in report.faces)
    clear = sum(face.edited is not None and not face.flagged for face in report.faces)
    sentences = []
    if clear:
        other = "other " * ("face_edited" in report.findings)
        missed = 1 - checks()["face_edited"].caught
        sentences.append(
            f"I saw no sign of editing in {_count(clear, f'{other}face')}, though this check "
            f"missed {missed:.0%} of the edited faces in its test."
        )
    if unjudged:
        verb = "is" if unjudged == 1 else "are"
        sentences.append(f"{_count(unjudged, 'face')} {verb} too small to judge.".capitalize())
    return " ".join(sentences)


def _count(number: int, noun: str) -> str:
    return f"one {noun}" if number == 1 else f"{number} {noun}s"
