"""Blind judging of frames on 100 model-written posts that played no part in training or tuning.

python -m evaluation.frame_judging sheet          each post with two frames, their writers hidden
python -m evaluation.frame_judging tally LABELS   counts the judge's labels

The judge's instructions, with the form of its labels, are in frame-judging.txt.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from assistant.settings import Settings
from assistant.wiring import Services
from tools.frames.implications import CONTROLS
from training.examples import read_jsonl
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
    neighbours = nearest_examples(services, posts, [*corpus.takeaways(), *corpus.hard_cases()])
    writers = []
    for number, frames in enumerate(services.reactions.predict(posts)):
        systems = {"Postcheck": frames, "nearest": neighbours[number]}
        writers.append(random.sample(list(systems), 2))
        row = {
            dimension: ["".join(getattr(systems[each], dimension, [])[:1]) for each in writers[-1]]
            for dimension in CONTROLS
        }
        marks = [each.model_dump() for each in frames.techniques] if frames else []
        print(json.dumps({"number": number, "post": posts[number], **row, "techniques": marks}))
    key.write_text(json.dumps(writers), "utf-8")


def print_tally(labels: Path, key: Path) -> None:
    writers = json.loads(key.read_text("utf-8"))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in read_jsonl(labels):
        for dimension in (*CONTROLS, "vague"):
            for writer, mark in zip(writers[row["number"]], row[dimension], strict=True):
                counts[f"{dimension}, {writer}"][mark] += 1
        counts["techniques"].update([*row["techniques"], *["missed"] * row["missed"]])
    for title, count in sorted(counts.items()):
        print(f"{title}: {dict(count)}")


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
