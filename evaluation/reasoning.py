"""Measures the LVLM: prompted alone, with the prompt learner, and with examples (section 5).

python -m evaluation.reasoning baseline | shots | time
python -m evaluation.reasoning explanations OUT    writes pictures, blind.jsonl and key.json
"""

import copy
import io
import json
import random
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

import torch
from PIL import Image
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from torch import Tensor

import prompts
from assistant.settings import Settings
from assistant.wiring import Services
from models.fusion import FusionNetwork
from models.lvlm import SMOLVLM, TransformersLvlm
from models.prompt_learner import FrozenLvlm, PromptLearner
from tools.mdrum.reasoner import ANSWERS
from training.pictures import features, hffn
from training.pictures.prompt_learner import question, reasoning, view

SAMPLES, EXPLANATIONS = 40, 20


def balanced(count: int) -> list[hffn.Sample]:
    """Test samples of different photos: half real, and half forged faces or out of context."""
    samples, rng = hffn.samples("test"), random.Random(0)
    chosen = []
    sources = sorted({sample.source for sample in samples if sample.forgery and sample.domain})
    for row, source in enumerate(rng.sample(sources, count)):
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
    lvlm, test = FrozenLvlm(), hffn.samples("test")
    groups = {"face and out of context": balanced(SAMPLES)}
    for kind in ("reversed_headline", "replaced_entity"):
        sources = {sample.source for sample in test if sample.kind == kind}
        groups[kind] = [one for one in test if one.source in sources and one.kind in ("real", kind)]
    distinct = {(one.picture, one.headline): one for group in groups.values() for one in group}
    logits = {key: _fake_logit(lvlm, _prompted_turn(lvlm, one)) for key, one in distinct.items()}
    for name, group in groups.items():
        _report(f"prompted, {name}", group, [logits[one.picture, one.headline] for one in group])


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


def explanations(out: str) -> None:
    """Ours and the prompted model's, shuffled, for a judge who sees the truth but not the key."""
    folder, pictures, prompted = Path(out), Services(Settings()).pictures, TransformersLvlm(SMOLVLM)
    prompted.processor.image_processor.do_image_splitting = False
    folder.mkdir(parents=True, exist_ok=True)
    rng, key = random.Random(), []
    with (folder / "blind.jsonl").open("w", encoding="utf-8") as table:
        for sample in balanced(EXPLANATIONS):
            (folder / f"{sample.picture}.png").write_bytes(data := _upload(sample))
            reading = pictures.read(data)
            findings = pictures.inspect(reading, sample.headline)
            prompt = prompts.render("picture_baseline", headline=sample.headline)
            texts = {
                "ours": pictures.explain(reading, sample.headline, findings).explanation,
                "prompted": prompted.ask(reading.picture, prompt, 48),
            }
            key.append(order := rng.sample(list(texts), 2))
            row = {"image": sample.picture, "headline": sample.headline, "truth": sample.clue}
            print(
                json.dumps(row | {"texts": [texts[name] for name in order]}), file=table, flush=True
            )
    (folder / "key.json").write_text(json.dumps(key))


def timing() -> None:
    pictures, prompted = Services(Settings()).pictures, TransformersLvlm(SMOLVLM)
    found, whole, plain = [], [], []
    for row, sample in enumerate(balanced(6)):
        data, start = _upload(sample), time.perf_counter()
        reading = pictures.read(data)
        findings = pictures.inspect(reading, sample.headline)
        found.append(time.perf_counter() - start)
        pictures.explain(reading, sample.headline, findings)
        whole.append(time.perf_counter() - start)
        if row < 2:
            start = time.perf_counter()
            prompted.ask(
                reading.picture, prompts.render("picture_baseline", headline=sample.headline), 48
            )
            plain.append(time.perf_counter() - start)
    print(f"findings {median(found[1:]):.1f} s; whole answer {median(whole[1:]):.1f} s")
    print(f"SmolVLM prompted with its defaults {plain[1]:.1f} s")


if __name__ == "__main__":
    measures: dict[str, Any] = {
        "baseline": baseline,
        "shots": shots,
        "explanations": explanations,
        "time": timing,
    }
    with torch.no_grad():
        measures[sys.argv[1]](*sys.argv[2:])
