"""The frozen encoders' readings of the examples, kept on disk so that refits are quick."""

from collections.abc import Sequence

import numpy as np
from safetensors.numpy import load_file, save_file

from assistant.settings import Settings
from models.text_network import Floats
from tools.frames.reading import TONE, Reader, Reading
from training.frames.corpus import Example

CHUNK = 1000
TONE_LENGTH = 1.2  # Beside 1 for each of MiniLM's layers.


def readings(examples: Sequence[Example]) -> list[Reading]:
    cache = Settings().cache
    file = cache / "training" / "frames-readings.safetensors"
    file.parent.mkdir(parents=True, exist_ok=True)
    known = load_file(file) if file.exists() else {}
    new = {each.text: each.passage for each in examples if each.text not in known}
    reader, texts = Reader(cache), sorted(new.values(), key=lambda text: len(text.plain))
    for start in range(0, len(texts), CHUNK):
        known |= {each.text.post: each.means for each in reader.read(texts[start : start + CHUNK])}
        save_file(known, file)
    return [Reading(each.passage, known[each.text]) for each in examples]


def column_scales(read: Sequence[Reading], width: int) -> Floats:
    """Factors for features that open with a reading's vector.

    They even out T5's columns, a few of which would otherwise drown the rest.
    """
    spreads = np.std([each.whole[TONE] for each in read], axis=0)
    scales = np.ones(width, np.float32)
    scales[TONE] = TONE_LENGTH / spreads / len(spreads) ** 0.5
    return scales
