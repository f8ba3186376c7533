"""The five tools as LangChain tools with typed results, and the events that show them running."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import langsmith
from langchain_core.tools import StructuredTool
from pydantic import BaseModel

from assistant.wiring import Services
from retrieval.record import FactCheck
from tools.frames.record import Frames
from tools.misinfocorrect.record import Reply, ReplyRequest
from tools.pictures.record import ImageReport
from tools.verdict.record import Assessment

LABELS = {
    "read_image": "Reading the picture",
    "find_fact_checks": "Searching the fact-checks",
    "predict_reactions": "Estimating how readers react",
    "inspect_image": "Inspecting the picture",
    "draft_reply": "Drafting a reply",
    "look_up": "Looking it up online",
    "ask_model": "Asking the chat model",
}


class ToolStarted(BaseModel):
    kind: Literal["tool_started"] = "tool_started"
    tool: str
    label: str


class ToolFinished(BaseModel):
    kind: Literal["tool_finished"] = "tool_finished"
    tool: str
    label: str
    failed: bool = False


Watcher = Callable[[ToolStarted | ToolFinished], None]


def forbid_tracing() -> None:
    """Posts never go to LangSmith, whatever the user's environment asks of other programs."""
    langsmith.configure(enabled=False)
    # With tracing off, LangChain refuses to run while either of these older switches is set.
    for name in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):
        os.environ.pop(name, None)


class Toolbox:
    """The tools, acting for one user. Those that read text take a batch."""

    def __init__(self, services: Services, owner: str, watch: Watcher | None = None) -> None:
        forbid_tracing()
        self.services = services
        self.owner = owner
        self._watch = watch or (lambda event: None)

    def call(self, name: str, **arguments: object) -> Any:
        with self.running(name):
            return _TOOLS[name].invoke({"toolbox": self, **arguments})

    @contextmanager
    def running(self, name: str) -> Iterator[None]:
        self._watch(ToolStarted(tool=name, label=LABELS[name]))
        try:
            yield
        except Exception:
            self._watch(ToolFinished(tool=name, label=LABELS[name], failed=True))
            raise
        self._watch(ToolFinished(tool=name, label=LABELS[name]))


def read_image(toolbox: Toolbox, data: bytes) -> Any:
    """Read the text of a screenshot, and cut out its photo."""
    return toolbox.services.pictures.read(data)


def find_fact_checks(
    toolbox: Toolbox, posts: list[str], excluded_urls: list[str], extra_checks: list[FactCheck]
) -> list[Assessment]:
    """Find each post's claims, and the published fact-checks of the same claims."""
    return toolbox.services.verdicts.assess(posts, toolbox.owner, excluded_urls, extra_checks)


def predict_reactions(
    toolbox: Toolbox, texts: list[str], main_claims: list[str | None]
) -> list[Frames | None]:
    """Estimate what each text implies, and how its readers may feel, act and share."""
    return toolbox.services.reactions.predict(texts, main_claims)


def inspect_image(
    toolbox: Toolbox, reading: Any, headline: str, findings: ImageReport | None = None
) -> ImageReport:
    """Look for edits and a headline that does not fit. Given those findings, explain them."""
    pictures = toolbox.services.pictures
    if findings:
        return pictures.explain(reading, headline, findings)
    return pictures.inspect(reading, headline, toolbox.owner)


def draft_reply(toolbox: Toolbox, requests: list[ReplyRequest]) -> list[Reply | None]:
    """Draft a reply to each post from its fact-checks."""
    return toolbox.services.replies.draft_many(requests)


_TOOLS = {
    function.__name__: StructuredTool.from_function(function)
    for function in (read_image, find_fact_checks, predict_reactions, inspect_image, draft_reply)
}
