"""Picks the post or headline out of all the lines that were read in a picture."""

from itertools import pairwise
from statistics import median

from PIL import Image

from models.ocr import Line
from tools.pictures.furniture import is_byline, is_furniture, is_signature, is_site, without_fold
from tools.pictures.layout import ink_of
from tools.pictures.record import Box

Paragraph = list[Line]
GREY = 0.75  # Of the contrast of the main text.
SENTENCE_WORDS = 6


def post_text(picture: Image.Image, lines: list[Line], photo: Box | None) -> str:
    rows = _rows(lines)
    on_photo = [row for row in rows if photo and _inside(row, photo)]
    on_page = [row for row in rows if row not in on_photo]
    body = _page_paragraphs(picture, on_page)
    legible = [row for row in on_photo if row.confidence > 0.9]
    lettering = [part for part in _paragraphs(legible) if not is_furniture(_text(part))]
    in_an_app = sum(map(len, body)) < len(on_page)
    if body and any(is_site(row.text) for row in on_page):
        lettering = []  # The picture on a link card is only its thumbnail.
    elif body and in_an_app:
        # Signs and logos in a post's photo are not the post; a meme's sentence is.
        lettering = [part for part in lettering if _words(part) >= SENTENCE_WORDS]
    elif not body and sum(map(_words, lettering)) < 4:
        lettering = []
    if lettering:
        usual = median(row.height for part in lettering for row in part)
        lettering = [part for part in lettering if part[0].height > 0.45 * usual]  # Not watermarks.
    # A meme's sentence runs from its top to its bottom.
    parts = [*map(_text, body), " ".join(map(_text, lettering)).replace("\n", " ")]
    return "\n".join(filter(None, parts))


def _page_paragraphs(picture: Image.Image, rows: list[Line]) -> list[Paragraph]:
    contrast = {row: ink_of(picture, row).contrast for row in rows}
    prose = [row for row in rows if not is_furniture(row.text) and not _is_name(row, rows)]
    if not prose:
        return []
    sentences = [row for row in prose if _words([row]) >= 4] or prose
    strongest = max(contrast[row] for row in sentences)
    grey = [row for row in rows if contrast[row] < GREY * strongest]
    # Grey is for small print, unless there is so much of it that it is the post.
    small_print = {row for part in _paragraphs(grey) if len(part) < 3 for row in part}
    paragraphs = []
    for part in _paragraphs([row for row in rows if row not in small_print]):
        # A last line such as "in 2020." looks like furniture, but goes on from the line above.
        while part and part[0] not in prose:
            part = part[1:]
        if part:
            paragraphs.append(part)
    if not paragraphs:
        return []
    last = paragraphs[-1][-1]
    # A link card's grey teaser stands right under its headline.
    teaser = [
        row
        for row in prose
        if row in small_print and 0 < row.box[1] - last.box[1] < 2 * last.height
    ]
    paragraphs += _paragraphs([row for row in teaser if _words([row]) >= 3])
    column = max(max(paragraphs, key=_words), key=lambda row: row.width)
    return [part for part in paragraphs if any(_overlap(row, column, 0) > 0 for row in part)]


def _is_name(row: Line, rows: list[Line]) -> bool:
    """A few capitalised words with a handle or time beside or under them, and a post below."""
    name, handle, _ = row.text.partition("@")
    if len(name.split()) > 5 or name.endswith(("!", "?")) or not _is_title(name):
        return False
    if any(_follows(other, row) and not is_furniture(other.text) for other in rows):
        return False
    if not any(
        other.box[1] > row.box[1] + row.height / 2 and not is_furniture(other.text)
        for other in rows
    ):
        return False
    return bool(name and handle) or any(
        is_signature(other.text)
        and (_same_row(row, other) or (_follows(row, other) and not is_byline(other.text)))
        for other in rows
    )


def _is_title(text: str) -> bool:
    return not any(word[0].islower() and len(word) > 3 for word in text.split()[1:])


def _rows(lines: list[Line]) -> list[Line]:
    """Join the pieces into which OCR cuts a line."""
    rows: list[Line] = []
    for line in sorted(lines, key=lambda line: line.box[0]):
        for place, row in enumerate(rows):
            gap = line.box[0] - row.box[2]
            alike = min(row.height, line.height) > 0.65 * max(row.height, line.height)
            if _same_row(row, line) and alike and gap < row.height:
                top, bottom = min(row.box[1], line.box[1]), max(row.box[3], line.box[3])
                box = (row.box[0], top, line.box[2], bottom)
                rows[place] = Line(f"{row.text} {line.text}", box, row.confidence)
                break
        else:
            rows.append(line)
    return sorted(rows, key=lambda row: row.box[1])


def _paragraphs(rows: list[Line]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for row in rows:
        above = [part for part in paragraphs if _follows(part[-1], row)]
        if above and not is_byline(row.text):
            above[-1].append(row)
        else:
            paragraphs.append([row])
    return paragraphs


def _follows(upper: Line, lower: Line) -> bool:
    """Whether `lower` is the next line: close under `upper`, and flush left or centred on it."""
    height = max(upper.height, lower.height)
    step = (lower.box[1] + lower.box[3] - upper.box[1] - upper.box[3]) / 2
    left, right = lower.box[0] - upper.box[0], lower.box[2] - upper.box[2]
    return 0.5 * height < step < 1.6 * height and min(abs(left), abs(left + right) / 2) < height


def _overlap(one: Line, other: Line, axis: int) -> int:
    return min(one.box[axis + 2], other.box[axis + 2]) - max(one.box[axis], other.box[axis])


def _same_row(one: Line, other: Line) -> bool:
    return _overlap(one, other, 1) > 0.6 * min(one.height, other.height)


def _inside(row: Line, box: Box) -> bool:
    x, y = (row.box[0] + row.box[2]) / 2, (row.box[1] + row.box[3]) / 2
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def _text(paragraph: Paragraph) -> str:
    text, widest = paragraph[0].text, max(row.width for row in paragraph)
    for above, row in pairwise(paragraph):
        first_word = row.width * (len(row.text.split()[0]) + 3) / len(row.text)
        if above.text.endswith("-") and not above.text.endswith(" -"):
            text += row.text
        elif above.width + first_word < 0.8 * widest and not row.text[0].islower():
            text += f"\n{row.text}"  # The word would have fitted, so the writer broke the line.
        else:
            text += f" {row.text}"
    return without_fold(text)


def _words(paragraph: Paragraph) -> int:
    return len(_text(paragraph).split())
