"""Tells a screenshot's page from the photo on it, by the flat colours behind its text."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from models.faces import Pixels
from models.ocr import Line
from tools.pictures.decoding import shrunk
from tools.pictures.record import Box

SAME_COLOUR = 8
SMALLEST_PHOTO = 64


@dataclass(frozen=True)
class Ink:
    ground: Pixels | None  # The colour behind a line, where it is flat.
    contrast: float


def ink_of(picture: Image.Image, line: Line) -> Ink:
    left, top, right, bottom = line.box
    box = (left, top, min(right, picture.width), min(bottom, picture.height))
    pixels = np.asarray(picture.crop(box), np.int16)
    if not pixels.size:
        return Ink(None, 0)
    rim = _rim(pixels)
    ground = np.median(rim, axis=0)
    contrast = float(np.percentile(np.abs(pixels - ground).max(axis=2), 99))
    return Ink(ground if _like(rim, ground).mean() > 0.6 else None, contrast)


def find_photo(picture: Image.Image, lines: list[Line]) -> Box | None:
    """The main photo: all of a plain photo, part of a screenshot, or none of a text-only one."""
    if min(picture.size) < SMALLEST_PHOTO:
        return None
    scale = min(1, 400 / min(picture.size))
    pixels = np.asarray(shrunk(picture, scale), np.int16)
    grounds = [(line, ink_of(picture, line).ground) for line in lines]
    flat = [(line, ground) for line, ground in grounds if ground is not None]
    if not any(_is_page(pixels, ground) for _, ground in flat):
        return (0, 0, *picture.size) if _is_photographic(pixels) else None

    content = np.ones(pixels.shape[:2], np.uint8)
    colours = {tuple(ground) for _, ground in flat}
    margin = np.median(_rim(pixels), axis=0)
    if _like(_rim(pixels), margin).mean() > 0.6:  # Round a chat's bubbles.
        colours.add(tuple(margin))
    for ground in colours:
        content[_like(pixels, np.array(ground))] = 0
    for line, _ in flat:
        left, top, right, bottom = (round(side * scale) for side in line.box)
        content[top:bottom, left:right] = 0
    # Opening drops rules and icons; closing joins a photo that the page's colour cuts in parts.
    opened = cv2.morphologyEx(content, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    closed = cv2.morphologyEx(opened, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    _, labels, regions, _ = cv2.connectedComponentsWithStats(closed)
    for label in np.argsort(-regions[1:, 4]) + 1:
        left, top, width, height, _ = regions[label].tolist()
        large = min(width, height) >= SMALLEST_PHOTO * scale and width >= 0.2 * pixels.shape[1]
        if large and _is_photographic(pixels[labels == label]):
            right = min(picture.width, round((left + width) / scale))
            bottom = min(picture.height, round((top + height) / scale))
            return round(left / scale), round(top / scale), right, bottom
    return None


def _rim(pixels: Pixels) -> Pixels:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _like(pixels: Pixels, colour: Pixels) -> Pixels:
    return np.abs(pixels - colour).max(axis=-1) <= SAME_COLOUR


def _is_page(pixels: Pixels, ground: Pixels) -> bool:
    """A page's colour runs most of the way across the picture somewhere, as a sign's does not."""
    return bool((_like(pixels, ground).mean(axis=1) > 0.6).sum() >= 6)


def _is_photographic(pixels: Pixels) -> bool:
    """Bubbles, buttons and lettering are made of a few colours."""
    counts = np.bincount(((pixels // 12) @ (484, 22, 1)).ravel())
    return bool(np.sort(counts)[-4:].sum() < 0.88 * counts.sum())
