"""Tunes T5 with LoRA. `models.adapters.save_adapter` saves the result; `models.seq2seq` runs it."""

import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, cast

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from models.adapters import save_adapter
from models.seq2seq import FLAN_T5, Vocabulary

Item = TypeVar("Item")
CHECKPOINT_SECONDS = 60
UNSCORED = -100  # The label that transformers gives no loss.


@dataclass(frozen=True)
class Group:
    """One source with all of its targets, so that the encoder reads it once."""

    source: str
    targets: Sequence[tuple[str, str]]  # A prefix, which may be empty and has no loss, and a text.


class Tuner:
    def __init__(
        self, name: str = FLAN_T5, rank: int = 16, first_encoder_layer: int = 6, half: bool = False
    ) -> None:
        """Encoder layers below `first_encoder_layer` stay frozen and cost no backward pass.

        With `half`, `batch_loss` works in bfloat16, which is faster on processors that have it.
        """
        self._half = half
        torch.manual_seed(0)
        self.vocabulary = Vocabulary(AutoTokenizer.from_pretrained(name).backend_tokenizer)
        backbone = AutoModelForSeq2SeqLM.from_pretrained(
            name, dtype=torch.float32, attn_implementation="eager"
        )
        for module in backbone.modules():
            if half and isinstance(module, torch.nn.Linear):
                module.weight = torch.nn.Parameter(module.weight.bfloat16(), requires_grad=False)
        layers = [
            path
            for path, _ in backbone.named_modules()
            if path.rpartition(".")[2] in {"q", "k", "v", "o", "wi_1", "wo"}
            and (path.startswith("decoder") or int(path.split(".")[2]) >= first_encoder_layer)
        ]
        config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=layers)
        self.model = get_peft_model(backbone, config).eval()  # Too few steps to need dropout.

    @torch.no_grad()
    def resume(self, adapter: Path) -> None:
        for name, tensor in load_file(adapter).items():
            layer, _, part = name.rpartition(".")
            module = self.model.base_model.model.get_submodule(layer)
            if part == "down":
                module.lora_A["default"].weight.copy_(tensor)
            else:
                module.lora_B["default"].weight.copy_(tensor.float() / module.scaling["default"])

    def log_probabilities(self, group: Group) -> list[torch.Tensor]:
        """For each target, the log-probability of each of its tokens.

        The targets share one decoder row, masked from each other. T5's positions are relative, so
        this is exact, and no work goes to padding.
        """
        inputs, labels, owners, scored = [], [], [], []
        for number, (prefix, text) in enumerate(group.targets):
            forced = self.vocabulary.ids(prefix)
            ids = [*forced, *self.vocabulary.ids(text), self.vocabulary.end]
            inputs += [self.model.config.decoder_start_token_id, *ids[:-1]]
            labels += ids
            owners += [number] * len(ids)
            scored += [place >= len(forced) for place in range(len(ids))]
        owner = torch.tensor(owners)
        visible = (owner[:, None] == owner[None]).tril()
        logits = self.model(
            input_ids=torch.tensor([self.vocabulary.source_ids(group.source)]),
            decoder_input_ids=torch.tensor([inputs]),
            decoder_attention_mask=torch.where(visible, 0.0, -1e9)[None, None],
            use_cache=False,
        ).logits[0]
        values = -torch.nn.functional.cross_entropy(logits, torch.tensor(labels), reduction="none")
        return [values[(owner == n) & torch.tensor(scored)] for n in range(len(group.targets))]

    def likelihood_loss(self, group: Group) -> torch.Tensor:
        return -torch.cat(self.log_probabilities(group)).mean()

    def batch_loss(self, pairs: Sequence[tuple[str, str]]) -> torch.Tensor:
        """For sources and targets so short that one alone would leave a core idle."""
        words = self.vocabulary
        sources = [torch.tensor(words.source_ids(source)) for source, _ in pairs]
        targets = [torch.tensor([*words.ids(target), words.end]) for _, target in pairs]
        ids = pad_sequence(sources, batch_first=True)
        labels = pad_sequence(targets, batch_first=True, padding_value=UNSCORED)
        with torch.autocast("cpu", enabled=self._half):
            output = self.model(
                input_ids=ids, attention_mask=ids != 0, labels=labels, use_cache=False
            )
        return cast(torch.Tensor, output.loss)

    def fit(
        self,
        items: Sequence[Item],
        loss: Callable[[Item], torch.Tensor],
        out: Path,
        epochs: float = 1,
        minutes: float = float("inf"),
        rate: float = 3e-3,
        batch: int = 2,
        span: tuple[float, float] = (0, 1),
    ) -> int:
        """Train for `epochs` or `minutes`, whichever ends first; returns how many items it saw.

        For supervised training, pass groups and `likelihood_loss`. `out` is saved every minute.
        A run made in pieces gives each its `span` of the falling learning rate.
        """
        trained = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        optimiser = torch.optim.AdamW(trained, rate, (0.9, 0.98), weight_decay=0, fused=True)
        order = _in_like_batches(items, int(epochs) + 1, batch)
        # One item to a core is faster than every core on each item's small matrices.
        threads = torch.get_num_threads()
        workers = ThreadPoolExecutor(
            min(batch, threads),
            initializer=torch.set_num_threads,
            initargs=(max(1, threads // batch),),
        )

        def learn(item: Item) -> float:
            value = loss(item)
            (value / batch).backward()
            return value.item()

        started = saved = time.monotonic()
        seen = 0
        losses: list[float] = []
        while True:
            elapsed = time.monotonic() - started
            progress = max(seen / (epochs * len(items)), elapsed / (60 * minutes))
            if progress >= 1:
                break
            losses += workers.map(learn, order[seen : seen + batch])
            seen += batch
            warmed = min(1, seen / batch / 8)
            left = 1 - span[0] - progress * (span[1] - span[0])
            optimiser.param_groups[0]["lr"] = rate * warmed * min(1, 1.5 * left)
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                print(
                    f"{progress:.0%}: {seen} seen, loss {sum(losses) / len(losses):.3f}", flush=True
                )
                save_adapter(self.model, out)
                saved, losses = time.monotonic(), []
        workers.shutdown()
        torch.set_num_threads(threads)
        save_adapter(self.model, out)
        return seen


def _in_like_batches(items: Sequence[Item], epochs: int, batch: int) -> list[Item]:
    """Shuffled, but with items of like length together, so that no core waits for another."""
    chance = random.Random(0)
    drawn = [item for _ in range(epochs) for item in chance.sample(items, len(items))]
    order: list[Item] = []
    for start in range(0, len(drawn), 16 * batch):
        window = sorted(drawn[start : start + 16 * batch], key=lambda item: len(str(item)))
        batches = [window[first : first + batch] for first in range(0, len(window), batch)]
        order += [item for each in chance.sample(batches, len(batches)) for item in each]
    return order
