"""Stores the written posts' frames by their embeddings: python -m training.frames.precedents"""

import json

import numpy as np
from safetensors.numpy import save_file

from assistant.settings import Settings
from models.embedder import Embedder
from tools.frames.implications import CONTROLS
from tools.frames.precedents import FILE, SCALE
from training.frames import corpus


def store() -> None:
    embedder, posts = Embedder(Settings().cache), corpus.written()
    vectors = embedder.embed([post.passage.plain for post in posts])
    rows = [[p.passage.plain, p.gold, *(getattr(p, each)[0] for each in CONTROLS)] for p in posts]
    stored = {"embeddings": np.round(vectors * SCALE).astype(np.int8)}
    save_file(stored, FILE, metadata={"rows": json.dumps(rows)})

    held = np.array([corpus.is_development(post) for post in posts])
    likeness = np.where(held, -1, vectors[held] @ vectors.T)
    own, borrowed = (
        embedder.embed([posts[place].writer_intent[0] for place in places])
        for places in (np.flatnonzero(held), likeness.argmax(axis=1))
    )
    agreement, bands = (own * borrowed).sum(axis=1), np.floor(likeness.max(axis=1) * 20) / 20
    for band in np.unique(bands):
        among = agreement[bands == band]
        print(
            f"likeness {band:.2f}: {len(among)} development posts, intents agree {among.mean():.2f}"
        )


if __name__ == "__main__":
    store()
