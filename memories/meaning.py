"""Sentences as vectors, worked out on this server, so that memories can be ranked for a question."""

import logging
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

logger = logging.getLogger(__name__)

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
DIMENSIONS = 384


def fetch() -> None:
    """Download the model, unless it is already here. Nothing else touches the network."""
    from huggingface_hub import hf_hub_download

    try:
        _paths()
    except FileNotFoundError:
        for name in FILES:
            hf_hub_download(MODEL, name)


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """One unit vector for each text."""
    session, tokenizer = _encoder()
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    for row, text in enumerate(texts):
        ids = np.array([tokenizer.encode(text).ids])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, feed)[0][0].mean(axis=0)
        vectors[row] = mean / np.linalg.norm(mean)
    return vectors


def packed(text: str) -> bytes | None:
    """A fact's vector as it is stored: a byte a dimension. None without the model, as the fact matters more."""
    try:
        return (embed([text])[0] * 127).round().astype(np.int8).tobytes()
    except OSError:
        logger.warning("The embedding model is missing: run `spektra manage fetch_models`")
        return None


def closeness(question: str, stored: Sequence[bytes | None]) -> NDArray[np.float32]:
    """How near each stored vector is to the question. All are level without a question, or without the model."""
    blank = bytes(DIMENSIONS)
    asked = np.frombuffer((packed(question) if question else None) or blank, np.int8)
    rows = np.frombuffer(b"".join(vector or blank for vector in stored), np.int8).reshape(-1, DIMENSIONS)
    return rows @ asked.astype(np.float32)


def _paths() -> list[str]:
    from huggingface_hub import hf_hub_download

    return [hf_hub_download(MODEL, name, local_files_only=True) for name in FILES]


@cache
def _encoder() -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    weights, vocabulary = _paths()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.padding = None  # the file asks for 128 tokens whatever the length; it also cuts longer texts there
    return onnxruntime.InferenceSession(weights, options), tokenizer.compile()
