"""A post, and the one record of what the tools found about it, which every door shows."""

from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import BaseModel

from tools.frames.record import Frames
from tools.misinfocorrect.record import Reply
from tools.pictures.record import ImageReport
from tools.verdict.record import Claim, HarmKind, Verdict

ReportPart = Literal["verdict", "frames", "image", "reply"]
ALL_PARTS: tuple[ReportPart, ...] = get_args(ReportPart)


@dataclass(frozen=True)
class Post:
    id: str
    text: str = ""
    image: bytes | None = None


class Report(BaseModel):
    """A part that did not run is None."""

    id: str
    text: str = ""  # What was checked: the post, followed by any words read in its picture.
    verdict: Verdict | None = None
    claims: list[Claim] | None = None
    searched: list[str] | None = None
    harm: str | None = None
    harm_kind: HarmKind | None = None
    notice: str | None = None  # Why nothing was checked: too vague, a bare link, another language.
    frames: Frames | None = None
    image: ImageReport | None = None
    reply: Reply | None = None
    error: str | None = None  # What failed. The parts that did run are still here.

    @property
    def needs_correction(self) -> bool:
        return self.verdict in ("false", "misleading")

    @property
    def main_claim(self) -> Claim | None:
        """The claim that gave the post its verdict."""
        return next((claim for claim in self.claims or () if claim.verdict == self.verdict), None)

    def add_error(self, message: str) -> None:
        self.error = f"{self.error} {message}" if self.error else message
