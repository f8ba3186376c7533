"""The format of our adapters: one safetensors file of LoRA factors and whole tensors."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file


def save_adapter(model: torch.nn.Module, file: Path) -> None:
    """Save what a peft model trains: its LoRA factors, scale folded in, and unfrozen tensors."""
    from peft.tuners.lora import LoraLayer

    tensors = {}
    for name, module in model.named_modules():
        if isinstance(module, LoraLayer):
            factors = dict(module.named_parameters())
            tensors[f"{name}.down"] = factors["lora_A.default.weight"]
            tensors[f"{name}.up"] = factors["lora_B.default.weight"] * module.scaling["default"]
    for name, parameter in model.named_parameters():
        if parameter.requires_grad and "lora_" not in name:
            tensors[name.replace(".base_layer", "")] = parameter
    plain = {
        name.removeprefix("base_model.model."): tensor.detach().half().cpu().contiguous()
        for name, tensor in tensors.items()
    }
    save_file(plain, file)


@torch.no_grad()
def merge_adapter(model: torch.nn.Module, file: Path) -> None:
    """Fold a saved adapter into the backbone that it was trained on."""
    tensors = {name: tensor.float() for name, tensor in load_file(file).items()}
    for name, tensor in tensors.items():
        layer, _, part = name.rpartition(".")
        if part == "up":
            model.get_parameter(f"{layer}.weight").add_(tensor @ tensors[f"{layer}.down"])
        elif part != "down":
            model.get_parameter(name).copy_(tensor)
