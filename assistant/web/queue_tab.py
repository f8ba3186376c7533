"""The Queue tab: many posts in, and out come their claims, with the most urgent first."""

import uuid
from collections import Counter
from collections.abc import Iterator
from typing import Literal

import gradio as gr
from pydantic import BaseModel

from assistant.batch.entry import Entry
from assistant.batch.grouping import VERDICT_ORDER, group
from assistant.batch.sources import pasted_posts, read_posts
from assistant.report import ALL_PARTS
from assistant.web.background import Background, explain
from assistant.web.queue_run import MOST_POSTS, QueueRun, held_in_memory
from assistant.web.rendering import Outcome, render
from assistant.web.widgets import QUIET, Upload, owner_of, sent, widget
from tools.misinfocorrect.record import Style

CHARTED_CLAIMS = 8
REDRAW_SECONDS = 0.5


class Submission(BaseModel):
    text: str = ""
    files: list[Upload] = []
    replies: Style | Literal["usual", "none"] = "usual"

    def entries(self) -> Iterator[Entry]:
        yield from pasted_posts(self.text)
        for upload in self.files:
            with upload.as_file() as path:
                yield from (entry.loaded() for entry in read_posts(path))


class QueueTab:
    def __init__(self, background: Background) -> None:
        self._background = background
        with gr.Column(elem_classes="sheet"):
            self._form = widget("queue-form", render("queue_form", most=MOST_POSTS), "queue_form")
            self._refusal = widget("queue-refusal")
            self._results = widget("queue-results", script="queue_results")

    def connect(self, page: gr.Blocks) -> None:
        page.load(self._follow, None, self._results, **QUIET)
        self._form.submit(self._start, None, [self._form, self._refusal], **QUIET).then(
            self._follow, None, self._results, **QUIET
        )
        self._results.stop(self._stop, **QUIET)
        self._results.clear(self._clear, None, self._results, **QUIET)

    def _start(self, event: gr.EventData, request: gr.Request) -> tuple[object, str]:
        """A new value for the form, which empties it; or else a refusal, and the queue stays."""
        submission, owner = sent(event, Submission), owner_of(request)
        try:
            entries = held_in_memory(submission.entries())
        except Exception as error:
            refusal = Outcome(explain("Reading the posts", error), failed=True)
            return gr.skip(), render("outcome", outcome=refusal)
        replies = submission.replies
        parts = [part for part in ALL_PARTS if part != "reply" or replies != "none"]
        style = None if replies == "usual" or replies == "none" else replies
        self._stop(request)
        self._background.queues[owner] = QueueRun(self._background, owner, entries, parts, style)
        return uuid.uuid4().hex, ""

    def _follow(self, request: gr.Request) -> Iterator[str]:
        queues, owner = self._background.queues, owner_of(request)
        run = queues.get(owner)
        drawn = None
        while run and queues.get(owner) is run:
            running = not run.finished.is_set()
            state = (len(run.reports), run.stopped, running)
            yield gr.skip() if state == drawn else _results(run, running)
            drawn = state
            if not running:
                return
            run.finished.wait(REDRAW_SECONDS)
        yield gr.skip()

    def _stop(self, request: gr.Request) -> None:
        if run := self._background.queues.get(owner_of(request)):
            run.stopped = True

    def _clear(self, request: gr.Request) -> str:
        self._stop(request)
        self._background.queues.pop(owner_of(request), None)
        return ""


def _results(run: QueueRun, running: bool) -> str:
    reports = list(run.reports)
    groups = group(reports)
    claims = [each for each in groups if each.verdict not in (None, "no_claim")]
    counts: Counter[str | None] = Counter(report.verdict for report in reports)
    # Rows may share an id, so a post is known by its place.
    places = {id(report): place for place, report in enumerate(reports)}
    return render(
        "queue_results",
        run=run,
        running=running,
        checked=len(reports),
        groups=groups,
        counts={verdict: counts[verdict] for verdict in VERDICT_ORDER if counts[verdict]},
        charted=sorted(claims, key=lambda each: -len(each.reports))[:CHARTED_CLAIMS],
        place_of=lambda report: places[id(report)],
    )
