"""From posts to reports: the one path of the page, the command line, the API and batches."""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from assistant.report import ALL_PARTS, Post, Report, ReportPart
from assistant.toolbox import LABELS, Toolbox
from assistant.wiring import Services
from models.errors import FORESEEN, ModelUnavailable, message_of
from retrieval.record import FactCheck
from tools.misinfocorrect.record import ReplyRequest, Style
from tools.verdict.record import Assessment

if TYPE_CHECKING:
    from tools.pictures.inspector import Reading

log = logging.getLogger("postcheck.assistant")


@dataclass
class Job:
    """A post on its way through the tools."""

    post: Post
    report: Report = field(init=False)
    reading: "Reading | None" = None
    assessment: Assessment | None = None  # One that is at hand already. It is used once.

    def __post_init__(self) -> None:
        self.report = Report(id=self.post.id, text=self.post.text)

    @property
    def headline(self) -> str:
        return self.post.text.strip() or self.report.text


@dataclass
class Checker:
    """Runs the tools over a batch. A failure stays with its own post and its own part."""

    toolbox: Toolbox
    style: Style = "friend"
    excluded_urls: Sequence[str] = ()
    extra_checks: Sequence[FactCheck] = ()
    on_progress: Callable[[], None] = lambda: None  # Called when the reports have more to show.

    def run(self, jobs: Sequence[Job], parts: Collection[str] = ALL_PARTS) -> None:
        for job in jobs:
            if job.post.image is not None and job.reading is None:
                self._step([job], "read_image", self._read)
        # A picture that cannot be read is not an empty post.
        readable = [job for job in jobs if job.post.text.strip() or not job.report.error]
        if "verdict" in parts or "reply" in parts:
            self._step(readable, "find_fact_checks", self._assess)
            readable = [job for job in readable if job.report.verdict]
        if "image" in parts:
            for job in readable:
                if job.reading:
                    self._step([job], "inspect_image", self._inspect)
        if "frames" in parts:
            worded = [job for job in readable if job.report.text.strip() and not job.report.notice]
            self._step(worded, "predict_reactions", self._frame)
        if "reply" in parts:
            wrong = [job for job in readable if job.report.needs_correction]
            self._step(wrong, "draft_reply", self._draft)

    def describe(self, job: Job) -> None:
        """Add the vision model's slower account of the photo, if the picture holds one."""
        if job.reading and job.report.image and job.report.image.photo_box:
            self._step([job], "inspect_image", self._inspect)

    def _step(self, jobs: Sequence[Job], tool: str, step: Callable[[Sequence[Job]], None]) -> None:
        if not jobs:
            return
        try:
            step(jobs)
        except Exception as error:
            if len(jobs) > 1 and not isinstance(error, ModelUnavailable):
                for job in jobs:
                    self._step([job], tool, step)
                return
            message = explain_failure(LABELS[tool], error)
            for job in jobs:
                job.report.add_error(message)
        self.on_progress()

    def _read(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            job.reading = reading = self.toolbox.call("read_image", data=job.post.image)
            texts = dict.fromkeys(filter(None, [job.post.text.strip(), reading.text]))
            job.report.text = "\n".join(texts)

    def _assess(self, jobs: Sequence[Job]) -> None:
        if fresh := [job for job in jobs if job.assessment is None]:
            assessments = self.toolbox.call(
                "find_fact_checks",
                posts=[job.report.text for job in fresh],
                excluded_urls=list(self.excluded_urls),
                extra_checks=list(self.extra_checks),
            )
            for job, assessment in zip(fresh, assessments, strict=True):
                job.assessment = assessment
        for job in jobs:
            job.report = job.report.model_copy(update=dict(job.assessment or ()))
            job.assessment = None

    def _inspect(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            job.report.image = self.toolbox.call(
                "inspect_image",
                reading=job.reading,
                headline=job.headline,
                findings=job.report.image,
            )

    def _frame(self, jobs: Sequence[Job]) -> None:
        claims = [job.report.main_claim for job in jobs]
        found = self.toolbox.call(
            "predict_reactions",
            texts=[job.report.text for job in jobs],
            main_claims=[claim.text if claim else None for claim in claims],
        )
        for job, frames in zip(jobs, found, strict=True):
            job.report.frames = frames

    def _draft(self, jobs: Sequence[Job]) -> None:
        requests = [reply_request(job.report, self.style) for job in jobs]
        replies = self.toolbox.call("draft_reply", requests=requests)
        for job, reply in zip(jobs, replies, strict=True):
            job.report.reply = reply


def check_posts(
    services: Services,
    posts: Sequence[Post],
    parts: Collection[ReportPart] = ALL_PARTS,
    owner: str = "local",
    style: Style = "friend",
) -> list[Report]:
    """One report for each post, in order. Only a false or misleading post gets a reply."""
    jobs = [Job(post) for post in posts]
    Checker(Toolbox(services, owner), style).run(jobs, parts)
    return [job.report for job in jobs]


def reply_request(report: Report, style: Style) -> ReplyRequest:
    frames = report.frames
    return ReplyRequest(
        post=report.text,
        claims=report.claims or [],
        style=style,
        implied=next(iter(frames.writer_intent), None) if frames else None,
        worry=next(iter(frames.reader_perception), None) if frames else None,
    )


def searched_checks(services: Services, report: Report, owner: str) -> list[FactCheck]:
    """The records behind `searched`, which holds only their addresses."""
    return services.library.at_urls(report.searched or [], owner)


def explain_failure(work: str, error: Exception) -> str:
    """A sentence for the user. An unforeseen error is also logged, with its traceback."""
    if isinstance(error, FORESEEN):
        return message_of(error)
    log.error("%s failed.", work, exc_info=error)
    return f"{work} failed ({type(error).__name__})."
