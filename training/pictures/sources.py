"""The real photos and faces that the picture models learn from, split by source."""

import csv
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

import imagehash
import joblib
import numpy as np
from PIL import Image

from assistant.settings import Settings
from models.faces import FoundFace, Mtcnn, Pixels

Split = Literal["train", "validation", "test"]
Value = TypeVar("Value")
WORK = Settings().cache / "training" / "pictures"
NEWS = "Sanghamithra259/NewsImages-Mediaeval/9e1f4b896ebf2261c39e9903a0055c924ce7f391/data"
DFDC = "i-Shreyansh/DeepFake-Detection/39728535acf043fba39623885f91319db521bf23"


@dataclass(frozen=True)
class NewsPair:
    id: str
    file: Path
    headline: str
    split: Split
    faces: list[FoundFace]


@dataclass(frozen=True)
class Portrait:
    """A face with some of its surroundings."""

    pixels: Pixels
    face: FoundFace
    split: Split
    fake: bool = False
    source: str = ""


def data_folder(path: str) -> Path:
    """A picture folder is thousands of files, so it is read from a checkout in the mirror."""
    mirror = Settings().mirror
    folder = (mirror or Path("$POSTCHECK_MIRROR")) / "raw.githubusercontent.com" / path
    if not folder.is_dir():
        raise SystemExit(f"Check out github.com/{path} (owner/repository/commit) at {folder}.")
    return folder


def kept(name: str, compute: Callable[[], Value]) -> Value:
    """Compute once; delete the file in `WORK` to compute again."""
    file = WORK / f"{name}.joblib"
    if not file.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        joblib.dump(compute(), file.with_suffix(".unfinished"))
        file.with_suffix(".unfinished").rename(file)
    value: Value = joblib.load(file)
    return value


def load_pixels(file: Path) -> Pixels:
    with Image.open(file) as picture:
        return np.array(picture.convert("RGB"))


def split_of(source: str, held_out: float) -> Split:
    draw = hashlib.sha256(source.encode()).digest()[0] / 256
    return "test" if draw < held_out else "validation" if draw < 2 * held_out else "train"


@cache
def news_pairs() -> list[NewsPair]:
    return kept("news", _read_news)


def _read_news() -> list[NewsPair]:
    folder, detector = data_folder(NEWS), Mtcnn(smallest_face=30)
    with (folder / "newsarticles.csv").open(encoding="utf-8-sig") as table:
        rows = list(csv.DictReader(table))
    pairs: list[NewsPair] = []
    hashes = np.empty((0, 64), bool)
    for row in rows:
        file = folder / "newsimages" / f"{row['image_id']}.jpg"
        if not file.exists():
            continue
        pixels = load_pixels(file)
        bits = imagehash.phash(Image.fromarray(pixels)).hash.ravel()
        # Agencies' photos and headlines recur; a second copy could fall into another split.
        repeated = any(pair.headline == row["article_title"] for pair in pairs)
        if repeated or ((hashes != bits).sum(axis=1) <= 8).any():
            continue
        hashes = np.vstack([hashes, bits])
        name, faces = row["image_id"], detector.detect(pixels)
        pairs.append(NewsPair(name[:10], file, row["article_title"], split_of(name, 0.2), faces))
    return pairs


def news_portraits(smallest: int) -> list[Portrait]:
    portraits = []
    for pair in news_pairs():
        faces = [face for face in pair.faces if face.width >= smallest]
        pixels = load_pixels(pair.file) if faces else np.empty(0)
        for face in faces:
            margin = face.width * 0.5
            left, top = np.maximum(face.box[:2] - margin, 0).astype(int)
            right, bottom = (face.box[2:] + margin).astype(int)
            patch = pixels[top:bottom, left:right].copy()
            portraits.append(Portrait(patch, face.moved(by=(-left, -top)), pair.split))
    return portraits


def dfdc_portraits() -> list[Portrait]:
    return kept("dfdc", _read_dfdc)


def _read_dfdc() -> list[Portrait]:
    folder = data_folder(DFDC)
    with (folder / "metadata.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    portraits, detector = [], Mtcnn()
    for row in rows:
        file = folder / "faces_224" / row["videoname"].replace(".mp4", ".jpg")
        if file.exists():
            pixels = load_pixels(file)
            # Each file is already a tight crop of one face.
            head = np.array([-0.2, -0.35, 1.2, 1.05], np.float32) * len(pixels)
            face = detector.refine(pixels, head)
            fake = row["label"] == "FAKE"
            source = row["original"] if fake else row["videoname"]
            portraits.append(Portrait(pixels, face, split_of(source, 0.08), fake, source))
    return portraits
