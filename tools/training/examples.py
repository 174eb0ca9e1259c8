"""Turns labelled messages into pieces, with a target for each token and a lesson for each fact."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

import torch
from tokenizers import CompiledTokenizer
from torch import Tensor

from memories.extraction.builtin.labels import CATEGORIES, HEADS, STATUSES, just_said, manner, still_true, true_to
from memories.extraction.builtin.pieces import Piece, cut
from memories.extraction.builtin.source import Words
from tools.training.alignment import Aligner
from tools.training.lessons import IGNORED, Lesson, lesson, shifted
from tools.training.messages import Message

Row = dict[str, int]


@dataclass
class Example:
    ids: Tensor
    targets: Tensor  # a row for each token and a column for each head
    lessons: list[Lesson] = field(default_factory=list)
    states: Tensor | None = None  # what the frozen layers make of the ids


def examples_of(message: Message, tokenizer: CompiledTokenizer, aligner: Aligner, *, shift: float) -> Iterator[Example]:
    """`shift` is the share of spans whose edges are moved, so that the writer learns to mend the tagger's."""
    asked = message["asked"] or ""
    changes = {number for memory in message.get("known", ()) for number in memory["outdated_by"]}
    # News that was not written as a slip may read like one, so it is marked neither way.
    is_a_slip = any(memory.get("taken_back") for memory in message.get("known", ()))
    retracts = {"retracts": int(is_a_slip)} if is_a_slip or not changes else {}
    for piece in cut(tokenizer, message["text"], child=message["child"], pronouns=message["pronouns"], asked=asked):
        text = Words.of(message["text"], piece.ends)
        rows: list[Row] = [{"inside": 0, "first": 0, "last": 0} for _ in piece.ends]
        for number, fact in enumerate(message["facts"]):
            covered = _covered(fact, piece)
            for index in covered:
                rows[index] = {
                    "inside": 1,
                    "first": index == covered[0] and _opens(fact, text),
                    "last": index == covered[-1] and fact["end"] <= piece.ends[-1],
                    "category": CATEGORIES.index(fact["category"]),
                    "status": STATUSES.index(fact["status"]),
                    "news": number in changes or fact["status"] == "ended",
                }
        lessons = _lessons(message["facts"], message, asked, piece, aligner, shift)
        yield Example(torch.tensor(piece.ids), _targets(piece, [row | retracts for row in rows]), lessons)


def checks_of(message: Message, tokenizer: CompiledTokenizer, aligner: Aligner, *, shift: float) -> Iterator[Example]:
    """The message read again for each memory that it lists, marked where it makes that memory untrue.

    The news is worded again too, as the writer may copy from the memory.
    """
    for memory in message.get("known", ()):
        if memory.get("taken_back") and not memory["outdated_by"]:
            continue  # it is untrue, but no marked words say so
        asked, news = still_true(memory["fact"]), [message["facts"][place] for place in memory["outdated_by"]]
        for piece in cut(tokenizer, message["text"], child=message["child"], pronouns=message["pronouns"], asked=asked):
            marked = {index for fact in news for index in _covered(fact, piece)}
            rows = [{"outdates": int(index in marked)} for index in range(len(piece.ends))]
            lessons = _lessons(news, message, asked, piece, aligner, shift)
            yield Example(torch.tensor(piece.ids), _targets(piece, rows), lessons)


def retractions_of(message: Message, tokenizer: CompiledTokenizer) -> Iterator[Example]:
    """The message read again for each fact that was said just before it, marked as taking that back or not."""
    for memory in (memory for memory in message.get("known", ()) if "taken_back" in memory):
        asked = just_said(memory["fact"], message["asked"] or "")
        for piece in cut(tokenizer, message["text"], child=message["child"], pronouns=message["pronouns"], asked=asked):
            rows = [{"retracts": memory["taken_back"]}] * len(piece.ends)
            yield Example(torch.tensor(piece.ids), _targets(piece, rows))


def verdicts_of(judged: Message, tokenizer: CompiledTokenizer) -> Iterator[Example]:
    """A wording beside its quote, marked as sound or not; or by itself, marked as clear or not."""
    head, fact, asked = (
        ("sound", judged["fact"], true_to(judged["text"])) if "sound" in judged else ("clear", judged["text"], "")
    )
    for piece in cut(tokenizer, fact, child="", pronouns="", asked=asked):
        yield Example(torch.tensor(piece.ids), _targets(piece, [{head: judged[head]}] * len(piece.ends)))


def _lessons(
    facts: list[Message], message: Message, asked: str, piece: Piece, aligner: Aligner, shift: float
) -> list[Lesson]:
    """One for each fact that lies wholly in the piece, and that the writer could word."""
    text, question = Words.of(message["text"], piece.ends), Words.of(asked, piece.asked_ends)
    lessons = []
    for fact in facts:
        span = text.between(fact["start"], fact["end"])
        if span and _opens(fact, text) and fact["end"] <= piece.ends[-1]:
            span = shifted(span, len(text)) if random.random() < shift else span
            told = manner(fact["status"], message["pronouns"])
            lessons.append(lesson(fact["fact"], told, span, text, question, piece, aligner))
    return [*filter(None, lessons)]


def _opens(fact: Message, text: Words) -> bool:
    return bool(fact["start"] >= text.offsets[0, 0])


def _covered(fact: Message, piece: Piece) -> list[int]:
    return [index for index, end in enumerate(piece.ends) if fact["start"] < end <= fact["end"]]


def _targets(piece: Piece, rows: list[Row]) -> Tensor:
    targets = torch.full((len(piece.ids), len(HEADS)), IGNORED)
    targets[piece.tagged] = torch.tensor([[int(row.get(head, IGNORED)) for head in HEADS] for row in rows])
    return targets
