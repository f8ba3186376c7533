"""Measures the LVLM: prompted alone, with the prompt learner, and with examples (section 5).

python -m evaluation.reasoning baseline | shots
python -m evaluation.reasoning explanations OUT    writes pictures, blind.jsonl and key.json
python -m evaluation.reasoning tally OUT           reads a judge's scores.jsonl
"""

import copy
import io
import json
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from torch import Tensor

import prompts
from assistant.settings import Settings
from assistant.wiring import Services
from models.fusion import OUTPUTS, FusionNetwork
from models.lvlm import SMOLVLM, TransformersLvlm
from models.prompt_learner import FrozenLvlm, PromptLearner
from tools.mdrum.reasoner import ANSWERS
from training.examples import read_jsonl
from training.pictures import features, hffn
from training.pictures.prompt_learner import question, reasoning, view
from training.pictures.sources import kept

SAMPLES, EDITED_HEADLINES, EXPLANATIONS = 32, 30, 60
BATCH, ANSWER_TOKENS = 12, 64


def balanced(count: int) -> list[hffn.Sample]:
    """Test samples of different photos: half real, and half forged faces or out of context."""
    samples, rng = hffn.samples("test"), random.Random(0)
    chosen = []
    sources = sorted({sample.source for sample in samples if sample.forgery})
    rng.shuffle(sources)
    for row, source in enumerate(sources[:count]):
        kinds = [("real",), ("face_swap", "face_edit"), ("real",), ("out_of_context",)][row % 4]
        chosen += [one for one in samples if one.source == source and one.kind in kinds]
    return chosen


def _fake_logit(lvlm: FrozenLvlm, turn: Tensor, past: Any = None) -> float:
    hidden = lvlm.run(torch.cat([turn, lvlm.answer("")])[None], copy.deepcopy(past))
    logits = lvlm.model.lm_head(hidden.last_hidden_state[0, -1])
    return float(logits[lvlm.ids(ANSWERS[True])[0]] - logits[lvlm.ids(ANSWERS[False])[0]])


def _report(name: str, samples: Sequence[hffn.Sample], logits: Sequence[float]) -> None:
    fake = [sample.fake for sample in samples]
    accuracy = balanced_accuracy_score(fake, [logit > 0 for logit in logits])
    area = roc_auc_score(fake, logits)
    print(f"{name}, {len(fake)} samples: balanced accuracy {accuracy:.3f}, AUC {area:.3f}")


def _prompted_turn(lvlm: FrozenLvlm, sample: hffn.Sample) -> Tensor:
    prompt = prompts.render("picture_baseline", headline=sample.headline)
    return lvlm.question(view(lvlm, sample), prompt)


def baseline() -> None:
    """The prompted model beside our head, on the same samples."""
    lvlm, test = FrozenLvlm(), hffn.samples("test")
    edits = {"text_altered": "reversed_headline", "entity_replaced": "replaced_entity"}
    groups = {"fake": balanced(SAMPLES)}
    for output, kind in edits.items():
        sources = sorted(one.source for one in test if one.kind == kind)[:EDITED_HEADLINES]
        groups[output] = [
            one for one in test if one.source in sources and one.kind in ("real", kind)
        ]
    distinct = {(one.picture, one.headline): one for group in groups.values() for one in group}
    logits = {key: _fake_logit(lvlm, _prompted_turn(lvlm, one)) for key, one in distinct.items()}
    for output, group in groups.items():
        _report(f"{output}, prompted", group, [logits[one.picture, one.headline] for one in group])
        ours = FusionNetwork.load()(features.inputs(group)).logits[:, OUTPUTS.index(output)]
        _report(f"{output}, M-DRUM", group, ours.tolist())


