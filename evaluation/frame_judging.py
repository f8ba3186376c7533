"""Blind judging of writer intents on 100 model-written posts that no model was trained on.

python -m evaluation.frame_judging sheet          each post with two intents, their writers hidden
python -m evaluation.frame_judging tally LABELS   lines such as "7 fit copy": fit, unfit or copy
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from assistant.settings import Settings
from assistant.wiring import Services
from training.frames import corpus
from training.frames.corpus import Example


def new_posts() -> list[str]:
    return Path(__file__).with_name("frame-posts.txt").read_text("utf-8").splitlines()


def nearest_examples(
    services: Services, texts: Sequence[str], examples: Sequence[Example]
) -> list[Example]:
    """The paper's baseline: the training example nearest to each text, by MiniLM."""
    known = services.embedder.embed([example.text for example in examples])
    return [examples[best] for best in (services.embedder.embed(texts) @ known.T).argmax(axis=1)]


def print_sheet(services: Services, key: Path) -> None:
    posts = new_posts()
    examples = [each for each in [*corpus.mrf_training(), *corpus.written()] if each.writer_intent]
    found = zip(
        services.reactions.predict(posts), nearest_examples(services, posts, examples), strict=True
    )
    writers = []
    for number, (frames, neighbour) in enumerate(found):
        intents = {
            "Postcheck": "".join(frames.writer_intent[:1]) if frames else "",
            "nearest": neighbour.writer_intent[0],
        }
        writers.append(random.sample(list(intents), 2))
        print(number, posts[number], *(intents[writer] for writer in writers[-1]), sep=" | ")
    key.write_text(json.dumps(writers), "utf-8")


def print_tally(labels: Path, key: Path) -> None:
    writers = json.loads(key.read_text("utf-8"))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for number, *marks in map(str.split, labels.read_text("utf-8").splitlines()):
        for writer, mark in zip(writers[int(number)], marks, strict=True):
            counts[writer][mark] += 1
    for writer, count in counts.items():
        print(f"{writer}, of {count.total()}: {dict(count)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["sheet", "tally"])
    parser.add_argument("labels", type=Path, nargs="?")
    options, settings = parser.parse_args(), Settings()
    key_file = settings.cache / "frame-judging-key.json"
    if options.step == "sheet":
        print_sheet(Services(settings), key_file)
    else:
        print_tally(options.labels, key_file)
