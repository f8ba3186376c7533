"""Hashed words and word pairs: the wording that a sentence embedding blurs, for a small head."""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from models.text_network import Floats

BUCKETS = 4096
WEIGHT = 0.7
_TOKEN = re.compile(r"[\w']+|\?")


def with_ngrams(embeddings: Floats, texts: Sequence[str], buckets: int = BUCKETS) -> Floats:
    present = np.zeros((len(texts), buckets), np.float32)
    for row, text in zip(present, texts, strict=True):
        words = _TOKEN.findall(text.lower())
        grams = [*words, *map(" ".join, pairwise(["^", *words]))]
        row[[zlib.crc32(gram.encode()) % buckets for gram in grams]] = 1
    lengths = np.maximum(np.linalg.norm(present, axis=1, keepdims=True), 1)
    return np.hstack([embeddings, WEIGHT * present / lengths])
