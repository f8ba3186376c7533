"""Trains the two classifiers of general messages: python -m training.frames.messages

One reads a post, and the other a short summary of its point.
"""

import numpy as np

from assistant.settings import Settings
from models.embedder import Embedder
from models.head import Head
from models.ngrams import with_ngrams
from tools.frames.estimates import head_file
from tools.frames.messages import wordings
from training.frames import corpus
from training.frames.features import column_scales, readings
from training.frames.softmax import fit_softmax

LOOK_ALIKE_WEIGHT = 3  # Giving an innocent post the hoax or the prejudice is the worst error.


def train() -> None:
    keys = list(wordings())
    posts = [post for post in (*corpus.all_written(), *corpus.look_alikes()) if post.messages]
    held = np.array([corpus.is_development(post) for post in posts])
    carried = np.array([[key in post.messages for key in keys] for post in posts], np.float32)
    wanted = carried / carried.sum(axis=1, keepdims=True)
    wanted[[post.source == "alike" for post in posts]] *= LOOK_ALIKE_WEIGHT
    read, points = readings(posts), [post.point for post in posts]
    of_posts = np.array([each.whole for each in read])
    of_points = with_ngrams(Embedder(Settings().cache).embed(points), points)
    for name, features, scales, epochs in (
        ("messages", of_posts, column_scales(read, of_posts.shape[1]), 15),
        ("points", of_points, np.ones_like(of_points[0]), 10),
    ):
        fit_softmax(head_file(name), features[~held], scales, wanted[~held], keys, epochs)
        first = Head(head_file(name)).outputs(features[held]).argmax(axis=1)
        right = carried[held, first].mean()
        print(f"{name}: the first is a labelled one on {right:.1%} of {held.sum()} held-out posts")


if __name__ == "__main__":
    train()
