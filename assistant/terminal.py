"""`postcheck check` and `postcheck chat`. Answers go to standard output, progress to the other."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict, ValidationError
from rich.console import Console
from rich.markdown import Markdown
from rich.text import Text as PlainText

from assistant.answer.markdown import CONTROL, to_markdown
from assistant.answer.parts import Alert, DraftCard, Part
from assistant.batch.entry import cause
from assistant.settings import Settings
from assistant.wiring import Services
from models.errors import FORESEEN, PostcheckError, message_of
from retrieval.tidy import mended
from tools.verdict.assessor import MAX_CHARACTERS, PostTooLong

if TYPE_CHECKING:
    from assistant.conversation.assistant import Assistant

OWNER = "local"
WELCOME = (
    'Paste a post and press Enter; put one of several lines between two lines of """.\n'
    "/image FILE attaches a picture to the next message. Also: /export, /new, /quit."
)


class Request(BaseModel):
    """A line of `chat --jsonl`."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    conversation: str
    text: str | None = None
    image: str | None = None


def check(text: str, image: Path | None, as_json: bool) -> None:
    if len(text) > MAX_CHARACTERS:
        raise PostTooLong(len(text))
    picture = read_picture(image) if image else None

    from assistant.answer.first_answer import first_answer
    from assistant.checking import Checker, Job, searched_checks
    from assistant.report import Post
    from assistant.toolbox import Toolbox

    services = Services(Settings())
    if picture or text.strip():
        services.library.fill()
    job = Job(Post("1", mended(text), picture))
    checker = Checker(Toolbox(services, OWNER))
    checker.run([job])
    checker.describe(job)
    report = job.report
    if as_json:
        print(json.dumps(report.model_dump(mode="json")))
    elif report.verdict:
        searched = searched_checks(services, report, OWNER)
        authority = services.authorities.on(report.text)
        _print(first_answer(report, services.library.status(), authority, searched), unfold=True)
    if report.verdict is None:
        raise PostcheckError(report.error)


def chat() -> None:
    from assistant.conversation.events import Answer, Partial, Text
    from assistant.conversation.store import new_id
    from assistant.toolbox import ToolStarted

    assistant = _assistant()
    progress = Console(stderr=True)
    progress.print(WELCOME, markup=False, highlight=False)
    conversation, picture = new_id(), None
    while (message := _read_message()) not in (None, "/quit"):
        command, _, argument = (message or "").partition(" ")
        try:
            if command == "/new":
                conversation, picture = new_id(), None
            elif command == "/export":
                print(assistant.store.export(OWNER, conversation))
            elif command == "/image":
                picture = read_picture(Path(argument.strip("'\" ")).expanduser())
                progress.print("Attached. Type its headline or a question, or just press Enter.")
            else:
                attached, picture = picture, None
                with progress.status("") as status:
                    so_far = ""
                    for event in assistant.respond(OWNER, conversation, message or "", attached):
                        if isinstance(event, Answer):
                            answer = event
                        elif isinstance(event, Partial):
                            so_far = getattr(event.parts[0], "title", None) or ""
                        elif isinstance(event, Text):
                            so_far += f" {event.text}"
                        doing = f" {event.label}…" if isinstance(event, ToolStarted) else ""
                        status.update(PlainText(CONTROL.sub("", so_far + doing)))
                _print(answer.parts)
        except FORESEEN as error:
            _print([Alert(level="problem", text=message_of(error))])
        except KeyboardInterrupt:
            progress.print("Stopped.")


def chat_in_json_lines() -> None:
    """One line out for each line in, even for a line that cannot be read."""
    from assistant.conversation.events import Answer

    assistant = _assistant()
    for number, line in enumerate(sys.stdin.buffer, 1):
        if not line.strip():
            continue
        try:
            request = _request(line)
            picture = read_picture(Path(request.image)) if request.image else None
            *_, answer = assistant.respond(OWNER, request.conversation, request.text or "", picture)
        except FORESEEN as error:
            alert = Alert(level="problem", text=f"Line {number}: {message_of(error)}")
            answer = Answer(intent="other", parts=[alert])
        fields = answer.model_dump(mode="json", include={"intent", "markdown", "report", "draft"})
        fields["answer"] = fields.pop("markdown")
        print(json.dumps(fields), flush=True)


def read_picture(path: Path) -> bytes:
    """One byte past the limit is enough for the picture tool to refuse it."""
    from tools.pictures.decoding import MAX_BYTES

    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:  # The latter for a name that no file can have.
        raise PostcheckError(f"Could not read the picture {path}: {cause(error)}.") from error


def _assistant() -> "Assistant":
    from assistant.conversation.assistant import Assistant

    services = Services(Settings())
    services.library.fill()
    return Assistant(services)


def _request(line: bytes) -> Request:
    try:
        return Request.model_validate(json.loads(line))
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"])) or "the line"
        raise PostcheckError(f"{field}: {fault['msg']}.") from error
    except (ValueError, RecursionError) as error:
        raise PostcheckError(f"it is not JSON in UTF-8 ({error}).") from error


def _read_message() -> str | None:
    try:
        line = input("\n> " if sys.stdin.isatty() else "")
        return "\n".join(iter(input, '"""')) if line.strip() == '"""' else line.strip()
    except (EOFError, KeyboardInterrupt):
        return None


def _print(parts: Sequence[Part], unfold: bool = False) -> None:
    """Styled on a terminal, where a draft is left unwrapped for copying; Markdown in a pipe."""
    if not sys.stdout.isatty():
        sys.stdout.buffer.write(f"{to_markdown(parts, unfold)}\n\n".encode())
        sys.stdout.flush()
        return
    console = Console()
    drafts = [place for place, part in enumerate(parts) if isinstance(part, DraftCard)]
    for start, end in zip([-1, *drafts], [*drafts, len(parts)], strict=True):
        console.print(Markdown(to_markdown(parts[start + 1 : end], unfold), hyperlinks=False))
        if end < len(parts) and isinstance(draft := parts[end], DraftCard):
            console.print(PlainText(f"\n{draft.title}", style="bold"))
            console.print(PlainText(CONTROL.sub("", draft.text) + "\n"), soft_wrap=True)
