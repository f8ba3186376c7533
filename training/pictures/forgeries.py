"""Ways to swap and edit a face (section 3.3), and the wear that a shared picture suffers.

The paper's GANs are out of reach of two cores; these are the classical equivalents.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from models.faces import TEMPLATE, FoundFace, Pixels, Points, similarity_transform
from training.pictures.sources import Portrait

Forgery = Callable[[Pixels, FoundFace, Portrait, Generator], Pixels]
# Ellipses as centre and radii, in the units of the alignment template.
WHOLE_FACE = (0.5, 0.62, 0.3, 0.35)
MOUTH, CHIN = (0.5, 0.83, 0.21, 0.11), (0.5, 0.92, 0.3, 0.19)
PARTS = [MOUTH, (0.5, 0.45, 0.3, 0.1), (0.34, 0.45, 0.13, 0.1), (0.66, 0.45, 0.13, 0.1),
         (0.5, 0.62, 0.12, 0.14)]  # fmt: skip


def _mask(photo: Pixels, face: FoundFace, ellipse: tuple[float, ...], rng: Generator) -> Pixels:
    angles = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    radii = rng.uniform(0.85, 1.12) * rng.uniform(0.92, 1.08, (14, 1)) * ellipse[2:]
    outline = ellipse[:2] + radii * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    matrix = similarity_transform(TEMPLATE, face.landmarks)
    mask = np.zeros(photo.shape[:2], np.float32)
    cv2.fillPoly(mask, [(outline @ matrix[:, :2].T + matrix[:, 2]).astype(np.int32)], 1)
    return cv2.GaussianBlur(mask, (0, 0), face.width * rng.uniform(0.01, 0.05))[..., None]


def _mix(photo: Pixels, layer: Pixels, mask: Pixels) -> Pixels:
    return (photo + mask * (layer.astype(np.float32) - photo)).clip(0, 255).round().astype(np.uint8)


def _warp(pixels: Pixels, matrix: Points, like: Pixels) -> Pixels:
    size, border = like.shape[1::-1], cv2.BORDER_REPLICATE
    return cv2.warpAffine(pixels, matrix, size, flags=cv2.INTER_CUBIC, borderMode=border)


def _donor_layer(photo: Pixels, face: FoundFace, donor: Portrait) -> Pixels:
    return _warp(donor.pixels, similarity_transform(donor.face.landmarks, face.landmarks), photo)


def _paste(photo: Pixels, layer: Pixels, mask: Pixels) -> Pixels:
    """Blend a layer in, after giving it the mean and contrast of the skin that it covers."""
    inside = (mask[..., 0] > mask.max() / 2).astype(np.uint8)
    (mean, spread), (own_mean, own_spread) = (
        np.array(cv2.meanStdDev(pixels, mask=inside), np.float32)[..., 0]
        for pixels in (photo, layer)
    )
    return _mix(photo, (layer - own_mean) * np.sqrt((spread + 1) / (own_spread + 1)) + mean, mask)


def _relit(photo: Pixels, face: FoundFace, layer: Pixels, rng: Generator) -> Pixels:
    """The layer under the photo's own light, as a careful forger would make it."""
    blur = face.width * rng.uniform(0.07, 0.2)
    light, own = (cv2.GaussianBlur(one, (0, 0), blur) + np.float32(8) for one in (photo, layer))
    return layer * light / own


def relit_graft(photo: Pixels, face: FoundFace, donor: Portrait, rng: Generator) -> Pixels:
    """Another's face or features, relit and a little out of place. It trains the encoder only."""
    nudge = rng.normal(0, face.width * 0.02, (5, 2)).astype(np.float32)
    askew = FoundFace(face.box, face.landmarks + nudge)
    layer = _relit(photo, face, _donor_layer(photo, askew, donor), rng)
    parts = [PARTS[part] for part in rng.choice(len(PARTS), rng.integers(1, 3), replace=False)]
    for region in [WHOLE_FACE] if rng.random() < 0.5 else parts:
        photo = _mix(photo, layer, _mask(photo, face, region, rng))
    return photo


