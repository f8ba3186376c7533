"""What a turn streams, in order: tools, partial answers and text as they come, then one answer."""

from typing import Literal

from pydantic import BaseModel, computed_field

from assistant.answer.markdown import to_markdown
from assistant.answer.parts import Part
from assistant.report import Report
from assistant.toolbox import ToolFinished, ToolStarted

Intent = Literal[
    "check", "explain", "sources", "frames", "image", "reply", "refine", "critique", "other"
]


class Partial(BaseModel):
    """The answer so far, verdict first. It replaces any earlier one."""

    kind: Literal["partial"] = "partial"
    parts: list[Part]


class Text(BaseModel):
    """More plain text from the chat model, already checked. The final answer repeats it."""

    kind: Literal["text"] = "text"
    text: str


class Answer(BaseModel):
    """The last event of every turn. It replaces all partial answers and text."""

    kind: Literal["answer"] = "answer"
    intent: Intent
    parts: list[Part]
    report: Report | None = None
    draft: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def markdown(self) -> str:
        return to_markdown(self.parts)


Event = ToolStarted | ToolFinished | Partial | Text | Answer
