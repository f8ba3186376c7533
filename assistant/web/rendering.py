"""Fills the page's HTML templates. Every value is escaped, so a post's markup stays text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from assistant.answer.parts import Part
from assistant.answer.verdicts import VERDICT_WORDS, day, source_card
from assistant.web.access import STATIC
from tools.misinfocorrect.record import Style

STATIC_FOLDER = Path(__file__).parent / "static"
STYLE_NAMES: dict[Style, str] = {
    "friend": "To a friend",
    "family": "To family",
    "x": "On X",
    "bluesky": "On Bluesky",
    "mastodon": "On Mastodon",
    "note": "As a Community Note",
    "moderator": "As a moderator",
}


@dataclass(frozen=True)
class Outcome:
    """How a sync, an import or an upload went."""

    line: str
    problems: Sequence[str] = ()
    failed: bool = False
    running: bool = False


def marked_pieces(text: str, marks: Sequence[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """The text in order, each piece with whether it is marked. Marks may overlap."""
    done = 0
    for start, end in sorted(marks):
        if end > done:
            yield text[done:start], False
            yield text[max(start, done) : end], True
            done = end
    yield text[done:], False


def in_page_order(parts: Sequence[Part]) -> list[Part]:
    """Buttons that refine a draft stand right under it, not below the folded details."""
    drafts = [place for place, part in enumerate(parts) if part.kind == "draft"]
    split = drafts[-1] + 1 if drafts else len(parts)
    return [*parts[:split], *sorted(parts[split:], key=lambda part: part.kind != "suggestions")]


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(
    static=STATIC,
    marked_pieces=marked_pieces,
    in_page_order=in_page_order,
    verdict_words=VERDICT_WORDS,
    style_names=STYLE_NAMES,
    source_card=source_card,
)
_templates.filters.update(thousands="{:,}".format, day=day)


def render(template: str, /, **values: object) -> str:
    return _templates.get_template(f"{template}.jinja").render(values)
