"""Finds fact-checks of a photo: those filed with the same picture, and those that describe it."""

import logging
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import imagehash
import numpy as np
from PIL import Image

from models.faces import Pixels
from retrieval.library import Library
from retrieval.record import FactCheck
from tools.pictures.decoding import BadPicture, as_shown, open_picture, shrunk
from tools.pictures.record import SearchLink, Sighting

REVERSE_SEARCH = [
    SearchLink(name="Google Lens", url="https://lens.google.com/"),
    SearchLink(name="TinEye", url="https://tineye.com/"),
    SearchLink(name="Bing Visual Search", url="https://www.bing.com/visualsearch"),
]
HASH_DISTANCE = 8  # Of 64 bits.
LOOK_ALIKE = 0.6
PICTURE_WORDS = ("photo", "image", "picture", "video", "footage")
log = logging.getLogger("postcheck.pictures")


@dataclass(frozen=True)
class Fingerprint:
    grey: Pixels
    points: Pixels
    descriptors: Pixels | None

    @classmethod
    def of(cls, picture: Image.Image) -> "Fingerprint":
        scale = min(1, (200_000 / (picture.width * picture.height)) ** 0.5)
        grey = np.asarray(shrunk(picture, scale).convert("L"))
        if min(grey.shape) < 32:
            return cls(grey, np.empty(0), None)
        points, descriptors = cv2.ORB.create(1000).detectAndCompute(grey, None)
        return cls(grey, np.array([point.pt for point in points], np.float32), descriptors)


def same_photo(photo: Fingerprint, filed: Fingerprint) -> bool:
    """Corners line the two up, through any crop or frame; a perceptual hash then decides."""
    if photo.descriptors is None or filed.descriptors is None:
        return False
    matcher = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True)
    pairs = [
        pair for pair in matcher.match(filed.descriptors, photo.descriptors) if pair.distance < 50
    ]
    if len(pairs) < 12:
        return False
    matrix, agreeing = cv2.estimateAffinePartial2D(
        filed.points[[pair.queryIdx for pair in pairs]],
        photo.points[[pair.trainIdx for pair in pairs]],
    )
    if matrix is None or agreeing.sum() < 12:
        return False
    size = photo.grey.shape[::-1]
    left, top, width, height = cv2.boundingRect(
        cv2.warpAffine(np.ones_like(filed.grey), matrix, size)
    )
    if width * height < 0.3 * photo.grey.size:
        return False
    moved = cv2.warpAffine(filed.grey, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    one, other = (
        imagehash.phash(Image.fromarray(grey[top : top + height, left : left + width]))
        for grey in (photo.grey, moved)
    )
    return bool(one - other <= HASH_DISTANCE)


def filed_with(photo: Image.Image, library: Library, owner: str) -> list[Sighting]:
    filed = library.pictures(owner)
    if not filed:
        return []
    views = [
        Fingerprint.of(photo),
        Fingerprint.of(photo.transpose(Image.Transpose.FLIP_LEFT_RIGHT)),
    ]
    sightings = []
    for check, file in filed:
        try:
            fingerprint = _fingerprint(file, file.stat().st_mtime_ns)
        except (OSError, BadPicture):
            log.warning("The picture filed with %s cannot be read.", check.url)
            continue
        if any(same_photo(view, fingerprint) for view in views):
            sightings.append(_sighting(check, same_picture=True))
    return sightings


def described_like(description: str, caption: str, library: Library) -> list[Sighting]:
    """Leads only: words cannot show that a fact-check is about this very photo."""
    # No owner: anyone's own notes are matched by their pictures instead.
    (hits,) = library.search([f"A photo shows {description}. {caption}"], limit=10, owner="")
    return [
        _sighting(hit.check, same_picture=False)
        for hit in hits
        if hit.similarity >= LOOK_ALIKE
        and any(word in hit.check.claim.lower() for word in PICTURE_WORDS)
    ][:3]


@lru_cache(maxsize=1024)
def _fingerprint(file: Path, changed: int) -> Fingerprint:
    return Fingerprint.of(as_shown(open_picture(file.read_bytes())))


def _sighting(check: FactCheck, same_picture: bool) -> Sighting:
    cited = check.model_dump(include={"url", "publisher", "rating", "claim"})
    return Sighting(check_id=check.id, same_picture=same_picture, **cited)
