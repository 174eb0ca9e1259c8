"""The invented, model-written text that the word vectors are trained and measured on."""

import csv
from pathlib import Path
from typing import NamedTuple

from tools.training.messages import DATA, Message, is_held_back, read_messages


class Question(NamedTuple):
    """Something that a parent might ask, and the memory that an answer needs."""

    category: str
    fact: str
    question: str


def read_questions(path: Path) -> list[Question]:
    with path.open(encoding="utf-8") as file:
        return [Question(**row) for row in csv.DictReader(file, delimiter="\t")]


def messages(*, held_back: bool) -> list[Message]:
    """The tagger's labelled messages. One in 25 is held back, so that its facts can be ranked unseen."""
    return [m for path in sorted(DATA.glob("*.jsonl")) for m in read_messages(path) if is_held_back(m) == held_back]
