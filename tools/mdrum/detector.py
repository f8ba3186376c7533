"""Scores a photo and its headline: each face, and each type of manipulation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from PIL import Image

from models.face_encoder import FACE_WIDTH, FaceEncoder
from models.faces import FaceDetector, FoundFace, Pixels, aligned_crop
from models.fusion import FusionNetwork, Inputs, Prediction
from models.lazy import lazy
from models.siglip import WIDTH, Seen, Siglip
from models.text_network import Floats
from tools.pictures.decoding import shrunk

SMALLEST_FACE = 40  # Pixels across.
MOST_FACES = 12
SEARCH_PIXELS = 400_000


@dataclass(frozen=True)
class ScoredFace:
    box: Floats
    logit: float | None = None  # None for a face that was not judged.
    feature: Floats | None = None
    cells: Floats | None = None  # The logit of each cell of the aligned crop.


@dataclass(frozen=True)
class Examination:
    faces: list[ScoredFace]
    inputs: Inputs
    prediction: Prediction
    mismatch_logit: float
    outmatched: float  # The share of unrelated news headlines that suit the photo better.


def find_faces(photo: Image.Image, finder: FaceDetector) -> list[FoundFace]:
    """Faces are found on a small copy, and judged at the photo's own size."""
    scale = min(1, (SEARCH_PIXELS / (photo.width * photo.height)) ** 0.5)
    return [face.moved(1 / scale) for face in finder.detect(np.asarray(shrunk(photo, scale)))]


def score_faces(
    photo: Pixels, found: Sequence[FoundFace], encoder: FaceEncoder
) -> list[ScoredFace]:
    judged = [face for face in found[:MOST_FACES] if face.width >= SMALLEST_FACE]
    faces = []
    if judged:
        crops = [aligned_crop(photo, face.landmarks) for face in judged]
        features, logits, grids = encoder.encode(crops)
        # Each further face is one more chance of a false alarm, so each must be more suspect.
        logits = logits - np.log(len(judged)) / 2
        faces = [
            ScoredFace(face.box, float(logit), feature, cells)
            for face, logit, feature, cells in zip(judged, logits, features, grids, strict=True)
        ]
    return faces + [ScoredFace(face.box) for face in found[len(judged) :]]


def most_suspect(faces: Sequence[ScoredFace]) -> ScoredFace | None:
    judged = [face for face in faces if face.logit is not None]
    return max(judged, key=lambda face: face.logit or 0, default=None)


def network_inputs(
    seen: Seen, text: Floats | None, faces: Sequence[ScoredFace], size: Sequence[int]
) -> Inputs:
    face, box = np.zeros(FACE_WIDTH + 1), np.zeros(4)
    if suspect := most_suspect(faces):
        face = np.append(np.asarray(suspect.feature), suspect.logit or 0)
        box = suspect.box / np.tile(size, 2)
    rows = (seen.embedding, np.zeros(WIDTH) if text is None else text, face, box)
    return Inputs(
        torch.from_numpy(seen.patches)[None], *(torch.tensor(row).float()[None] for row in rows)
    )


class Detector:
    def __init__(self, siglip: Siglip, faces: FaceDetector) -> None:
        self._siglip = siglip
        self._finder = faces

    @lazy
    def _encoder(self) -> FaceEncoder:
        return FaceEncoder.load()

    @lazy
    def _network(self) -> FusionNetwork:
        return FusionNetwork.load()

    def examine(self, photo: Image.Image, headline: str | None) -> Examination:
        faces = score_faces(np.asarray(photo), find_faces(photo, self._finder), self._encoder)
        text = self._siglip.read(headline) if headline else None
        inputs = network_inputs(self._siglip.see(photo), text, faces, photo.size)
        with torch.no_grad():
            mismatch = float(self._network.mismatch(inputs))
            outmatched = float(self._network.outmatched(inputs))
            return Examination(faces, inputs, self._network(inputs), mismatch, outmatched)
