"""Stores the takeaways by their embeddings: python -m training.frames.precedents"""

import json

import numpy as np
from safetensors.numpy import save_file

from assistant.settings import Settings
from models.embedder import Embedder
from tools.frames.implications import CONTROLS
from tools.frames.precedents import FILE, SCALE
from training.frames import corpus


def store() -> None:
    embedder, posts = Embedder(Settings().cache), [*corpus.takeaways(), *corpus.hard_cases()]
    texts = embedder.embed([post.passage.plain for post in posts])
    intents = embedder.embed([post.writer_intent[0] for post in posts])
    rows = [[post.gold, *(getattr(post, each)[0] for each in CONTROLS)] for post in posts]
    stored = {"embeddings": np.round((texts + intents) / 2 * SCALE).astype(np.int8)}
    save_file(stored, FILE, metadata={"rows": json.dumps(rows)})


if __name__ == "__main__":
    store()
