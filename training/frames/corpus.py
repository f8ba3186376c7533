"""The examples that the frame models learn from, and their splits."""

import ast
import csv
import json
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean

from tools.frames.passage import Passage, passages
from training.datasets import dataset
from training.examples import is_held_out, read_jsonl

HERE = Path(__file__).parent
TEST_SHARE = 0.3
SEMEVAL_NAMES = {
    "Loaded Language": "loaded_language",
    "Name calling/Labeling": "name_calling",
    "Exaggeration/Minimisation": "exaggeration",
    "Appeal to fear/prejudice": "fear",
    "Causal Oversimplification": "false_cause",
    "Black-and-white Fallacy/Dictatorship": "false_choice",
    "Appeal to authority": "false_authority",
    "Bandwagon": "bandwagon",
}


@dataclass
class Example:
    """A headline or post, with whichever dimensions its source gives."""

    text: str
    source: str
    topic: str = ""
    gold: str = ""
    perceived: str = ""
    spread: float | None = None
    writer_intent: list[str] = field(default_factory=list)
    reader_perception: list[str] = field(default_factory=list)
    reader_action: list[str] = field(default_factory=list)
    point: str = ""  # An intent that stays close enough to the text for entailment to check.
    messages: list[str] = field(default_factory=list)  # Keys of tools/frames/messages.toml.
    techniques: list[tuple[str, str]] = field(default_factory=list)  # A name and its words.
    date: str = ""

    @cached_property
    def passage(self) -> Passage:
        return passages(self.text)[0]

    @property
    def key(self) -> str:
        return "".join(filter(str.isalnum, self.text.lower()))


def files(source: str) -> list[Path]:
    listed = tomllib.loads((HERE / "sources.toml").read_text(encoding="utf-8"))
    return [dataset(**file) for file in listed[source]]


def read_rows(file: Path, *, delimiter: str = ",") -> list[dict[str, str]]:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines, delimiter=delimiter))


def read_mrf(file: Path) -> list[Example]:
    """A split of the Misinfo Reaction Frames corpus, as its authors publish it."""
    return [
        Example(
            text=row["headline"],
            source="mrf",
            topic="health" if row["type"] == "cancer" else row["type"],
            gold=row["gold_label"],
            perceived=row["pred_label"] if row["pred_label"] in ("real", "misinfo") else "",
            spread=float(row["spread"]) if row["spread"] else None,
            writer_intent=_annotations(row["writer_intent"]),
            reader_perception=_annotations(row["effect_on_reader"]),
            reader_action=_annotations(row["reader_action"]),
            date=row["date"],
        )
        for row in read_rows(file, delimiter="\t")
    ]


def _annotations(cell: str) -> list[str]:
    texts = ast.literal_eval(cell) if cell.startswith("[") else [cell]
    return [text.strip(" .") for text in texts if text not in ("", "unknown intent")]


def split_by_date(examples: Iterable[Example]) -> tuple[list[Example], list[Example]]:
    """The older rows, and the newest 30%, of each topic and gold label."""
    groups = defaultdict(list)
    for example in sorted(examples, key=lambda example: example.date):
        groups[example.topic, example.gold].append(example)
    older, newer = [], []
    for group in groups.values():
        cut = round(len(group) * (1 - TEST_SHARE))
        older += group[:cut]
        newer += group[cut:]
    return older, newer


def mrf_test() -> list[Example]:
    return split_by_date(read_mrf(*files("mrf")))[1]


def mrf_training(full_corpus: Path | None = None) -> list[Example]:
    older, test = split_by_date(read_mrf(*files("mrf")))
    return distinct([*older, *(read_mrf(full_corpus) if full_corpus else [])], test)


def mean_spreads(examples: Iterable[Example]) -> dict[tuple[str, str], float]:
    """By topic and gold label."""
    spreads = defaultdict(list)
    for example in examples:
        if example.spread:
            spreads[example.topic, example.gold].append(example.spread)
    return {group: fmean(each) for group, each in spreads.items()}


def written() -> list[Example]:
    return [Example(source="written", **row) for row in read_jsonl(HERE / "posts.jsonl")]


def takeaways() -> list[Example]:
    """Posts whose intent is put plainly, with the reaction of a reader whom the post convinces."""
    return [Example(source="takeaways", **row) for row in read_jsonl(HERE / "takeaways.jsonl")]


def hard_cases() -> list[Example]:
    """More takeaways, of the kinds that T5 gets backwards: debunks, trends, who did what."""
    return [Example(source="hard", **row) for row in read_jsonl(HERE / "hard-cases.jsonl")]


def points() -> list[Example]:
    """Posts with their point and messages, and with every technique marked."""
    return [Example(source="points", **row) for row in read_jsonl(HERE / "points.jsonl")]


def all_written() -> list[Example]:
    """Each model-written post once."""
    return distinct([*written(), *takeaways(), *hard_cases(), *points()])


def look_alikes() -> list[Example]:
    """Posts with the words of a hoax or a prejudice and the opposite sense, such as denials."""
    return [Example(source="alike", **row) for row in read_jsonl(HERE / "look-alikes.jsonl")]


def technique_phrases() -> list[Example]:
    """Short wordings of each technique, and innocent ones that resemble them."""
    return [Example(source="phrases", **row) for row in read_jsonl(HERE / "phrases.jsonl")]


def for_training(examples: Iterable[Example]) -> list[Example]:
    return [example for example in examples if not is_development(example)]


def is_development(example: Example) -> bool:
    """Kept from training, to choose settings on."""
    return is_held_out(example.key, 12)


def labelled_headlines() -> list[Example]:
    """Headlines and claims that have a topic and a gold label, and nothing else."""
    examples = [
        Example(row["headline"], "mrf_labels", row["topic"], row["Y"])
        for row in read_rows(*files("mrf_labels"))
    ]
    for file in files("coaid"):
        gold = "real" if "NewsReal" in file.name else "misinfo"
        examples += [Example(row["title"], "coaid", "covid", gold) for row in read_rows(file)]
    labels = {"T": "real", "F": "misinfo", "SUPPORTS": "real", "REFUTES": "misinfo"}
    examples += [
        Example(row["content"], "rumours", "covid", labels.get(row["label"], ""))
        for row in read_rows(*files("rumours"))
    ]
    examples += [
        Example(row["claim"], "climate_fever", "climate", labels.get(row["claim_label"], ""))
        for row in read_jsonl(*files("climate_fever"))
    ]
    return [example for example in examples if example.gold]


def persuasion_memes() -> list[Example]:
    """SemEval-2021's training and development memes, with the techniques that we share."""
    return [
        Example(
            row["text"],
            "semeval",
            techniques=[
                (SEMEVAL_NAMES[label["technique"]], label["text_fragment"])
                for label in row["labels"]
                if label["technique"] in SEMEVAL_NAMES
            ],
        )
        for file in files("semeval")
        for row in json.loads(file.read_text(encoding="utf-8"))
    ]


def distinct(examples: Iterable[Example], excluded: Sequence[Example] = ()) -> list[Example]:
    """The first of each text, leaving out any that is excluded or has no words."""
    seen = {example.key for example in excluded}
    kept = []
    for example in examples:
        if example.key not in seen and passages(example.text):
            seen.add(example.key)
            kept.append(example)
    return kept