def blend_swap(photo: Pixels, face: FoundFace, donor: Portrait, rng: Generator) -> Pixels:
    return _paste(photo, _donor_layer(photo, face, donor), _mask(photo, face, WHOLE_FACE, rng))


def poisson_swap(photo: Pixels, face: FoundFace, donor: Portrait, rng: Generator) -> Pixels:
    mask = np.zeros(photo.shape[:2], np.uint8)
    mask[2:-2, 2:-2] = (_mask(photo, face, WHOLE_FACE, rng)[2:-2, 2:-2, 0] > 0.3) * 255
    left, top, width, height = cv2.boundingRect(mask)
    centre = (left + width // 2, top + height // 2)
    layer = _donor_layer(photo, face, donor)
    return cv2.seamlessClone(layer, photo, mask, centre, cv2.NORMAL_CLONE)


def part_edit(photo: Pixels, face: FoundFace, donor: Portrait, rng: Generator) -> Pixels:
    """Someone else's mouth, eyes or nose: a new expression."""
    layer = _donor_layer(photo, face, donor)
    for part in rng.choice(len(PARTS), rng.integers(1, 4), replace=False):
        photo = _paste(photo, layer, _mask(photo, face, PARTS[part], rng))
    return photo


def beard_edit(photo: Pixels, face: FoundFace, donor: Portrait, rng: Generator) -> Pixels:
    """The paper's example of an edit: an exaggerated beard."""
    noise = rng.normal(size=photo.shape[:2]).astype(np.float32)
    strands = cv2.GaussianBlur(noise, (0, 0), 0.5, sigmaY=face.width / 40)[..., None]
    hair = photo * rng.uniform(0.25, 0.45) * (1 + 0.35 * strands / strands.std())
    lips = _mask(photo, face, (0.5, 0.84, 0.15, 0.05), rng)
    return _mix(photo, hair, _mask(photo, face, CHIN, rng) * (1 - lips))


def self_blend(photo: Pixels, face: FoundFace, donor: Portrait, rng: Generator) -> Pixels:
    """A face blended with an altered copy of itself (Shiohara and Yamasaki, 2022)."""
    copy = recolour(photo, rng)
    if rng.random() < 0.6:
        copy = _rescale(copy, rng.uniform(18, 45) / max(face.width, 50), rng)
    elif rng.random() < 0.5:
        copy = cv2.addWeighted(copy, 2, cv2.GaussianBlur(copy, (0, 0), face.width / 60), -1, 0)
    nudged = face.landmarks + rng.normal(0, face.width * 0.02, (5, 2)).astype(np.float32)
    copy = _warp(
        copy, cv2.estimateAffine2D(face.landmarks, nudged, ransacReprojThreshold=99)[0], photo
    )
    region = WHOLE_FACE if rng.random() < 0.8 else (0.5, 0.78, 0.27, 0.2)
    return _mix(photo, copy, _mask(photo, face, region, rng) * rng.uniform(0.7, 1))


def recolour(pixels: Pixels, rng: Generator) -> Pixels:
    gain = rng.uniform(0.88, 1.12) * rng.uniform(0.95, 1.05, 3)
    table = (np.arange(256)[:, None] - 128) * gain + 128 + rng.uniform(-12, 12)
    return cv2.LUT(pixels, table.clip(0, 255).astype(np.uint8)[None])


def _rescale(pixels: Pixels, scale: float, rng: Generator) -> Pixels:
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    way = int(rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC]))
    return cv2.resize(small, pixels.shape[1::-1], interpolation=way)


def compress(pixels: Pixels, quality: int, scale: float = 1) -> Pixels:
    resized = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    _, data = cv2.imencode(".jpg", resized[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(quality)])
    return np.ascontiguousarray(np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))[..., ::-1])


# The last of each kind is kept for the test alone.
SWAPS: list[Forgery] = [blend_swap, poisson_swap]
EDITS: list[Forgery] = [part_edit, beard_edit]
