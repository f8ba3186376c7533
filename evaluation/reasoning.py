"""Measures the LVLM: prompted alone, with the prompt learner, and with examples (section 5).

python -m evaluation.reasoning [baseline] [shots] [conversion]
"""

import random
import sys
from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import prompts
from models.fusion import OUTPUTS, FusionNetwork
from models.prompt_learner import PromptLearner
from models.smolvlm import Past
from models.text_network import Floats
from tools.mdrum.reasoner import ANSWERS
from training.pictures import features, hffn
from training.pictures.frozen_lvlm import FrozenLvlm
from training.pictures.prompt_learner import question, reasoning, smolvlm, view

SAMPLES, EDITED_HEADLINES = 32, 30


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


def _fake_logit(logits: Floats) -> float:
    """From the logits of the answer's first word."""
    return float(logits[smolvlm.ids(ANSWERS[True])[0]] - logits[smolvlm.ids(ANSWERS[False])[0]])


def _asked(turn: Floats, past: Past | None = None) -> float:
    return _fake_logit(smolvlm.read(np.vstack([turn, smolvlm.answer("")]), past).logits)


def _report(name: str, samples: Sequence[hffn.Sample], logits: Sequence[float]) -> None:
    fake = [sample.fake for sample in samples]
    accuracy = balanced_accuracy_score(fake, [logit > 0 for logit in logits])
    area = roc_auc_score(fake, logits)
    print(f"{name}, {len(fake)} samples: balanced accuracy {accuracy:.3f}, AUC {area:.3f}")


def _prompted_turn(sample: hffn.Sample) -> Floats:
    prompt = prompts.render("picture_baseline", headline=sample.headline)
    return smolvlm.question(view(sample), prompt)


def baseline() -> None:
    """The prompted model beside our head, on the same samples."""
    test = hffn.samples("test")
    edits = {"text_altered": "reversed_headline", "entity_replaced": "replaced_entity"}
    groups = {"fake": balanced(SAMPLES)}
    for output, kind in edits.items():
        sources = sorted(one.source for one in test if one.kind == kind)[:EDITED_HEADLINES]
        groups[output] = [
            one for one in test if one.source in sources and one.kind in ("real", kind)
        ]
    distinct = {(one.picture, one.headline): one for group in groups.values() for one in group}
    logits = {key: _asked(_prompted_turn(one)) for key, one in distinct.items()}
    for output, group in groups.items():
        _report(f"{output}, prompted", group, [logits[one.picture, one.headline] for one in group])
        ours = FusionNetwork.load()(features.inputs(group)).logits[:, OUTPUTS.index(output)]
        _report(f"{output}, M-DRUM", group, ours.tolist())


def _learned(sample: hffn.Sample) -> Floats:
    inputs = features.inputs([sample])
    learned: Floats = PromptLearner.load()(FusionNetwork.load()(inputs), inputs.image)[0].numpy()
    return learned


def shots() -> None:
    def turn(sample: hffn.Sample) -> Floats:
        return np.vstack([question(sample), _learned(sample)])

    train = [sample for sample in hffn.samples("train") if sample.summary]
    kinds = ("face_swap", "real", "out_of_context", "real")
    examples = [[one for one in train if one.kind == kind][row] for row, kind in enumerate(kinds)]
    test = balanced(SAMPLES)
    turns = [*map(turn, test)]
    for count, chain_of_thought in ((0, False), (1, False), (2, False), (4, False), (4, True)):
        past = None
        for example in examples[:count]:
            answer = reasoning(example) if chain_of_thought else ANSWERS[example.fake]
            shown = np.vstack([turn(example), smolvlm.answer(f"{answer}<end_of_utterance>\n")])
            past = smolvlm.read(shown if past is None else shown[1:], past)
        # Only the first turn opens with the start token.
        logits = [_asked(one[bool(count) :], past) for one in turns]
        _report(f"{count}-shot{' with reasoning' * chain_of_thought}", test, logits)


def conversion() -> None:
    """The int8 model beside the original, both from the pixels on, with the learned prompts."""
    original, test, theirs, ours = FrozenLvlm(), balanced(SAMPLES), [], []
    for sample in test:
        seen = original.view(Image.fromarray(hffn.render(sample)))
        asked, learned = (
            smolvlm.question(seen, prompts.render("picture_question")),
            _learned(sample),
        )
        turn = np.vstack([asked, learned, smolvlm.answer("")])
        theirs.append(_fake_logit(original.read(torch.from_numpy(turn)[None])[0][0, 0].numpy()))
        ours.append(_asked(np.vstack([question(sample), learned])))
    _report("float32", test, theirs)
    _report("int8", test, ours)
    print(f"The same verdict: {np.mean(np.sign(ours) == np.sign(theirs)):.1%}")


if __name__ == "__main__":
    with torch.no_grad():
        for chosen in sys.argv[1:]:
            {one.__name__: one for one in (baseline, shots, conversion)}[chosen]()
