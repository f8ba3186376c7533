"""Tunes MPNet with LoRA to tell what a message asks for, and which of its words were pasted.

A frozen sentence embedding is mostly about a message's topic, which says little of its purpose.
"""

import random
import time
from collections.abc import Sequence
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from peft.tuners.lora import LoraLayer
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from assistant.conversation.message import Situation, abridged, read_words, state_features
from assistant.conversation.plan import INTENT_OF
from assistant.conversation.planner import ADAPTER, BACKBONE, MESSAGE_HEAD, WORD_HEAD
from models.adapters import save_adapter
from training.head import save_head
from training.planner.examples import Example, Situations, carriers, varied

BATCH = 32
RANK = 16
TUNED_LAYERS = r"encoder.layer.([4-9]|1[01])\..*\.(q|v|o|dense)"
SCALE = 12  # Unit-length vectors need large weights to give confident logits.
ADAPTER_RATE, HEAD_RATE = 1.5e-3, 2.5e-3
WARM_UP = 0.05
TAG_WEIGHT = 3  # A tag is absent from most messages that could carry it.
FIRST_LOOK = 12


class Network(torch.nn.Module):
    """`Planner.read` is the same computation in NumPy."""

    def __init__(self, examples: list[Example]) -> None:
        super().__init__()
        self.actions = sorted({example.action for example in examples})
        self.tags = carriers(examples)
        self.situations = Situations(examples)
        self.tokenizer = AutoTokenizer.from_pretrained(BACKBONE)
        backbone = AutoModel.from_pretrained(
            BACKBONE, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0
        )
        lora = LoraConfig(r=RANK, lora_alpha=RANK, target_modules=TUNED_LAYERS)
        self.encoder = get_peft_model(backbone, lora)
        # Autocast would convert each frozen weight again at every step.
        for layer in backbone.modules():
            if isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
                layer.bfloat16()
            elif isinstance(layer, LoraLayer):
                layer.cast_input_dtype_enabled = False
        width, outputs = 2 * backbone.config.hidden_size, len(self.actions) + len(self.tags)
        self.word_head = torch.nn.Linear(width, 2)
        self.state = torch.nn.Linear(len(state_features("", Situation())), outputs)
        self.meanings = torch.nn.Parameter(torch.zeros(outputs, width))
        for parameter in (*self.word_head.parameters(), *self.state.parameters()):
            torch.nn.init.zeros_(parameter)
        intents = [INTENT_OF[action] for action in self.actions]
        self.same_intent = torch.tensor([[one == other for one in intents] for other in intents])
        self.carries = torch.tensor(
            [[action in among for among in self.tags.values()] for action in self.actions]
        )

    @torch.no_grad()
    def start_at_centres(self, examples: list[Example]) -> None:
        """Starting each output at its examples' centre saves an epoch or two."""
        groups = [[each for each in examples if each.action == name] for name in self.actions]
        groups += [[each for each in examples if name in each.tags] for name in self.tags]
        looks = [group[:: max(1, len(group) // FIRST_LOOK)] for group in groups]
        centres = torch.stack([self.read(look)[0].mean(0) for look in looks])
        self.meanings.copy_(0.7 * functional.normalize(centres - centres.mean(0)))
        self.state.bias.copy_(-SCALE * self.meanings @ centres.mean(0))
        self.state.bias[len(self.actions) :] -= 2

    def read(self, batch: Sequence[Example]) -> tuple[Any, Any, Any]:
        """Each message's vector, each word's log-odds of being pasted, and which words exist."""
        texts = [[word.text for word in read_words(example.message)] for example in batch]
        tokens = self.tokenizer(texts, is_split_into_words=True, padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            layers = self.encoder(**tokens, output_hidden_states=True).hidden_states
        states = torch.cat([layers[len(layers) // 2], layers[-1]], dim=-1).float()
        owners = torch.tensor(
            [[-1 if word is None else word for word in each.word_ids] for each in tokens.encodings]
        )
        belongs = (torch.arange(max(map(len, texts)))[:, None] == owners[:, None]).float()
        exists = belongs.sum(2) > 0
        words = belongs @ states / belongs.sum(2, keepdim=True).clamp(min=1)
        pasted, importance = self.word_head(words).unbind(2)
        pooled = (importance.masked_fill(~exists, -1e4).softmax(1)[:, None] @ words)[:, 0]
        return functional.normalize(pooled.unflatten(1, (2, -1)), dim=2).flatten(1), pasted, exists

    def loss(self, batch: Sequence[Example], chance: random.Random) -> Any:
        vectors, pasted, exists = self.read(batch)
        states = [state_features(e.message, self.situations.likely(e, chance)) for e in batch]
        logits = SCALE * functional.dropout(vectors, 0.15) @ self.meanings.T
        logits = logits + self.state(torch.tensor(states, dtype=torch.float32))
        actions, tags = logits.split([len(self.actions), len(self.tags)], dim=1)
        wanted = torch.tensor([self.actions.index(example.action) for example in batch])
        right_intent = (actions.softmax(1) * self.same_intent[wanted]).sum(1)
        has = torch.tensor([[float(tag in each.tags) for tag in self.tags] for each in batch])
        tag_losses = functional.binary_cross_entropy_with_logits(
            tags, has, pos_weight=torch.tensor(TAG_WEIGHT), reduction="none"
        )
        marks = [torch.tensor(each.pasted_words, dtype=torch.float32) for each in batch]
        word_losses = functional.binary_cross_entropy_with_logits(
            pasted, pad_sequence(marks, batch_first=True), reduction="none"
        )
        return (
            functional.cross_entropy(actions, wanted, label_smoothing=0.05)
            - 0.5 * right_intent.log().mean()
            + 0.4 * (tag_losses * self.carries[wanted]).sum(1).mean()
            + 0.15 * (word_losses * exists).sum(1).mean()
        )

    @torch.no_grad()
    def save(self) -> None:
        save_adapter(self.encoder, ADAPTER)
        layer = (self.word_head.weight.T.numpy(), self.word_head.bias.numpy())
        save_head(WORD_HEAD, [layer], ["pasted", "importance"])
        weight = torch.cat([SCALE * self.meanings, self.state.weight], dim=1).T
        layer = (weight.numpy(), self.state.bias.detach().numpy())
        save_head(MESSAGE_HEAD, [layer], [*self.actions, *self.tags])


def batches(examples: list[Example], tokenizer: Any, chance: random.Random) -> list[list[Example]]:
    """Messages of roughly one length go together, so that little of a batch is padding."""
    tokens = tokenizer([abridged(example.message) for example in examples])["input_ids"]
    lengths = [len(each) * chance.uniform(0.95, 1.05) for each in tokens]
    ordered = [examples[place] for place in sorted(range(len(examples)), key=lengths.__getitem__)]
    found = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return chance.sample(found, len(found))


def tune(examples: list[Example], posts: list[Example], epochs: int, minutes: float) -> None:
    """The learning rate reaches zero with the last epoch or the last minute, whichever is first."""
    torch.manual_seed(0)
    chance = random.Random(0)
    network = Network(examples).train()
    network.start_at_centres(examples)
    adapter = [each for each in network.encoder.parameters() if each.requires_grad]
    groups = [
        {"params": adapter, "peak": ADAPTER_RATE},
        {"params": [network.meanings, *network.word_head.parameters()], "peak": HEAD_RATE},
        {"params": network.state.parameters(), "peak": HEAD_RATE * 7},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    steps = [
        batch
        for _ in range(epochs)
        for batch in batches(varied(examples, posts, chance), network.tokenizer, chance)
    ]
    started, losses = time.monotonic(), []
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
        losses.append(loss.item())
        if step % 100 == 0:
            recent = sum(losses[-100:]) / len(losses[-100:])
            print(f"step {step} of {len(steps)}, {done:.0%} done: loss {recent:.2f}", flush=True)
    network.save()
