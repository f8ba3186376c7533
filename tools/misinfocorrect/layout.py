"""Lays a reply out: one line for each claim, each with its own whole link, within the limit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tools.misinfocorrect import plain
from tools.misinfocorrect.grounds import Grounds, grounds_for
from tools.misinfocorrect.length import fits
from tools.misinfocorrect.record import Choices, ReplyRequest

MAX_CLAIMS = 4
BRIEF_POST_WORDS = 40
CORRECTED = ("false", "misleading")


@dataclass
class Line:
    grounds: Grounds
    wordings: list[str]  # From the record, fullest first.
    corrects: bool = True
    link: str = ""

    def __post_init__(self) -> None:
        self.text = min(self.wordings, key=len)

    def __str__(self) -> str:
        return " ".join(filter(None, (self.text, self.link)))


class Layout:
    """Starts from the shortest reply that says everything; `Line.text` may then grow."""

    def __init__(self, request: ReplyRequest, choices: Choices) -> None:
        self.style = request.style
        self.lines, claims = _lines(request, choices)
        self.several = len(self.lines) > 1
        private = self.several and self.style in ("family", "friend", "moderator")
        self._opening, closing = plain.around(self.style, choices.tone) if private else ("", "")
        self._added = " ".join(filter(None, [*choices.added, closing]))
        notices = []
        while len(self.lines) > 1 and not fits(str(self), self.style):
            self.lines.pop()
        if left_out := claims - sum(line.corrects for line in self.lines):
            notices.append(f"There was no room for {left_out} more of the post's claims.")
        if self.lines and not fits(str(self), self.style):
            first = self.lines[0]
            if self.style == "bluesky" and first.link:  # Elsewhere a link has a flat length.
                first.link = ""
                notices.append("The link is too long for Bluesky: send it in a second post.")
            if not fits(str(self), self.style):
                first.text, self._added = plain.SHORTEST, ""
                notices.append("Nothing more fits in this style.")
        if self.style == "note" and not any(line.link for line in self.lines):
            notices.append("A Community Note needs a source link, and this one has none yet.")
        self.notice = " ".join(notices) or None

    def __str__(self) -> str:
        if len(self.lines) == 1:
            line = self.lines[0]
            return " ".join(filter(None, (line.text, self._added, line.link)))
        # People take a correction better once they have heard what they got right.
        lines = sorted(self.lines, key=lambda line: line.corrects) if self._opening else self.lines
        return "\n".join(filter(None, (self._opening, *map(str, lines), self._added)))

    def room_for(self, line: Line, wanted: Callable[[str], bool]) -> Callable[[str], bool]:
        """A test of whether the whole reply would fit, and be `wanted`, with a text in `line`."""

        def test(text: str) -> bool:
            before, line.text = line.text, text
            whole = str(self)
            line.text = before
            return fits(whole, self.style) and wanted(whole)

        return test


def corrected(request: ReplyRequest, source: int = 0) -> list[Grounds]:
    """The grounds against each false or misleading claim, the false ones first."""
    return _grounds(request, CORRECTED, source)


def _grounds(request: ReplyRequest, verdicts: Sequence[str], source: int) -> list[Grounds]:
    found: dict[tuple[str, str], Grounds] = {}
    for verdict in verdicts:
        for claim in request.claims:
            if claim.verdict == verdict and (grounds := grounds_for(claim, source)):
                found.setdefault((grounds.url, grounds.claim), grounds)
    alone = len(request.claims) == 1 and len(request.post.split()) <= BRIEF_POST_WORDS
    return [replace(grounds, is_whole_post=alone) for grounds in found.values()]


def _lines(request: ReplyRequest, choices: Choices) -> tuple[list[Line], int]:
    wrong = corrected(request, choices.source)
    right = _grounds(request, ["supported"], 0) if wrong else []
    if len(wrong) + len(right) == 1:
        lines = [Line(wrong[0], plain.replies(wrong[0], request.style, choices))]
    else:
        lines = [Line(each, plain.labelled(each, plain.corrections(each))) for each in wrong]
        lines += [Line(each, plain.agreements(each, request.style), False) for each in right]
    for line in lines:
        line.link = line.grounds.url if choices.link or request.style == "note" else ""
    return lines[:MAX_CLAIMS], len(wrong)
