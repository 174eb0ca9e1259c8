"""Texts as vectors, so that memories can be ranked for a question.

A text is the sum of its words' vectors, which takes microseconds where a transformer takes milliseconds. The table is
made by `python -m tools.meaning`. Each memory stores its vector, so a new table needs a migration to pack them again.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, models, normalizers, pre_tokenizers

from memories.loading import once

TABLE = Path(__file__).with_suffix(".npz")
DIMENSIONS = 192
BLANK = bytes(DIMENSIONS)


def embed(text: str) -> NDArray[np.float32]:
    """A unit vector, or zeros if no word is known."""
    tokenizer, weights, vectors = _table()
    words = np.array(tokenizer.encode(text).ids, np.intp)
    total = weights[words] @ vectors[words]
    return total / (np.sqrt(total @ total) or 1)


def packed(text: str) -> bytes:
    """A fact's vector as it is stored: a byte a dimension."""
    return (embed(text) * 127).round().astype(np.int8).tobytes()


def closeness(question: str, stored: Sequence[bytes | None]) -> NDArray[np.float32]:
    """How near each stored vector is to the question. All are level without a question."""
    rows = np.frombuffer(b"".join(vector or BLANK for vector in stored), np.int8).reshape(-1, DIMENSIONS)
    return np.einsum("rd,d->r", rows, embed(question))  # `@` would wake BLAS's threads for a large child


def tokenizer_for(vocabulary: Sequence[str]) -> CompiledTokenizer:
    """Splits a word that is not in the vocabulary into pieces that are."""
    tokenizer = Tokenizer(models.WordPiece({word: number for number, word in enumerate(vocabulary)}))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    return tokenizer.compile()


@once
def _table() -> tuple[CompiledTokenizer, NDArray[np.float32], NDArray[np.int8]]:
    with np.load(TABLE) as table:
        return tokenizer_for(table["vocabulary"].item().split()), table["weights"], table["vectors"]
