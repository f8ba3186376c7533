"""Turns examples into T5's sources and targets, and packs several into one row."""

import random
from collections import Counter
from collections.abc import Sequence

import torch

from tools.frames.implications import CONTROLS, is_copy, source
from tools.misinfocorrect.words import strangers
from training.frames.corpus import Example
from training.seq2seq import Group, Tuner

MOST_WORDS = 12
PACK = 4


def names(examples: Sequence[Example]) -> dict[str, str]:
    """Words that running text nearly always capitalises, by their lower case."""
    counts: Counter[str] = Counter()
    for example in examples:
        words = [word.strip(".,:;'\"") for word in example.passage.spoken.split()]
        if sum(word.islower() for word in words) > len(words) / 2:
            counts.update(words[1:])
    return {
        word.lower(): word
        for word, count in counts.items()
        if count > 4 * counts[word.lower()] and not word.lower().startswith(("covid", "corona"))
    }


def group(example: Example, capitals: dict[str, str], chance: random.Random) -> Group:
    """One annotation of each dimension, of those that the product would be willing to show.

    The corpus is in lower case; with capitals, an invented name can be recognised at run time.
    """
    # A frame explains why a post works, so a reader who just dismisses it is no lesson.
    dismissed = example.source == "written" and example.gold == example.perceived == "misinfo"
    targets = []
    for dimension, control in CONTROLS.items():
        if dismissed and dimension != "writer_intent":
            continue
        annotations = getattr(example, dimension)
        if example.source == "mrf":
            annotations = [" ".join(capitals.get(w, w) for w in a.split()) for a in annotations]
        if dimension == "reader_perception":
            annotations = [a.removeprefix("feel ") for a in annotations if a.startswith("feel ")]
        good = [
            annotation
            for annotation in annotations
            if len(annotation.split()) <= MOST_WORDS
            and not strangers(f"that {annotation}", [example.text])
            and not (dimension == "writer_intent" and is_copy(annotation, example.text))
        ]
        if good:
            targets.append((control, chance.choice(good)))
    return Group(source(example.passage.spoken, example.topic), targets)


def chained(group: Group) -> Group:
    """The action follows the feeling in one output, so that the two agree."""
    intent, feel, may = CONTROLS.values()
    said = dict(group.targets)
    targets = [(intent, said[intent])] if intent in said else []
    if feel in said and may in said:
        targets.append((feel, f"{said[feel]} {may} {said[may]}"))
    return Group(group.source, targets)


def packed(groups: Sequence[Group]) -> list[list[Group]]:
    taught = [each for each in groups if each.targets]
    return [taught[start : start + PACK] for start in range(0, len(taught), PACK)]


def packed_loss(tuner: Tuner, pack: Sequence[Group]) -> torch.Tensor:
    """`Tuner.likelihood_loss` over several groups at once, masked from each other.

    A headline alone is too few rows to keep a processor busy.
    """
    words, model = tuner.vocabulary, tuner.model
    read = [(n, token) for n, each in enumerate(pack) for token in words.source_ids(each.source)]
    written = []
    targets = [(number, target) for number, each in enumerate(pack) for target in each.targets]
    for line, (number, (control, text)) in enumerate(targets):
        forced = [model.config.decoder_start_token_id, *words.ids(control)]
        ids = [*forced, *words.ids(text), words.end]
        labels = [-100] * (len(forced) - 1) + ids[len(forced) :]
        written += [(number, line, *pair) for pair in zip(ids, labels, strict=False)]
    read_by, sources = torch.tensor(read).T
    written_by, lines, inputs, outputs = torch.tensor(written).T

    def mask(visible: torch.Tensor) -> torch.Tensor:
        return torch.where(visible, 0.0, -1e9)[None, None]

    logits = model(
        encoder_outputs=model.get_encoder()(
            input_ids=sources[None], attention_mask=mask(read_by[:, None] == read_by)
        ),
        attention_mask=mask(written_by[:, None] == read_by),
        decoder_input_ids=inputs[None],
        decoder_attention_mask=mask((lines[:, None] == lines).tril()),
        use_cache=False,
    ).logits[0]
    return torch.nn.functional.cross_entropy(logits, outputs)
