"""Renders an answer's parts as Markdown, in which a post's markup stays text."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from textwrap import shorten
from typing import assert_never

from assistant.answer.parts import (
    Alert,
    DraftCard,
    FileCard,
    Fold,
    FramesCard,
    Headline,
    Items,
    Line,
    Part,
    PictureCard,
    Quote,
    SourceCard,
    Sources,
    Suggestions,
)

MARKUP = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)|^[#+=-]")
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # A terminal would obey these.
CLAIM_CHARACTERS = 90


def to_markdown(parts: Sequence[Part], unfold: bool = False) -> str:
    """Folded details are only named, unless `unfold` asks for them."""
    folded = [] if unfold else [part for part in parts if isinstance(part, Fold)]
    blocks = [_render(part) for part in parts if part not in folded]
    if folded:
        blocks.append("*Ask for:* " + " ".join(f"▸ {escape(fold.title)}" for fold in folded))
    return "\n\n".join(filter(None, blocks))


def escape(text: str) -> str:
    """The text on one line, with everything that Markdown would act on made literal."""
    line = " ".join(CONTROL.sub(" ", text).split())
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", line))


def block_quote(text: str) -> str:
    return "\n".join(f"> {escape(line)}  " for line in text.splitlines())


def _render(part: Part) -> str:
    match part:
        case Line():
            return _line(part)
        case Headline():
            credit = part.credit and f"*({escape(part.credit)})*"
            claim = (
                part.claim
                and f"On “{escape(shorten(part.claim, CLAIM_CHARACTERS, placeholder='…'))}”:"
            )
            return _words(_bold(part.title), claim, escape(part.reason or ""), credit).rstrip(":")
        case Alert():
            return f"⚠ {_bold(part.text) if part.level == 'emergency' else escape(part.text)}"
        case Items():
            return _titled(part.title, _bullets([_line(line) for line in part.lines]))
        case Quote():
            return _titled(part.title, block_quote(part.text))
        case Sources():
            return _titled(part.title, _bullets([_source(card) for card in part.cards]))
        case DraftCard():
            count = f" ({part.length}/{part.limit})" if part.limit else ""
            return _titled(part.title + count, _fenced(part.text, "text"))
        case FramesCard():
            spread = f"**Likely to be shared:** about {part.spread:.1f} out of 5"
            return f"{_bullets([*map(_line, part.lines), spread])}\n\n*{escape(part.caveat)}*"
        case PictureCard():
            return _bullets([_line(line) for line in part.lines])
        case FileCard():
            return _fenced(part.text, PurePath(part.name).suffix[1:])
        case Suggestions():
            return ""  # Buttons belong to the page.
        case Fold():
            return _titled(f"▸ {part.title}", to_markdown(part.parts))
        case _:
            assert_never(part)


def _line(line: Line) -> str:
    text = escape(line.text)
    return _words(
        line.lead and _bold(line.lead),
        f"*{text}*" if line.quiet and text else text,
        line.url and f"[{escape(line.link_text)}]({line.url})",
    )


def _source(card: SourceCard) -> str:
    publisher = escape(card.publisher)
    fields = [
        f"[{publisher}]({card.url})" if card.url else publisher,
        card.date,
        _bold(card.rating),
        escape(card.checked),
        card.remark and escape(card.remark),
    ]
    return " · ".join(filter(None, fields))


def _words(*pieces: str | None) -> str:
    return " ".join(filter(None, pieces))


def _bold(text: str) -> str:
    return f"**{escape(text)}**"


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _titled(title: str | None, body: str) -> str:
    return f"{_bold(title)}\n\n{body}" if title else body


def _fenced(text: str, language: str) -> str:
    fence = "`" * (1 + max([2, *map(len, re.findall("`+", text))]))
    return f"{fence}{language}\n{CONTROL.sub('', text).rstrip()}\n{fence}"
