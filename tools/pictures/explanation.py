"""Words a picture's findings in the paper's three steps: authenticity, summary, clues.

Code writes every judgement; a model only says what is in view.
"""

from tools.mdrum.calibration import checks
from tools.pictures.record import Clue, Finding, ImageReport

CONCLUSIONS: dict[Finding, str] = {
    "ai_declared": "the picture is declared as made with AI",
    "credentials_broken": "the file was changed after it was signed",
    "seen_before": "this picture was fact-checked before",
    "face_edited": "a face in this photo looks edited",
    "mismatch": "the photo looks out of context",
}
TELLING_SHARE = 0.05  # Of unrelated headlines: fewer may beat a true one by chance.


def explanation(report: ImageReport) -> str:
    if not (report.photo_box or report.clues):
        return " ".join(["I found no photo in this picture to examine.", *report.metadata])
    summary = [f"The photo shows {report.description}."] if report.description else []
    of_file = [clue for clue in report.clues if clue.finding not in ("face_edited", "mismatch")]
    steps = [_faces(report), _headline(report)]
    if report.headline_fit == "mismatch" and "face_edited" not in report.findings:
        steps.reverse()
    lines = [
        [_conclusion(report)],
        [*summary, *report.details],
        *([_clue(clue)] for clue in of_file),
        *steps,
        report.metadata,
        [_limit(report)],
    ]
    return "\n".join(filter(None, (" ".join(line) for line in lines)))


def _conclusion(report: ImageReport) -> str:
    if found := [words for finding, words in CONCLUSIONS.items() if finding in report.findings]:
        sentence = ", and ".join(found)
        return f"{sentence[0].upper()}{sentence[1:]}."
    if unclear := [face for face in report.faces if face.unclear]:
        return f"The face {unclear[0].place} needs a closer look."
    return {
        "fits": "No edit found, and the headline fits the photo.",
        "unclear": "No edit found, but the headline is only loosely tied to the photo.",
    }.get(report.headline_fit, "No edit found.")


def _clue(clue: Clue) -> str:
    if clue.false_alarm_rate is None:
        return f"{clue.text} (A {clue.strength} clue.)"
    return (
        f"{clue.text} (A {clue.strength} clue. The check gives a false alarm on "
        f"{clue.false_alarm_rate:.1%} of untouched news photos.)"
    )


def _faces(report: ImageReport) -> list[str]:
    if not report.photo_box:
        return []
    if not report.faces:
        return ["I found no face to check; edits to other things are beyond this check."]
    sentences = [_clue(clue) for clue in report.clues if clue.finding == "face_edited"]
    sentences += [
        f"The face {face.place} has traces of blending {face.traces}. That falls short of a "
        f"finding, since {checks()['face_edited'].uncleared_rate:.0%} of untouched news photos "
        "have as much."
        for face in report.faces
        if face.unclear
    ]
    judged = [face for face in report.faces if face.edited is not None]
    if clear := [face for face in judged if not (face.flagged or face.unclear)]:
        other = "other " * bool(sentences)
        several = "two" if len(clear) == 2 else len(clear)
        which = f"face {clear[0].place}" if len(clear) == 1 else f"{several} faces"
        sentences.append(
            f"On the {other}{which} I found none of the blended edges or mismatched patches of "
            "skin that swapping and retouching leave."
        )
    if small := len(report.faces) - len(judged):
        which = "One face is" if small == 1 else f"{small} faces are"
        sentences.append(f"{which} too small to judge.")
    return sentences


def _headline(report: ImageReport) -> list[str]:
    if report.outmatched is None:
        return []
    themes, share = report.themes, report.outmatched
    sentences = [f"The headline is about {themes.subject}."] if themes.subject else []
    it = "It" if sentences else "The headline"
    if report.headline_fit == "fits":
        if themes.shared:
            return [
                *sentences,
                f"{it} leads one to expect {themes.shared}, and the scene looks like that.",
            ]
        if share < TELLING_SHARE:
            rank = f"{min(1 - share, 0.99):.0%} of unrelated news headlines"
            return [*sentences, f"{it} matches what is in view better than {rank} do."]
        return [*sentences, f"{it} is a fair match for what is in view."]
    if themes.lacking:
        instead = f": the scene looks more like {themes.shown}" if themes.shown else ""
        expected = f"{it} leads one to expect {themes.lacking}"
        sentences.append(f"{expected}, and I see nothing of the kind{instead}.")
    elif themes.shown:
        sentences.append(f"The scene looks like {themes.shown}.")
    if not themes.lacking and share >= TELLING_SHARE:
        sentences.append(f"Of unrelated news headlines, {share:.0%} match this photo better.")
    if report.headline_fit == "unclear":
        return [*sentences, "So loose a tie is common with portraits and stock photos."]
    return [*sentences, *(_clue(clue) for clue in report.clues if clue.finding == "mismatch")]


def _limit(report: ImageReport) -> str:
    """The one caveat that bears on this result."""
    if "mismatch" in report.findings:
        return "It could be a stock photo: a reverse image search can show its source."
    if report.findings or any(face.unclear for face in report.faces):
        return "Compare it with the original, which a reverse image search may find."
    return (
        "That does not show the photo is real: many edits pass unseen, and only fact-checks can "
        "confirm the story."
    )
