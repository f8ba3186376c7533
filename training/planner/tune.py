"""Tunes MiniLM with LoRA to tell what a message asks for, together with the action head.

A frozen sentence embedding is mostly about a message's topic, which says little of its purpose.
"""

import random
import time
from collections.abc import Sequence
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from assistant.conversation.message import Situation, abridged, state_features
from assistant.conversation.plan import INTENT_OF
from assistant.conversation.planner import ACTION_HEAD, ADAPTER
from models.adapters import save_adapter
from models.embedder import MINILM, Embedder
from models.tuned_embedder import TunedEmbedder
from training.head import save_head
from training.planner.examples import Example, likely_situation, varied

BATCH = 24
SCALE = 16  # Unit-length embeddings need large weights to give confident logits.
RATE = 3e-3
WARM_UP = 0.05


class Network(torch.nn.Module):
    def __init__(self, examples: Sequence[Example], start: Embedder) -> None:
        super().__init__()
        self.actions = sorted({example.action for example in examples})
        self.tags = sorted({tag for example in examples for tag in example.tags})
        self.tokenizer = AutoTokenizer.from_pretrained(MINILM)
        backbone = AutoModel.from_pretrained(MINILM, attention_probs_dropout_prob=0.0)
        layers = r"encoder.*\.(query|key|value|dense)"
        self.encoder = get_peft_model(
            backbone, LoraConfig(r=10, lora_alpha=10, target_modules=layers)
        )
        vectors = torch.from_numpy(start.embed([abridged(each.message) for each in examples]))
        # Starting each output at its examples' centre saves an epoch or two.
        members = [[each.action == action for each in examples] for action in self.actions]
        members += [[tag in each.tags for each in examples] for tag in self.tags]
        centres = torch.stack([vectors[torch.tensor(rows)].mean(0) for rows in members])
        self.words = torch.nn.Parameter(functional.normalize(centres - vectors.mean(0)))
        self.state = torch.nn.Linear(len(state_features("", Situation())), len(centres))
        torch.nn.init.zeros_(self.state.weight)
        self.state.bias.data[len(self.actions) :] = -5
        intents = [INTENT_OF[action] for action in self.actions]
        self.same_intent = torch.tensor([[one == other for one in intents] for other in intents])

    def loss(self, batch: Sequence[Example], chance: random.Random) -> Any:
        texts = [abridged(example.message) for example in batch]
        tokens = self.tokenizer(texts, padding=True, return_tensors="pt")
        hidden = self.encoder(**tokens).last_hidden_state * tokens["attention_mask"].unsqueeze(-1)
        states = [state_features(each.message, likely_situation(each, chance)) for each in batch]
        logits = SCALE * functional.normalize(hidden.sum(1)) @ self.words.T
        logits = logits + self.state(torch.tensor(states, dtype=torch.float32))
        actions, tags = logits.split([len(self.actions), len(self.tags)], dim=1)
        wanted = torch.tensor([self.actions.index(example.action) for example in batch])
        has = torch.tensor([[float(tag in each.tags) for tag in self.tags] for each in batch])
        right_intent = (actions.softmax(1) * self.same_intent[wanted]).sum(1)
        return (
            functional.cross_entropy(actions, wanted, label_smoothing=0.05)
            - 0.5 * right_intent.log().mean()
            + 0.5 * functional.binary_cross_entropy_with_logits(tags, has) * len(self.tags)
        )

    def resume(self) -> None:
        """Go on from the saved adapter. Its scale is 1, so its factors load as they are."""
        for name, tensor in load_file(ADAPTER).items():
            factor = name.replace(".down", ".lora_A").replace(".up", ".lora_B")
            self.encoder.get_parameter(f"base_model.model.{factor}.default.weight").data.copy_(
                tensor
            )

    def save(self) -> None:
        save_adapter(self.encoder, ADAPTER)
        count = len(self.actions)
        weight = torch.cat([SCALE * self.words, self.state.weight], dim=1)[:count].T
        layer = (weight.detach().numpy(), self.state.bias[:count].detach().numpy())
        save_head(ACTION_HEAD, [layer], self.actions)


def batches(examples: list[Example], chance: random.Random) -> list[list[Example]]:
    """Messages of roughly one length go together, which halves the padding."""
    ordered = sorted(examples, key=lambda each: len(each.message) * chance.uniform(0.7, 1.4))
    found = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return chance.sample(found, len(found))


def tune(
    examples: list[Example], posts: list[str], start: Embedder, epochs: int, minutes: float
) -> None:
    """The learning rate reaches zero with the last epoch or the last minute, whichever is first."""
    torch.manual_seed(0)
    chance = random.Random(0)
    network = Network(examples, start).train()
    if isinstance(start, TunedEmbedder):
        network.resume()
    groups = [
        {"params": [p for p in network.encoder.parameters() if p.requires_grad], "peak": RATE},
        {"params": [network.words], "peak": RATE / 2},
        {"params": network.state.parameters(), "peak": RATE * 7},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    steps = [
        batch for _ in range(epochs) for batch in batches(varied(examples, posts, chance), chance)
    ]
    started = time.monotonic()
    for step, batch in enumerate(steps):
        done = max(step / len(steps), (time.monotonic() - started) / (60 * minutes))
        if done >= 1:
            break
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(done / WARM_UP, 1 - done)
        loss = network.loss(batch, chance)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
        if step % 100 == 0:
            print(
                f"step {step} of {len(steps)}, {done:.0%} done: loss {loss.item():.2f}", flush=True
            )
    network.save()
