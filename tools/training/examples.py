"""Turns labelled messages into a target for each token."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from tokenizers import CompiledTokenizer
from torch import Tensor

from memories.extraction.builtin.labels import CATEGORIES, HEADS, OPENERS, STATUSES
from memories.extraction.builtin.pieces import cut
from tools.training.messages import Message

IGNORED = -100
WORD = re.compile(r"\w+")


@dataclass
class Example:
    ids: Tensor
    targets: Tensor  # a row for each token and a column for each head
    states: Tensor | None = None  # what the frozen layers make of the ids


def opener_of(fact: str) -> int:
    fact = re.sub(r"^(\w+) an ", r"\1 a ", fact)
    return OPENERS.index(max((opener for opener in OPENERS if fact.startswith(f"{opener} ")), key=len, default=""))


def kept_characters(text: str, fact: Message) -> set[int]:
    """Where the quote's words that survive in the clean wording stand."""
    stems = {word[:4] for word in WORD.findall(fact["fact"].lower())}
    words = WORD.finditer(text, fact["start"], fact["end"])
    return {place for word in words if word[0].lower()[:4] in stems for place in range(*word.span())}


def examples_of(message: Message, tokenizer: CompiledTokenizer) -> Iterator[Example]:
    text = message["text"]
    pieces = list(
        cut(tokenizer, text, child=message["child"], pronouns=message["pronouns"], asked=message["asked"] or "")
    )
    ends = [end for piece in pieces for end in piece.ends]
    rows = [{"inside": 0, "first": 0, "last": 0} for _ in ends]
    for fact in message["facts"]:
        covered = [index for index, end in enumerate(ends) if fact["start"] < end <= fact["end"]]
        kept = kept_characters(text, fact)
        for index in covered:
            rows[index] = {
                "inside": 1,
                "first": index == covered[0],
                "last": index == covered[-1],
                "kept": ends[index] - 1 in kept,
                "category": CATEGORIES.index(fact["category"]),
                "status": STATUSES.index(fact["status"]),
                "opener": opener_of(fact["fact"]),
            }
    table = torch.tensor([[int(row.get(head, IGNORED)) for head in HEADS] for row in rows])
    for piece, part in zip(pieces, table.split([len(piece.ends) for piece in pieces]), strict=True):
        targets = torch.full((len(piece.ids), len(HEADS)), IGNORED)
        targets[piece.tagged] = part
        yield Example(torch.tensor(piece.ids), targets)
