"""Has our explanations and the prompted model's judged blind (section 5.3).

python -m evaluation.explanations write SHEET KEY    writes the judge's folder, and the key apart
python -m evaluation.explanations tally SHEET KEY    reads the judge's scores.jsonl
"""

import io
import json
import random
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

import prompts
from assistant.settings import Settings
from assistant.wiring import Services
from evaluation.reasoning import balanced
from tools.mdrum.reasoner import OPENING
from training.examples import read_jsonl
from training.pictures import hffn
from training.pictures.prompt_learner import smolvlm, view

EXPLANATIONS, SENTENCE_TOKENS = 60, 48
# Left to itself, the prompted model says only "Yes." or never gets past describing.
RIVAL_OPENINGS = (f" {OPENING}", "", " In conclusion, the news is", " The main clue is that")
INSTRUCTIONS = """\
# Judging explanations of news photos

Each line of `blind.jsonl` has a picture in this folder, its headline, the `truth` about the pair,
and several `texts` by hidden writers, in random order. Each text tries to say whether the pair was
manipulated, what the photo shows, and what the clues are. Look at every picture.

Score each text from 1 to 10 on three separate aspects (Jin et al., 2024):

- Exactness: is the reasoning correct, and consistent with the news content?
- Certainty: is it clear? An ambiguous answer scores low.
- Detail: does it analyse in detail, rather than talk in generalities?

Write `scores.jsonl` in this folder, a line for each line of `blind.jsonl`, in the same order:
`{"image": "…", "scores": [[exactness, certainty, detail], …], "note": "what cost most points"}`,
with a triple for each text, in the order given.
"""


def prompted(sample: hffn.Sample) -> str:
    """SmolVLM with no detector and no learned prompts, led through the same three steps."""
    prompt = prompts.render("picture_reasoning", headline=sample.headline)
    asked, text = smolvlm.read(smolvlm.question(view(sample), prompt)), ""
    for opening in RIVAL_OPENINGS:
        if endings := smolvlm.endings(smolvlm.answer(text + opening), asked, SENTENCE_TOKENS):
            text += f"{opening}{endings[-1].rstrip()}."
    return text.strip()


def write_sheet(
    sheet: Path, key: Path, samples: Sequence[hffn.Sample], texts: Sequence[Mapping[str, str]]
) -> None:
    sheet.mkdir(parents=True, exist_ok=True)
    (sheet / "instructions.md").write_text(INSTRUCTIONS, "utf-8")
    rng = random.Random()
    with (sheet / "blind.jsonl").open("w") as blind, key.open("w") as writers:
        for sample, written in rng.sample([*zip(samples, texts, strict=True)], len(samples)):
            Image.fromarray(hffn.render(sample)).save(sheet / (image := f"{sample.source}.png"))
            order = rng.sample(list(written), len(written))
            row = {"image": image, "headline": sample.headline, "truth": sample.clue}
            print(json.dumps(row | {"texts": [written[name] for name in order]}), file=blind)
            print(json.dumps({"image": image, "kind": sample.kind, "order": order}), file=writers)


def write(sheet: Path, key: Path) -> None:
    pictures, samples, texts = Services(Settings()).pictures, balanced(EXPLANATIONS), []
    for sample in samples:
        Image.fromarray(hffn.render(sample)).save(file := io.BytesIO(), "PNG")
        reading = pictures.read(file.getvalue())
        findings = pictures.inspect(reading, sample.headline)
        ours = pictures.explain(reading, sample.headline, findings).explanation
        texts.append({"ours": ours, "prompted": prompted(sample)})
    write_sheet(sheet, key, samples, texts)


def tally(sheet: Path, key: Path) -> None:
    judged = {row["image"]: row["scores"] for row in read_jsonl(sheet / "scores.jsonl")}
    groups = defaultdict(list)
    for row in read_jsonl(key):
        for writer, scores in zip(row["order"], judged[row["image"]], strict=True):
            for kind in ("all", row["kind"]):
                groups[writer, kind].append(scores)
    for (writer, kind), rows in sorted(groups.items()):
        aspects = np.mean(rows, axis=0).round(1)
        print(f"{writer}, {kind} ({len(rows)}): {np.mean(rows):.2f}; by aspect {aspects}")


if __name__ == "__main__":
    {"write": write, "tally": tally}[sys.argv[1]](*map(Path, sys.argv[2:]))
