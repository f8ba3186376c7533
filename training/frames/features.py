"""The heads' features. The frozen encoder's part is kept on disk, so that refits are quick."""

import hashlib
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from scipy import sparse

from assistant.settings import Settings
from models.text_network import Floats
from models.word_encoder import WordEncoder
from tools.frames.passage import passage_features, pooled
from training.frames.corpus import Example

CHUNK = 1000


def means(examples: Sequence[Example]) -> Floats:
    cache = Settings().cache
    encoder = WordEncoder(cache)
    (cache / "training").mkdir(parents=True, exist_ok=True)
    parts = []
    for _, run in groupby(examples, lambda example: example.source):
        texts = [example.passage.plain_words for example in run]
        for start in range(0, len(texts), CHUNK):
            chunk = texts[start : start + CHUNK]
            digest = hashlib.sha256(repr(chunk).encode()).hexdigest()[:16]
            file = cache / "training" / f"frames-{digest}.npy"
            if not file.exists():
                np.save(file, [pooled(vectors) for vectors in encoder.encode(chunk)])
            parts.append(np.load(file))
    return np.vstack(parts)


def features(examples: Sequence[Example]) -> sparse.csr_array:
    texts, vectors = [example.passage for example in examples], means(examples)
    return sparse.vstack(
        [
            sparse.csr_array(passage_features(texts[at : at + CHUNK], vectors[at : at + CHUNK]))
            for at in range(0, len(texts), CHUNK)
        ]
    )
