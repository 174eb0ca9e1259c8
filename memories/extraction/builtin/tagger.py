"""Runs the tagger over a text, and gathers what it says about tokens into words."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from memories.extraction.builtin.labels import HEADS, WIDTHS
from memories.extraction.builtin.pieces import cut

WEIGHTS = Path(__file__).parent / "weights"
WORD = re.compile(r"£?\w+(?:(?:['’-]|(?<=\d)[:.,/](?=\d))\w+)*%?|\S")

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Tagged:
    """A text's words and punctuation marks, with a row of scores for each."""

    text: str
    offsets: list[tuple[int, int]]
    scores: Floats


class Tagger:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._tokenizer = Tokenizer.from_file(str(weights / "tokenizer.json")).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # other families are waiting for the rest
        self._model = onnxruntime.InferenceSession(weights / "tagger.onnx", options, ["CPUExecutionProvider"])

    def tag(self, text: str, *, child: str, pronouns: str, asked: str = "", before: str = "") -> Tagged:
        ends: list[int] = []
        scores = [np.empty((0, sum(WIDTHS.values())), np.float32)]
        for piece in cut(self._tokenizer, text, child=child, pronouns=pronouns, asked=asked, before=before):
            ends += piece.ends
            scores.append(self._model.run(None, {"ids": np.array(piece.ids, np.int64)})[0][piece.tagged])
        return _by_word(text, ends, np.concatenate(scores))


def _by_word(text: str, ends: list[int], scores: Floats) -> Tagged:
    """A word is the mean of its tokens, but begins a fact with its first token and ends one with its last."""
    offsets = np.array([word.span() for word in WORD.finditer(text)], int).reshape(-1, 2)
    bounds = np.searchsorted(ends, offsets, side="right")
    has_token = bounds[:, 1] > bounds[:, 0]
    offsets, bounds = offsets[has_token], bounds[has_token]
    rows = np.array([scores[first:end].mean(0) for first, end in bounds], np.float32).reshape(-1, scores.shape[1])
    rows[:, HEADS["first"]] = scores[bounds[:, 0], HEADS["first"]]
    rows[:, HEADS["last"]] = scores[bounds[:, 1] - 1, HEADS["last"]]
    return Tagged(text, [(start, end) for start, end in offsets.tolist()], rows)
