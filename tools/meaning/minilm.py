"""The published sentence model: the teacher of Spektra's word vectors, and mem0's embedder in the benchmark."""

from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"  # Apache-2.0
DIMENSIONS = 384


def fetch() -> Path:
    """The folder that holds the model, downloaded if need be."""
    hf_hub_download(MODEL, "onnx/model_quantized.onnx")
    return Path(hf_hub_download(MODEL, "tokenizer.json")).parent


class MiniLM:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / "onnx/model_quantized.onnx", options)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = None  # the file asks for 128 tokens whatever the length
        self._tokenizer = tokenizer.compile()

    def embed(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(text).ids])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, feed)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
