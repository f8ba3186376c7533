"""Finds faces and cuts them out upright: MTCNN out of the box, or an insightface pack."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from models.errors import ModelUnavailable
from models.lazy import lazy
from models.text_network import Floats

Pixels = NDArray[Any]  # Height × width × RGB, as bytes.
Points = NDArray[Any]  # Rows of (x, y).
CROP_SIZE = 128
# Where insightface's alignment puts the eyes, nose and mouth corners in a crop of side 1.
TEMPLATE = (
    np.array(
        [(38.2946, 51.6963), (73.5318, 51.5014), (56.0252, 71.7366), (41.5493, 92.3655),
         (70.7299, 92.2041)],
        np.float32,
    )
    / 112
)  # fmt: skip
CROP_LANDMARKS = (TEMPLATE - (0.5, 0.62)) * 1.15 + 0.5  # Framed from brow to chin.


@dataclass(frozen=True)
class FoundFace:
    box: Floats  # Left, top, right, bottom.
    landmarks: Floats  # Eyes, nose and mouth corners, as (x, y).

    @property
    def width(self) -> float:
        return float(self.box[2] - self.box[0])

    def moved(self, scale: float = 1, by: Any = (0, 0)) -> "FoundFace":
        shift = np.asarray(by, np.float32)
        return FoundFace(self.box * scale + np.tile(shift, 2), self.landmarks * scale + shift)


class FaceDetector(Protocol):
    def detect(self, photo: Pixels) -> list[FoundFace]:
        """The faces, widest first."""


def similarity_transform(source: Points, target: Points) -> Floats:
    """The least-squares turn, zoom and shift between two sets of points, as a 2×3 matrix."""
    before, after = source @ (1, 1j), target @ (1, 1j)
    centred = before - before.mean()
    turn = np.vdot(centred, after - after.mean()) / max(np.vdot(centred, centred).real, 1e-6)
    shift = after.mean() - turn * before.mean()
    rows = [[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]]
    return np.array(rows, np.float32)


def aligned_crop(photo: Pixels, landmarks: Points) -> Pixels:
    """The face as insightface's `norm_crop` aligns it."""
    target = CROP_LANDMARKS * CROP_SIZE
    zoom = float(np.hypot(*similarity_transform(landmarks, target)[0, :2]))
    if zoom < 0.7:  # Warping alone would alias a large face into noise.
        photo = cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        landmarks = landmarks * zoom
    matrix = similarity_transform(landmarks, target)
    size = (CROP_SIZE, CROP_SIZE)
    return cv2.warpAffine(photo, matrix, size, borderMode=cv2.BORDER_REPLICATE)


class Mtcnn:
    """The weights come inside facenet-pytorch, so nothing is downloaded."""

    def __init__(self, smallest_face: int = 24, confidence: float = 0.95) -> None:
        self._smallest_face = smallest_face
        self._confidence = confidence

    @lazy
    def _network(self) -> Any:
        from facenet_pytorch import MTCNN

        return MTCNN(min_face_size=self._smallest_face, keep_all=True)

    def detect(self, photo: Pixels) -> list[FoundFace]:
        if min(photo.shape[:2]) < self._smallest_face:
            return []
        boxes, scores = self._network.detect(np.array(photo))
        if boxes is None:
            return []
        faces = [self.refine(photo, box) for box in boxes[scores >= self._confidence]]
        return sorted(faces, key=lambda face: -face.width)

    def refine(self, photo: Pixels, box: Floats) -> FoundFace:
        """Run the last stage again on a padded square.

        facenet-pytorch stretches a square that passes the photo's edge, and so misplaces the
        landmarks of every close-up.
        """
        import torch

        side = max(box[2] - box[0], box[3] - box[1])
        corner = (box[:2] + box[2:] - side) / 2
        left, top, size = round(corner[0]), round(corner[1]), round(side)
        square = Image.fromarray(photo).crop((left, top, left + size, top + size))
        pixels = np.array(square.resize((48, 48), Image.Resampling.BOX), np.float32).transpose(
            2, 0, 1
        )
        with torch.inference_mode():
            shifts, points, _ = self._network.onet(torch.tensor(pixels[None] - 127.5) / 128)
        unit = FoundFace(
            np.array([0, 0, 1, 1], np.float32) + shifts[0].numpy(), points.view(2, 5).T.numpy()
        )
        return unit.moved(size, (left, top))


class InsightFace:
    """The detector of an insightface pack, such as buffalo_l, that the user has unpacked."""

    def __init__(self, pack: Path) -> None:
        self._pack = pack.expanduser()

    @lazy
    def _network(self) -> Any:
        files = sorted([*self._pack.glob("det_*.onnx"), *self._pack.glob("scrfd_*.onnx")])
        if not files:
            raise ModelUnavailable(
                f"No insightface detector (det_*.onnx or scrfd_*.onnx) is in {self._pack}. Unpack "
                "a pack such as buffalo_l there, or unset POSTCHECK_FACE_PACK to use MTCNN."
            )
        try:
            from insightface.model_zoo import get_model
        except ImportError as error:
            raise ModelUnavailable(
                "POSTCHECK_FACE_PACK needs insightface: see “Faces” in docs/pictures.md."
            ) from error
        try:
            network = get_model(str(files[0]), providers=["CPUExecutionProvider"])
            network.prepare(ctx_id=-1, input_size=(640, 640))
        except Exception as error:
            raise ModelUnavailable(f"insightface could not load {files[0]}: {error}") from error
        return network

    def detect(self, photo: Pixels) -> list[FoundFace]:
        boxes, landmarks = self._network.detect(np.ascontiguousarray(photo[..., ::-1]))
        faces = [FoundFace(box[:4], points) for box, points in zip(boxes, landmarks, strict=True)]
        return sorted(faces, key=lambda face: -face.width)
