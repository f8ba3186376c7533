"""Runs a text encoder that `models.export_text` has written, on ONNX Runtime."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

Floats = NDArray[np.float32]
BATCH_TOKENS = 1024
PAIR_TOKENS = 128  # The longest input of an exported DeBERTa classifier.


def open_session(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Ray gives each worker its share of the cores this way, and ONNX Runtime does not read it.
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "").split(",")[0] or 0)
    # Several runtimes take turns on the same cores; a spinning pool would slow the next one.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])


class TextNetwork:
    def __init__(self, folder: Path, max_tokens: int = 256, batch_tokens: int = BATCH_TOKENS):
        self._session = open_session(folder / "model.onnx")
        self._batch_tokens = batch_tokens
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(max_tokens)

    def run(self, inputs: Sequence[str] | Sequence[tuple[str, str]]) -> Floats:
        """One row of output for each text or pair. Inputs of like length are batched."""
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch(list(inputs))]
        longest_first = sorted(range(len(tokens)), key=lambda row: -len(tokens[row]))
        output = np.empty((len(tokens), self._session.get_outputs()[0].shape[1]), np.float32)
        start = 0
        while start < len(tokens):
            width = len(tokens[longest_first[start]])
            rows = longest_first[start : start + max(1, self._batch_tokens // width)]
            ids = np.zeros((len(rows), width), np.int64)
            mask = np.zeros_like(ids)
            for place, row in enumerate(rows):
                ids[place, : len(tokens[row])] = tokens[row]
                mask[place, : len(tokens[row])] = 1
            output[rows] = self._session.run(None, {"ids": ids, "mask": mask})[0]
            start += len(rows)
        return output
