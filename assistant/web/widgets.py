"""Gradio HTML components driven by a script in `static/`, and what those scripts send."""

import html
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import gradio as gr
from pydantic import Base64Bytes, BaseModel, ValidationError

from assistant.batch.entry import READ_ERRORS
from assistant.web.access import STATIC
from models.errors import PostcheckError

Payload = TypeVar("Payload", bound=BaseModel)
MOST_UNZIPPED_BYTES = 100 * 1024 * 1024
# No spinner over the page, no public endpoint, and no user waiting in line behind another.
QUIET: dict[str, Any] = {
    "show_progress": "hidden",
    "api_visibility": "private",
    "trigger_mode": "multiple",
    "concurrency_limit": 8,
}


class Upload(BaseModel):
    name: str
    data: Base64Bytes

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """For readers that take a path. Of the sender's name, only harmless characters are used."""
        name = "".join(c if c.isalnum() or c in ".- " else "_" for c in self.name[-60:])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name.strip(". ") or "file")
            path.write_bytes(self.data)
            _refuse_huge_zip(path)
            yield path


def _refuse_huge_zip(path: Path) -> None:
    """A workbook is a zip file too, and is read whole."""
    with suppress(*READ_ERRORS), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNZIPPED_BYTES:
            raise PostcheckError(f"{path.name} is over 100 MB once unzipped. Use the command line.")


def widget(name: str, frame: str = "${value}", script: str | None = None) -> gr.HTML:
    """`frame` is a template that the browser evaluates, so it never holds a user's text."""
    start = (
        f"import('{STATIC}/{script}.js').then(script => {{"
        "script.start({element, props, trigger, watch}); element.dataset.started = '' })"
    )
    return gr.HTML(
        html_template=frame,
        js_on_load=start if script else None,
        elem_id=name,
        elem_classes="scripted" if script else None,
        apply_default_css=False,
    )


def raising(name: str) -> str:
    """Gradio's `js` for an event that the scripts listen for on the window."""
    return f"() => {{ dispatchEvent(new Event('postcheck:{name}')) }}"


def owner_of(request: gr.Request) -> str:
    owner: str = request.request.state.owner
    return owner


@contextmanager
def shown_if_it_fails(outcome: str) -> Iterator[None]:
    try:
        yield
    except PostcheckError as error:
        raise gr.Error(html.escape(f"{outcome}. {error}"), print_exception=False) from error


def sent(event: gr.EventData, shape: type[Payload]) -> Payload:
    try:
        return shape.model_validate(event._data)
    except ValidationError as error:
        raise gr.Error("That could not be read. Reload the page.", print_exception=False) from error
