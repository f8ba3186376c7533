"""Converter for `load_converted`: writes SmolVLM's vision tower and decoder as int8 ONNX.

python -m models.export_smolvlm OUT MODEL

The graphs are laid out here, not traced: that takes seconds and little memory, and uses ONNX
Runtime's own attention. Its products are scaled block by block, as SmolVLM's few huge activations
need; with one scale for a whole tensor it writes noise.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from transformers import AutoModelForImageTextToText, AutoTokenizer

from models.smolvlm import MOST_TOKENS, VIEW_SIZE

BLOCK = 64
RUNTIME = "com.microsoft"


class _Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._weights: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, shape: list[int | str], kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: Any) -> str:
        if isinstance(value, torch.Tensor):
            value = value.detach().float().numpy()
        name = f"weight{len(self._weights)}"
        self._weights.append(onnx.numpy_helper.from_array(np.asarray(value), name))
        return name

    def __call__(self, operator: str, *inputs: Any, also: Any = (), **attributes: Any) -> str:
        """Adds a node and names its first output. An input that is not a name is a constant."""
        names = [one if isinstance(one, str) else self.constant(one) for one in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output, *also], **attributes))
        return output

    def linear(self, value: str, layer: torch.nn.Linear) -> str:
        blocks = layer.weight.float().view(layer.out_features, -1, BLOCK)
        scales = blocks.abs().amax(-1, keepdim=True).clamp(min=1e-8) / 127
        rounded = (blocks / scales).round_().add_(128).to(torch.uint8).numpy()
        shape = {"K": layer.in_features, "N": layer.out_features, "block_size": BLOCK}
        options: dict[str, Any] = shape | {"bits": 8, "accuracy_level": 4, "domain": RUNTIME}
        product = self("MatMulNBits", value, rounded, scales[..., 0], **options)
        return product if layer.bias is None else self("Add", product, layer.bias)

    def save(self, file: Path, *outputs: str) -> None:
        typed = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, file.stem, self._inputs, typed, self._weights)
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=10)
        # Weights in a file of their own are not held twice while the graph loads.
        onnx.save(model, file, save_as_external_data=True, location=f"{file.stem}.weights")


def _write_vision(tower: Any, connector: Any, file: Path) -> None:
    def norm(value: str, layer: torch.nn.LayerNorm) -> str:
        return add("LayerNormalization", value, layer.weight, layer.bias, epsilon=layer.eps)

    add, patch, width = _Graph(), tower.embeddings.patch_embedding, tower.config.hidden_size
    pixels = add.input("pixels", [1, 3, VIEW_SIZE, VIEW_SIZE])
    grid = add("Conv", pixels, patch.weight, patch.bias, strides=patch.stride)
    hidden = add("Transpose", add("Reshape", grid, [1, width, -1]), perm=[0, 2, 1])
    hidden = add("Add", hidden, tower.embeddings.position_embedding.weight)
    for layer in tower.encoder.layers:
        own, normed = layer.self_attn, norm(hidden, layer.layer_norm1)
        parts = [add.linear(normed, part) for part in (own.q_proj, own.k_proj, own.v_proj)]
        attended = add("MultiHeadAttention", *parts, num_heads=own.num_heads, domain=RUNTIME)
        hidden = add("Add", hidden, add.linear(attended, own.out_proj))
        wide = add.linear(norm(hidden, layer.layer_norm2), layer.mlp.fc1)
        wide = add("FastGelu", wide, domain=RUNTIME)
        hidden = add("Add", hidden, add.linear(wide, layer.mlp.fc2))
    # Each square of patches becomes one token.
    side, square = VIEW_SIZE // patch.stride[0] // connector.scale_factor, connector.scale_factor
    squares = add("Reshape", norm(hidden, tower.post_layernorm), [side, square, side, -1])
    tokens = add("Reshape", add("Transpose", squares, perm=[0, 2, 1, 3]), [side * side, -1])
    add.save(file, add.linear(tokens, connector.modality_projection.proj))


def _write_decoder(decoder: Any, head: torch.nn.Linear, file: Path) -> None:
    def norm(value: str, layer: Any) -> str:
        return add("SimplifiedLayerNormalization", value, layer.weight, epsilon=config.rms_norm_eps)

    add, config = _Graph(), decoder.config
    hidden = add.input("tokens", [1, "new", config.hidden_size])
    last = add.input("last", [1], TensorProto.INT32)  # The place of the last new token.
    length = add("Squeeze", add("Add", last, np.int32(1)))
    turns = decoder.rotary_emb(torch.zeros(1), torch.arange(MOST_TOKENS)[None])
    cosines, sines = (add.constant(part[0, :, : config.head_dim // 2]) for part in turns)
    heads = {"num_heads": config.num_attention_heads, "kv_num_heads": config.num_key_value_heads}
    shape, presents = [1, config.num_key_value_heads, "past", config.head_dim], []
    for depth, layer in enumerate(decoder.layers):
        own, normed = layer.self_attn, norm(hidden, layer.input_layernorm)
        parts = [add.linear(normed, part) for part in (own.q_proj, own.k_proj, own.v_proj)]
        past = [add.input(f"past_{part}{depth}", shape) for part in ("keys", "values")]
        presents += [f"keys{depth}", f"values{depth}"]
        inputs = (*parts, *past, last, length, cosines, sines)
        attended = add(
            "GroupQueryAttention", *inputs, also=presents[-2:], do_rotary=1, domain=RUNTIME, **heads
        )
        hidden = add("Add", hidden, add.linear(attended, own.o_proj))
        normed = norm(hidden, layer.post_attention_layernorm)
        gate = add("QuickGelu", add.linear(normed, layer.mlp.gate_proj), alpha=1.0, domain=RUNTIME)
        wide = add("Mul", gate, add.linear(normed, layer.mlp.up_proj))
        hidden = add("Add", hidden, add.linear(wide, layer.mlp.down_proj))
    final = norm(add("Gather", hidden, np.int64(-1), axis=1), decoder.norm)
    add.save(file, add.linear(final, head), *presents)


@torch.no_grad()
def export(out: Path, name: str) -> None:
    AutoTokenizer.from_pretrained(name).backend_tokenizer.save(str(out / "tokenizer.json"))
    model = AutoModelForImageTextToText.from_pretrained(name, dtype="auto")
    np.save(out / "words.npy", model.get_input_embeddings().weight.half().numpy())
    _write_vision(model.model.vision_model, model.model.connector, out / "vision.onnx")
    _write_decoder(model.model.text_model, model.lm_head, out / "decoder.onnx")


if __name__ == "__main__":
    export(Path(sys.argv[1]), sys.argv[2])
