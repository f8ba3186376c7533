"""Trains the judge's LoRA adapter on a filled library: python -m training.judge.train"""

import random
import time
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoTokenizer, get_linear_schedule_with_warmup

from assistant.settings import Settings
from assistant.wiring import Services
from models.adapters import save_adapter
from models.classifier import load_classifier
from models.text_network import PAIR_TOKENS
from tools.verdict.judge import ADAPTER, BACKBONE, LABELS
from training.judge.pairs import Pair, load_pairs, with_context

BATCH = 16
LEARNING_RATE = 5e-4
TUNED_LAYERS = list(range(4, 12))  # Leaving the lowest alone saves a sixth of each step.
CHECKPOINT_STEPS = 50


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


def main() -> None:
    services = Services(Settings())
    services.library.fill()
    chance = random.Random(0)
    torch.manual_seed(0)
    pairs = [pair for pair in load_pairs(services.library) if not pair.held_out]
    steps = batches(with_context(pairs, chance), chance)
    tokenizer, model = AutoTokenizer.from_pretrained(BACKBONE), adapted_backbone()
    trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), LEARNING_RATE)
    schedule = get_linear_schedule_with_warmup(optimizer, 20, len(steps))
    checkpoint = services.settings.cache / "training" / "judge.pt"
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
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
        loss = torch.nn.functional.cross_entropy(model(**inputs).logits, labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % CHECKPOINT_STEPS == 0:
            state = {"optimizer": optimizer.state_dict(), "schedule": schedule.state_dict()}
            torch.save({"weights": trained, **state}, checkpoint)
            recent = sum(losses[-CHECKPOINT_STEPS:]) / CHECKPOINT_STEPS
            elapsed = time.monotonic() - started
            print(f"step {step}/{len(steps)} loss {recent:.3f} {elapsed:.0f} s", flush=True)
    save_adapter(model, ADAPTER)
    checkpoint.unlink()


if __name__ == "__main__":
    main()