def shots() -> None:
    lvlm, learner, network = FrozenLvlm(), PromptLearner.load(), FusionNetwork.load()

    def turn(sample: hffn.Sample) -> Tensor:
        inputs = features.inputs([sample])
        return torch.cat([question(lvlm, sample), learner(network(inputs), inputs.image)[0]])

    train = [sample for sample in hffn.samples("train") if sample.summary]
    kinds = ("face_swap", "real", "out_of_context", "real")
    examples = [[one for one in train if one.kind == kind][row] for row, kind in enumerate(kinds)]
    test = balanced(SAMPLES)
    for count, chain_of_thought in ((0, False), (1, False), (2, False), (4, False), (4, True)):
        past = None
        for example in examples[:count]:
            answer = reasoning(example) if chain_of_thought else ANSWERS[example.fake]
            shown = torch.cat([turn(example), lvlm.answer(f"{answer}<end_of_utterance>\n")])
            past = lvlm.run((shown if past is None else shown[1:])[None], past).cache
        # Only the first turn opens with the start token.
        logits = [_fake_logit(lvlm, turn(one)[bool(count) :], past) for one in test]
        _report(f"{count}-shot{' with reasoning' * chain_of_thought}", test, logits)


def _upload(sample: hffn.Sample) -> bytes:
    file = io.BytesIO()
    Image.fromarray(hffn.render(sample)).save(file, "PNG")
    return file.getvalue()


def _prompted_explanations(samples: Sequence[hffn.Sample]) -> list[str]:
    """On one tile and in batches: its default of up to 17 tiles takes ten times as long."""
    lvlm, answers = TransformersLvlm(SMOLVLM), []
    lvlm.processor.image_processor.do_image_splitting = False
    for start in range(0, len(samples), BATCH):
        batch = samples[start : start + BATCH]
        inputs = lvlm.processor(
            images=[[Image.fromarray(hffn.render(one))] for one in batch],
            text=[
                lvlm.turn(prompts.render("picture_baseline", headline=one.headline))
                for one in batch
            ],
            padding=True,
            padding_side="left",
            return_tensors="pt",
        )
        tokens = lvlm.model.generate(**inputs, max_new_tokens=ANSWER_TOKENS, do_sample=False)
        written = tokens[:, inputs["input_ids"].shape[1] :]
        answers += lvlm.processor.batch_decode(written, skip_special_tokens=True)
    return answers


def explanations(out: str) -> None:
    """Ours and the prompted model's, shuffled, for a judge who sees the truth but not the key."""
    folder, pictures, samples = Path(out), Services(Settings()).pictures, balanced(EXPLANATIONS)
    folder.mkdir(parents=True, exist_ok=True)
    rivals = kept("prompted-explanations", lambda: _prompted_explanations(samples))
    rng, key = random.Random(), []
    with (folder / "blind.jsonl").open("w", encoding="utf-8") as table:
        for sample, rival in zip(samples, rivals, strict=True):
            (folder / f"{sample.source}.png").write_bytes(data := _upload(sample))
            reading = pictures.read(data)
            findings = pictures.inspect(reading, sample.headline)
            ours = pictures.explain(reading, sample.headline, findings).explanation
            texts = {"ours": ours, "prompted": rival.strip()}
            key.append(order := rng.sample(list(texts), 2))
            row = {"image": sample.source, "headline": sample.headline, "truth": sample.clue}
            print(json.dumps(row | {"texts": [texts[name] for name in order]}), file=table)
    (folder / "key.json").write_text(json.dumps(key))


def tally(out: str) -> None:
    """Each line of scores.jsonl holds, for both texts, their exactness, certainty and detail."""
    key, scores = (
        json.loads(Path(out, "key.json").read_text()),
        read_jsonl(Path(out, "scores.jsonl")),
    )
    for name in ("ours", "prompted"):
        rows = [row["scores"][order.index(name)] for order, row in zip(key, scores, strict=True)]
        print(f"{name}: {np.mean(rows):.2f}; by criterion {np.mean(rows, axis=0).round(2)}")


if __name__ == "__main__":
    measures: list[Any] = [baseline, shots, explanations, tally]
    with torch.no_grad():
        {one.__name__: one for one in measures}[sys.argv[1]](*sys.argv[2:])
