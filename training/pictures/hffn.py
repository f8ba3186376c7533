"""Builds a benchmark in the manner of HFFN (section 3) from real news pairs.

python -m training.pictures.hffn OUT    writes its pictures and samples.jsonl
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image
from pydantic import BaseModel

from models.faces import Pixels
from tools.mdrum.detector import SMALLEST_FACE
from training.pictures import forgeries
from training.pictures.sources import (
    NewsPair,
    Portrait,
    Split,
    load_pixels,
    news_pairs,
    news_portraits,
)

FORGERIES = {forgery.__name__: forgery for forgery in forgeries.SWAPS + forgeries.EDITS}
TextChange = Literal["reversed_headline", "replaced_entity", "out_of_context"]
FACE_CLUES = {
    "blend_swap": "The face is another person's, blended in at the cheeks and brow.",
    "poisson_swap": "The features do not belong to this head, though the skin tone runs on.",
    "part_edit": "Some features differ in sharpness from the rest of the face.",
    "beard_edit": "The beard is painted on.",
}
TEXT_CLUES = {
    "reversed_headline": "The headline's sense was turned round.",
    "replaced_entity": "The name in the headline was replaced.",
    "out_of_context": "The headline belongs to another story.",
}


class Edit(BaseModel):
    """New words for a span of a headline, which is not ours to store."""

    start: int
    end: int
    words: str = ""

    def replaced(self, headline: str) -> str:
        return headline[self.start : self.end]

    def apply(self, headline: str) -> str:
        return headline[: self.start] + self.words + headline[self.end :]


class Annotation(BaseModel):
    """What a model wrote about one pair."""

    id: str
    domain: str
    reversal: Edit | None = None
    entity: Edit | None = None
    subject: str | None = None  # Of the headline.
    summary: str | None = None


class Sample(BaseModel):
    source: str
    split: Split
    domain: str
    headline: str
    forgery: str | None = None
    text_change: TextChange | None = None
    box: tuple[float, ...] | None = None  # Of the forged face, in pixels.
    summary: str | None = None

    @property
    def fake(self) -> bool:
        return bool(self.forgery or self.text_change)

    @property
    def kind(self) -> str:
        face = self.forgery and f"face_{self.forgery.partition('_')[2]}"
        if face and self.text_change:
            return f"face+{self.text_change}"
        return face or self.text_change or "real"

    @property
    def picture(self) -> str:
        return f"{self.source}-{self.forgery or 'real'}"

    @property
    def clue(self) -> str:
        clues = [FACE_CLUES.get(self.forgery or ""), TEXT_CLUES.get(self.text_change or "")]
        return " ".join(filter(None, clues)) or "No edit shows, and the headline fits."


@cache
def annotations() -> dict[str, Annotation]:
    lines = Path(__file__).with_name("annotations.jsonl").read_text("utf-8").splitlines()
    return {note.id: note for note in map(Annotation.model_validate_json, lines)}


@cache
def pairs_by_id() -> dict[str, NewsPair]:
    return {pair.id: pair for pair in news_pairs()}


@cache
def _donors(split: Split) -> list[Portrait]:
    return [face for face in news_portraits(smallest=64) if face.split == split]


def render(sample: Sample) -> Pixels:
    """The sample's picture. A photo and its forgeries pass through the same compression."""
    pair = pairs_by_id()[sample.source]
    rng = np.random.default_rng(int(pair.id, 16))
    quality, pixels = int(rng.integers(65, 95)), load_pixels(pair.file)
    if sample.forgery:
        face = pair.faces[0]
        others = [donor for donor in _donors(pair.split) if donor.face.width != face.width]
        pixels = FORGERIES[sample.forgery](pixels, face, others[rng.integers(len(others))], rng)
    return forgeries.compress(pixels, quality)


def samples(split: Split) -> list[Sample]:
    pairs = [pair for pair in news_pairs() if pair.split == split]
    rng = np.random.default_rng(0)
    # Headlines and names only change places, so that words alone cannot tell real from fake.
    strangers = [pair.headline for pair in pairs[1:] + pairs[:1]]
    names = defaultdict(list)
    for pair in pairs:
        if name := (note := annotations()[pair.id]).entity:
            names[note.domain].append(name.replaced(pair.headline))
    reversible = _fair_reversals()
    return [
        sample
        for pair, stranger in zip(pairs, strangers, strict=True)
        for sample in _variants(pair, stranger, names, pair.id in reversible, rng)
    ]


def _fair_reversals() -> set[str]:
    """No words are put in more often than they are taken out, or "denies" would mark a fake."""
    edits = [(pair, edit) for pair in news_pairs() if (edit := annotations()[pair.id].reversal)]
    spare = Counter(edit.replaced(pair.headline).lower() for pair, edit in edits)
    fair = set()
    for pair, edit in edits:
        if spare[edit.words.lower()]:
            spare[edit.words.lower()] -= 1
            fair.add(pair.id)
    return fair


def _variants(
    pair: NewsPair,
    stranger: str,
    names: dict[str, list[str]],
    reversible: bool,
    rng: np.random.Generator,
) -> Iterator[Sample]:
    note = annotations()[pair.id]
    real = Sample(
        source=pair.id,
        split=pair.split,
        domain=note.domain,
        headline=pair.headline,
        summary=note.summary,
    )
    yield real
    yield real.model_copy(update={"headline": stranger, "text_change": "out_of_context"})
    edits = []
    if note.reversal and reversible:
        headline = note.reversal.apply(pair.headline)
        edits.append({"headline": headline, "text_change": "reversed_headline"})
    if note.entity:
        own, words = note.entity.replaced(pair.headline), set(pair.headline.split())
        others = [name for name in names[note.domain] if not set(name.split()) & words]
        alike = [name for name in others if (" " in name) == (" " in own)]
        replacement = note.entity.model_copy(update={"words": str(rng.choice(alike or others))})
        edits.append(
            {"headline": replacement.apply(pair.headline), "text_change": "replaced_entity"}
        )
    yield from (real.model_copy(update=edit) for edit in edits)
    if pair.faces and pair.faces[0].width >= SMALLEST_FACE:
        ways = [forgeries.SWAPS[0], forgeries.EDITS[0]]
        if pair.split == "test":
            ways = [(forgeries.SWAPS + forgeries.EDITS)[rng.integers(4)]]
        box = tuple(pair.faces[0].box.tolist())
        for way in ways:
            forged = real.model_copy(update={"forgery": way.__name__, "box": box})
            yield forged
        yield from (forged.model_copy(update=edit) for edit in edits)


def write(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with (out / "samples.jsonl").open("w", encoding="utf-8") as table:
        for sample in [*samples("train"), *samples("validation"), *samples("test")]:
            file = out / f"{sample.picture}.png"
            if not file.exists():
                Image.fromarray(render(sample)).save(file)
            derived = {"image": file.name, "kind": sample.kind, "fake": sample.fake}
            print(json.dumps(sample.model_dump() | derived | {"clue": sample.clue}), file=table)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
