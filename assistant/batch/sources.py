"""Finds the posts in whatever a moderator has: a table, plain text, screenshots or a chat."""

import io
import itertools
import os
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from assistant.batch import whatsapp
from assistant.batch.entry import READ_ERRORS, Entry, File, cause, is_picture
from retrieval.tables import BadTable, read_lines, read_table
from retrieval.tidy import mended

TEXT_NAMES = (
    "post",
    "post text",
    "message",
    "message text",
    "content",
    "body",
    "tweet",
    "tweet text",
    "full text",
    "comment",
    "caption",
    "headline",
    "claim",
)
ID_NAMES = ("post id", "message id", "tweet id", "comment id", "report id")
IMAGE_NAMES = ("image path", "image file", "picture", "photo", "screenshot")
RULE = re.compile(r"\s*([-=_*])\1{2,}\s*")
LONG_PARAGRAPH = 5  # Lines. Where most are longer, blank lines only space out a list.
MAX_ZIPPED_CHAT_BYTES = 100 * 1024 * 1024


def read_posts(
    path: Path, column: str | None = None, own_files: bool = False, leave_out: Collection[Path] = ()
) -> Iterator[Entry]:
    """Only with `own_files`, which is never set for an upload, may a post name another file."""
    suffix = path.suffix.lower()
    try:
        if path.is_dir():
            left_out = {file.resolve() for file in leave_out}
            found = _walk(path.resolve())
            yield from _folder({name: file for name, file in found if file not in left_out})
        elif suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                yield from _folder(dict(_walk(zipfile.Path(archive))))
        elif is_picture(path.name):
            yield Entry(path.name, picture=path)
        elif suffix in (".txt", ".text", ".md") and not (column or _has_header(path)):
            beside = path.parent.iterdir() if own_files else ()
            yield from _plain_text(lambda: _lines(path), beside)
        else:
            yield from _table(path, column, own_files)
    except READ_ERRORS as error:
        raise BadTable(f"Cannot read {path.name}: {cause(error)}.") from error


def pasted_posts(text: str) -> Iterator[Entry]:
    return _plain_text(lambda: io.StringIO(mended(text), None), ())


def _lines(path: Path) -> Iterator[str]:
    return (re.sub(r"\r\n?", "\n", line) for line in read_lines(path))


def _has_header(path: Path) -> bool:
    """True for a table or JSON Lines that was saved as .txt."""
    first = next((line for line in _lines(path) if line.strip()), "")
    cells = {cell.strip('" \n').casefold() for cell in re.split("[\t;,|]", first)}
    is_header = "text" in cells or (len(cells) > 1 and not cells.isdisjoint(TEXT_NAMES))
    return first.lstrip().startswith('{"') or (is_header and max(map(len, cells)) < 25)


def _table(path: Path, column: str | None, own_files: bool) -> Iterator[Entry]:
    text, aliases = (column, ()) if column else ("Text", TEXT_NAMES)
    # Each name is also read on its own, to learn whether the table has several of them.
    rivals = ("text", *aliases) if aliases else ()
    columns = {"id": ID_NAMES, "image": IMAGE_NAMES, **dict.fromkeys(rivals, ()), text: aliases}
    for number, row in enumerate(read_table(path, columns, text), 1):
        if row.problem:
            yield Entry(str(number), problem=f"Line {row.line} was not read: {row.problem}.")
            continue
        id, post, image = row.cells["id"] or str(number), row.cells[text], row.cells["image"]
        filled = [name for name in rivals if row.cells[name]]
        if "text" not in filled and len({row.cells[name] for name in filled}) > 1:
            raise BadTable(
                f"In {path.name} the post could be in column "
                f"{' or '.join(f'“{name}”' for name in filled)} (line {row.line}). Name the right "
                f"one “text”{', or choose it with --column' if own_files else ''}."
            )
        if not (post or image):
            elsewhere = f" in the column that is read, only in “{filled[0]}”" if filled else ""
            yield Entry(id, problem=f"Line {row.line} has no text{elsewhere}.")
        elif not image:
            yield Entry(id, post)
        elif not own_files:
            yield Entry(id, post, problem="Its picture was not read: an upload cannot name a file.")
        elif "://" in image:
            yield Entry(id, post, problem="Its picture was not read: give a file, not a link.")
        else:
            yield Entry(id, post, _picture_path(path.parent, image))


def _picture_path(folder: Path, name: str) -> Path:
    """Beside the table, or else from the working folder. A Windows path works anywhere."""
    places = [base / form for base in (folder, Path()) for form in (name, name.replace("\\", "/"))]
    return next(filter(os.path.isfile, places), places[0])


def _plain_text(lines: Callable[[], Iterable[str]], beside: Iterable[File]) -> Iterator[Entry]:
    if whatsapp.is_chat(lines()):
        yield from whatsapp.read_chat(lines(), {file.name: file for file in beside})
        return
    if any(map(RULE.fullmatch, lines())):
        posts = _blocks(lines(), RULE.fullmatch)
    elif _is_in_paragraphs(lines()):
        posts = _blocks(lines(), str.isspace)
    else:
        posts = filter(None, map(str.strip, lines()))
    for number, post in enumerate(posts, 1):
        yield Entry(str(number), post)


def _blocks(lines: Iterable[str], divides: Callable[[str], object]) -> Iterator[str]:
    for is_divider, block in itertools.groupby(lines, lambda line: bool(divides(line))):
        if not is_divider and (text := "".join(block).strip()):
            yield text


def _is_in_paragraphs(lines: Iterable[str]) -> bool:
    long = Counter(block.count("\n") >= LONG_PARAGRAPH for block in _blocks(lines, str.isspace))
    return long[False] > max(1, long[True])


def _folder(files: dict[str, File]) -> Iterator[Entry]:
    """Each WhatsApp export with its media, then every other file, in a file manager's order."""
    chats = {
        name: lines
        for name, file in files.items()
        if name.lower().endswith(".txt") and whatsapp.is_chat(lines := _exported_lines(file))
    }
    taken = set(chats)
    for name, lines in chats.items():
        paths = {
            each: name.removesuffix(files[name].name) + each for each in whatsapp.attached(lines)
        }
        taken.update(paths.values())
        media = {each: files[path] for each, path in paths.items() if path in files}
        for entry in whatsapp.read_chat(lines, media):
            yield replace(entry, id=f"{name} · {entry.id}") if len(chats) > 1 else entry
    for name, file in files.items():
        if name in taken:
            continue
        if is_picture(name):
            yield Entry(name, picture=file)
        else:
            yield Entry(name, problem="This file is not a picture, so it was not checked.")


def _walk(folder: File, prefix: str = "") -> Iterator[tuple[str, File]]:
    children: Iterable[File] = folder.iterdir()
    for child in sorted(children, key=_natural_order):
        if child.name.lower().startswith((".", "__macosx", "thumbs.db", "desktop.ini")):
            continue
        if not child.is_dir():
            yield prefix + child.name, child
        elif not (isinstance(child, Path) and child.is_symlink()):
            yield from _walk(child, f"{prefix}{child.name}/")


def _natural_order(file: File) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name.casefold())


def _exported_lines(file: File) -> list[str]:
    with file.open("rb") as stream:
        data = stream.read(MAX_ZIPPED_CHAT_BYTES + 1)
    if len(data) > MAX_ZIPPED_CHAT_BYTES:
        raise BadTable(f"{file.name} is over 100 MB. Give that file itself, unzipped.")
    return data.decode("utf-8-sig", "replace").split("\n")
