"""Reads the lines of text in a picture with RapidOCR, whose models come in its wheel."""

import math
import re
import threading
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image

from models.lazy import lazy

SHORT_SIDE = 900
MOST_PIXELS = 6_000_000
CONFIDENT = 0.75
COMMON_WORD, COMMON_SHORT_WORD = 11.7, 9.6  # wordninja's costs at about ranks 10,000 and 1,200.


@dataclass(frozen=True)
class Line:
    text: str
    box: tuple[int, int, int, int]
    confidence: float

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]


class Ocr:
    def __init__(self) -> None:
        self._turn = threading.Lock()  # The engine keeps each call's options on itself.

    @lazy
    def _engine(self) -> Any:
        import onnxruntime
        from rapidocr import RapidOCR

        onnxruntime.disable_telemetry_events()
        return RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.use_cls": False,
                "Global.text_score": 0.0,
                "Global.max_side_len": 30_000,
                "Det.limit_side_len": 32,
            }
        )

    def read_upright(self, picture: Image.Image) -> tuple[Image.Image, list[Line]]:
        """The picture, turned if its text lay sideways or upside down, and its legible lines."""
        lines = self._read(picture)
        lying = sum(line.width for line in lines if line.width > 4 * line.height)
        standing = sum(line.height for line in lines if line.height > 4 * line.width)
        legible = sum(line.width for line in lines if line.confidence > 0.9)
        turns: tuple[int, ...] = ()
        if standing > max(2 * lying, picture.height / 2):
            turns = (90, 270)
        elif lying > max(2 * legible, picture.width / 2):
            turns = (180,)
        for turned in [picture.rotate(angle, expand=True) for angle in turns]:
            turned_lines = self._read(turned)
            if _letters(turned_lines) > 2 * _letters(lines) + 10:
                picture, lines = turned, turned_lines
        return picture, [_spaced(line) for line in lines if line.confidence >= CONFIDENT]

    def _read(self, picture: Image.Image) -> list[Line]:
        area = picture.width * picture.height
        enlarged = min(2, max(1, (250_000 / area) ** 0.5))
        scale = min(enlarged, SHORT_SIDE / min(picture.size), (MOST_PIXELS / area) ** 0.5)
        size = (round(picture.width * scale), round(picture.height * scale))
        if min(size) < 16 or max(size) > 30_000:
            return []
        pixels = np.asarray(picture.resize(size, Image.Resampling.BICUBIC))[..., ::-1].copy()
        with self._turn:
            result = self._engine(pixels)
        if not getattr(result, "txts", None):
            return []
        lines = []
        for corners, text, score in zip(result.boxes, result.txts, result.scores, strict=True):
            (left, top), (right, bottom) = corners.min(0) / scale, corners.max(0) / scale
            box = (int(left), int(top), int(right) + 1, int(bottom) + 1)
            lines.append(Line(text.strip(), box, float(score)))
        return [line for line in lines if line.text]


def _spaced(line: Line) -> Line:
    """The tight capitals of memes and captions are often read without their spaces."""
    return replace(line, text=re.sub(r"(?<![\w#@./])[A-Z]{6,}(?!\w|\.\w)", _split, line.text))


def _split(run: re.Match[str]) -> str:
    import wordninja

    words, costs = wordninja.split(run[0]), wordninja.DEFAULT_LANGUAGE_MODEL._wordcost
    # An unknown name falls into rare scraps, and is better left whole.
    common = all(
        costs.get(word.lower(), math.inf) < (COMMON_WORD if len(word) > 3 else COMMON_SHORT_WORD)
        for word in words
    )
    return " ".join(words) if common and len(words[-1]) > 1 else run[0]


def _letters(lines: list[Line]) -> int:
    return sum(
        len(line.text) for line in lines if line.confidence > 0.9 and line.width > line.height
    )
