"""Frozen features of the benchmark, kept one file apiece, so that a run can stop and go on."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
import torch
from PIL import Image

from assistant.settings import Settings
from models.face_encoder import FACE_WEIGHTS, FaceEncoder
from models.faces import FoundFace, Mtcnn, Pixels
from models.fusion import Inputs
from models.siglip import Seen, Siglip
from models.text_network import Floats
from tools.mdrum.detector import ScoredFace, find_faces, network_inputs, score_faces
from training.pictures import hffn
from training.pictures.sources import kept

_siglip = Siglip(Settings().cache)
_finder = Mtcnn()


def seen(name: str, pixels: Callable[[], Pixels]) -> Seen:
    def compute() -> Seen:
        features = _siglip.see(Image.fromarray(pixels()))
        return Seen(features.embedding, features.patches.astype(np.float16))

    return kept(f"seen-{name}", compute)


def encoded_as(sample: hffn.Sample) -> hffn.Sample:
    """Outside the test, a forgery borrows its original's features, which saves two thirds of
    the encoding; what it shows of the face reaches the network through the face encoder."""
    return sample if sample.split == "test" else sample.model_copy(update={"forgery": None})


def seen_sample(sample: hffn.Sample) -> Seen:
    shown = encoded_as(sample)
    return seen(shown.picture, lambda: hffn.render(shown))


@cache
def read(text: str) -> Floats:
    return kept(
        f"read-{hashlib.sha256(text.encode()).hexdigest()[:16]}", lambda: _siglip.read(text)
    )


@cache
def face_encoder() -> tuple[FaceEncoder, str]:
    return FaceEncoder.load(), hashlib.sha256(FACE_WEIGHTS.read_bytes()).hexdigest()[:8]


def scored_faces(
    name: str, pixels: Callable[[], Pixels], known: list[FoundFace] | None = None
) -> tuple[list[ScoredFace], tuple[int, int]]:
    """A picture's faces as the product scores them, and its size."""
    encoder, version = face_encoder()

    def compute() -> tuple[list[ScoredFace], tuple[int, int]]:
        photo = Image.fromarray(pixels())
        found = (
            kept(f"found-{name}", lambda: find_faces(photo, _finder)) if known is None else known
        )
        return score_faces(np.asarray(photo), found, encoder), photo.size

    return kept(f"faces-{version}-{name}", compute)


def sample_faces(sample: hffn.Sample) -> tuple[list[ScoredFace], tuple[int, int]]:
    known = None if sample.split == "test" else hffn.pairs_by_id()[sample.source].faces
    return scored_faces(sample.picture, partial(hffn.render, sample), known)


def inputs(samples: Sequence[hffn.Sample]) -> Inputs:
    rows = []
    for sample in samples:
        faces, size = sample_faces(sample)
        rows.append(network_inputs(seen_sample(sample), read(sample.headline), faces, size))
    return stacked(rows)


def stacked(rows: Sequence[Inputs]) -> Inputs:
    return Inputs(*map(torch.cat, zip(*rows, strict=True)))
