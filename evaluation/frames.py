"""Reaction frames against their baselines, on the MRF test rows and out of domain.

python -m evaluation.frames labels             gold label, perceived label and spread
python -m evaluation.frames text [--limit N]   the three free-text dimensions
python -m evaluation.frames speed
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from statistics import correlation, fmean, median

import openpyxl
from sklearn.metrics import f1_score

from assistant.settings import Settings
from assistant.wiring import Services
from evaluation.frame_judging import nearest_examples, new_posts
from tools.frames.estimates import Estimator
from tools.frames.implications import CONTROLS
from tools.frames.passage import passages
from training.frames import corpus
from training.frames.corpus import Example
from training.frames.features import readings

BERTSCORE_MODEL = "distilbert/distilbert-base-uncased"
BERTSCORE_LAYER = 5  # The layer that BERTScore's authors chose for this model.
FILE_COLUMN, ACCURACY_COLUMN, SHARING_COLUMN = 3, 12, 28


def by_topic(examples: Sequence[Example]) -> Iterator[tuple[str, list[int]]]:
    yield "all", list(range(len(examples)))
    for topic in sorted({example.topic for example in examples}):
        yield topic, [place for place, example in enumerate(examples) if example.topic == topic]


def macro_f1(wanted: Sequence[str], found: Sequence[str]) -> float:
    """Over the rows that have a label."""
    pairs = [pair for pair in zip(wanted, found, strict=True) if pair[0]]
    return float(f1_score(*zip(*pairs, strict=True), average="macro"))


def majority(labels: Iterator[str]) -> str:
    return Counter(filter(None, labels)).most_common(1)[0][0]


def pretest() -> list[Example]:
    """Headlines on politics and medicine, with people's mean ratings of accuracy and sharing."""

    def letters(name: str) -> str:
        return "".join(filter(str.isalpha, PurePosixPath(name).stem.lower()))

    rows = corpus.read_rows(*corpus.files("pretest_headlines"))
    headlines = {letters(row["image"]): row for row in rows if passages(row["headline"])}
    sheet = openpyxl.load_workbook(*corpus.files("pretest_ratings"), data_only=True).worksheets[0]
    return [
        Example(
            text=row["headline"],
            source="pretest",
            gold="real" if row["label"].lower() == "true" else "misinfo",
            perceived="real" if cells[ACCURACY_COLUMN] >= 3.5 else "misinfo",  # A scale of 1 to 6.
            spread=cells[SHARING_COLUMN],
        )
        for cells in sheet.iter_rows(min_row=3, values_only=True)
        if (row := headlines.get(letters(str(cells[FILE_COLUMN]))))
    ]


def report_labels() -> None:
    training, test = corpus.mrf_training(), corpus.mrf_test()
    usual = {t: majority(training[p].gold for p in places) for t, places in by_topic(training)}
    believed = majority(example.perceived for example in training)
    means = corpus.mean_spreads(training)
    known = correlation([e.spread or 0 for e in test], [means[e.topic, e.gold] for e in test])
    print(f"Spread from the true topic and gold label, which no model is told: r {known:.3f}")
    sets = [(f"MRF {topic}", [test[p] for p in places]) for topic, places in by_topic(test)]
    for title, examples in [*sets, ("out of domain", pretest())]:
        found = Estimator().estimate(readings(examples))
        gold, perceived = [e.gold for e in examples], [e.perceived for e in examples]
        spread = correlation([e.spread or 0 for e in examples], [each.spread for each in found])
        print(
            f"{title} ({len(examples)}): "
            f"gold {macro_f1(gold, [each.predicted_label for each in found]):.3f} (topic alone "
            f"{macro_f1(gold, [usual.get(e.topic, usual['all']) for e in examples]):.3f}), "
            f"perceived {macro_f1(perceived, [each.perceived_label for each in found]):.3f} "
            f"(majority {macro_f1(perceived, [believed] * len(examples)):.3f}), "
            f"spread r {spread:.3f}"
        )


def report_text(services: Services, limit: int | None) -> None:
    """Scores are means over headlines, against all of a headline's annotations."""
    from bert_score import BERTScorer
    from sacrebleu import sentence_bleu

    test = corpus.mrf_test()
    test = random.Random(0).sample(test, limit or len(test))
    texts = [example.text for example in test]
    frames = services.reactions.predict(texts)
    scorer = BERTScorer(model_type=BERTSCORE_MODEL, num_layers=BERTSCORE_LAYER)
    for dimension in CONTROLS:
        annotated = [each for each in corpus.mrf_training() if getattr(each, dimension)]
        systems: dict[str, Sequence[object]] = {
            "Postcheck": frames,
            "nearest": nearest_examples(services, texts, annotated),
        }
        rows = [place for place, example in enumerate(test) if getattr(example, dimension)]
        references = [[text.lower() for text in getattr(test[row], dimension)] for row in rows]
        for name, outputs in systems.items():
            # A missing phrase scores as a lone full stop: nothing, or nearly.
            said = [(getattr(outputs[row], dimension, None) or ["."])[0].lower() for row in rows]
            bleu = [sentence_bleu(*pair).score for pair in zip(said, references, strict=True)]
            bert = scorer.score(said, references)[2].tolist()
            scores = (
                f"{topic} ({len(places)}) BLEU-4 {fmean(bleu[p] for p in places):.1f} "
                f"BERTScore {fmean(bert[p] for p in places):.3f}"
                for topic, places in by_topic([test[row] for row in rows])
            )
            print(f"{dimension}, {name}, {said.count('.')} missing: {'; '.join(scores)}")


def report_speed(services: Services) -> None:
    def seconds(texts: list[str]) -> float:
        started = time.perf_counter()
        services.reactions.predict(texts)
        return (time.perf_counter() - started) / len(texts)

    posts = new_posts()[::3]
    seconds(posts[:1])
    print(f"One post: median {median(seconds([post]) for post in posts):.2f} s")
    print(f"A batch of {len(posts)}: {seconds(posts):.2f} s a post")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["labels", "text", "speed"])
    parser.add_argument("--limit", type=int, help="score a random sample of the test rows")
    options = parser.parse_args()
    if options.part == "labels":
        report_labels()
    elif options.part == "text":
        report_text(Services(Settings()), options.limit)
    else:
        report_speed(Services(Settings()))
