"""Trains the judge's LoRA adapter on a filled library: python -m training.judge.train"""

import random
import shutil
import statistics
import time
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoTokenizer, get_linear_schedule_with_warmup

from assistant.settings import Settings
from assistant.wiring import Services
from models.adapters import save_adapter
from models.classifier import load_classifier
from models.embedder import Embedder
from models.text_network import PAIR_TOKENS
from retrieval.library import Library
from tools.verdict.judge import ADAPTER, BACKBONE, LABELS
from training.judge.pairs import (
    Pair,
    amid_small_talk,
    dressed_pairs,
    first_pairs,
    hard_pairs,
    with_context,
)
from training.judge.swaps import swapped_pairs

BATCH = 16
LEARNING_RATES = (5e-4, 3e-4, 1.5e-4, 4e-4, 2e-4)  # One for each round.
NAMES_ROUND = 2
REHEARSED = 700  # First-round pairs that the second repeats.
TUNED_LAYERS = list(range(4, 12))  # Leaving the lowest alone saves a sixth of each step.
SWAPS = 450
CHECKPOINT_STEPS = 20


def batches(pairs: list[Pair], chance: random.Random) -> list[list[Pair]]:
    """Pairs of like length go together, so that little time is spent on padding."""
    ordered = sorted(pairs, key=lambda p: len(p.passage) + len(p.claim) + chance.gauss(0, 6))
    groups = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    chance.shuffle(groups)
    return groups


def adapted_backbone() -> Any:
    config = LoraConfig(
        r=16,
        lora_alpha=32,
        target_modules=["query_proj", "key_proj", "value_proj", "dense"],
        layers_to_transform=TUNED_LAYERS,
    )
    model = get_peft_model(load_classifier(BACKBONE), config)
    model.base_model.model.classifier.requires_grad_(True)
    return model.eval()  # One pass over the data cannot overfit, and dropout is slow on a CPU.


def rounds(library: Library, embedder: Embedder) -> list[list[list[Pair]]]:
    """The batches of each round: broad examples, hard ones, changed names, all of them
    beside dressed posts, then chatty letters."""
    chance = random.Random(0)
    first = [pair for pair in first_pairs(library) if not pair.held_out]
    broad = batches(with_context(first, chance), chance)
    hard = [pair for pair in hard_pairs(library) if not pair.held_out]
    second = batches(hard + with_context(chance.sample(first, REHEARSED), chance), chance)
    some = chance.sample(first + hard, 4000)
    twins = swapped_pairs(some, list(library.checks()), embedder, chance)[:SWAPS]
    third = [pair for twin in twins for pair in twin] + chance.sample(hard, REHEARSED)
    named = batches(third, chance)
    dressed = [pair for pair in dressed_pairs(library, chance) if not pair.held_out]
    twins = swapped_pairs(dressed, list(library.checks()), embedder, chance)
    swapped = [changed for _, changed in chance.sample(twins, 2 * SWAPS)]
    earlier = with_context(chance.sample(first, 3000), chance) + chance.sample(hard, 3000)
    fourth = batches(dressed + swapped + earlier, chance)
    letters = amid_small_talk(chance.sample(dressed + earlier, 1700), chance)
    fifth = batches(letters + chance.sample(dressed + swapped + earlier, 1400), chance)
    return [broad, second, named, fourth, fifth]


def fit(model: Any, steps: list[list[Pair]], learning_rate: float, checkpoint: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(BACKBONE)
    trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), learning_rate)
    schedule = get_linear_schedule_with_warmup(optimizer, 20, len(steps))
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        schedule.load_state_dict(saved["schedule"])
    losses, started = [], time.monotonic()
    for step, batch in list(enumerate(steps, 1))[schedule.last_epoch :]:
        inputs = tokenizer(
            [pair.passage for pair in batch],
            [pair.claim for pair in batch],
            padding=True,
            truncation=True,
            max_length=PAIR_TOKENS,
            return_tensors="pt",
        )
        labels = torch.tensor([LABELS.index(pair.label) for pair in batch])
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            loss = torch.nn.functional.cross_entropy(model(**inputs).logits, labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % CHECKPOINT_STEPS == 0 or step == len(steps):
            state = {"optimizer": optimizer.state_dict(), "schedule": schedule.state_dict()}
            torch.save({"weights": trained, **state}, checkpoint)
            recent = statistics.mean(losses[-CHECKPOINT_STEPS:])
            elapsed = time.monotonic() - started
            print(f"step {step}/{len(steps)} loss {recent:.3f} {elapsed:.0f} s", flush=True)


def main() -> None:
    services = Services(Settings())
    services.library.fill()
    torch.manual_seed(0)
    model = adapted_backbone()
    folder = services.settings.cache / "training" / "judge"
    folder.mkdir(parents=True, exist_ok=True)
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    for number, steps in enumerate(rounds(services.library, services.embedder)):
        before = [parameter.detach().clone() for parameter in trained]
        fit(model, steps, LEARNING_RATES[number], folder / f"round-{number}.pt")
        # Taken whole, that round also rejects nicknames and abbreviations, so half of it is kept.
        if number == NAMES_ROUND:
            for parameter, earlier in zip(trained, before, strict=True):
                parameter.data.lerp_(earlier, 0.5)
    save_adapter(model, ADAPTER)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
