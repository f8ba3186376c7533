"""Reads the chat that WhatsApp exports, on Android and iPhone and in any date format."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping

from assistant.batch.entry import Entry, File, is_picture

MARK = "\u200e"  # An iPhone puts this invisible mark before whatever the sender did not type.
DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202c\u2068\u2069"))
HEADER = re.compile(
    r"[\u200e\u200f]?\[?"
    r"(?P<time>\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?,?\s(?:\D{1,12}\s)?"
    r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[^\d\]\-–]{1,12}?)?)"
    r"(?:\]\s|\s[-–]\s)(?:(?P<sender>[^:]{1,80}):(?:\s|$))?"
)
IPHONE_FILE = re.compile(r"<[^<>:]{1,30}: (\d+-[^<>]{1,200}\.\w+)>")
ANDROID_FILE = re.compile(
    r"([A-Z]{3}-\d+-WA\d+\.\w*|.+\.(?:pdf|vcf|docx?|xlsx?|jpe?g|png|mp4)) \([^()]{1,30}\)"
)
# Android's placeholders, such as <Media omitted>, are in angle brackets in every language.
PLACEHOLDER = re.compile(
    r"^(<[^<>]+>|null|(This message was|You) deleted( this message)?\.?)$|<This message was edited>"
)


def is_chat(first_lines: Iterable[str]) -> bool:
    first = next((line for line in first_lines if line.strip()), "")
    return bool(HEADER.match(first))


def read_chat(lines: Iterable[str], files: Mapping[str, File]) -> Iterator[Entry]:
    """What people wrote, and their pictures where `files` has them. Notices are left out."""
    numbers = itertools.count(1)
    for header, body in _messages(lines):
        typed, name = _words_and_file(body[0])
        rest = (PLACEHOLDER.sub("", line.partition(f"{MARK}<")[0]) for line in body[1:])
        text = "\n".join([typed, *rest]).translate(DIRECTION_MARKS).strip()
        picture = files.get(name) if is_picture(name) and "STICKER" not in name else None
        if header["sender"] and (text or picture):
            sender = header["sender"].translate(DIRECTION_MARKS)
            id = f"{next(numbers)} · {header['time']} · {sender}"
            yield Entry(" ".join(id.split()), text, picture)


def attached(lines: Iterable[str]) -> set[str]:
    """The names of the files that belong to the chat, pictures or not."""
    return {_words_and_file(body[0])[1] for _, body in _messages(lines)} - {""}


def _words_and_file(line: str) -> tuple[str, str]:
    """What the sender typed on a message's first line, and the name of any file attached."""
    plain = line.translate(DIRECTION_MARKS).strip()
    if found := ANDROID_FILE.fullmatch(plain):
        return "", found[1]
    found = IPHONE_FILE.search(plain)
    typed = IPHONE_FILE.sub("", line.partition(MARK)[0])
    return PLACEHOLDER.sub("", typed), found[1] if found else ""


def _messages(lines: Iterable[str]) -> Iterator[tuple[re.Match[str], list[str]]]:
    header, body = None, []
    for line in lines:
        line = line.rstrip()
        if found := HEADER.match(line):
            if header:
                yield header, body
            header, body = found, [line[found.end() :]]
        else:
            body.append(line)
    if header:
        yield header, body
