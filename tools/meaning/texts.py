"""The invented, model-written text that the word vectors are trained and measured on."""

import csv
import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple

MESSAGES = Path(__file__).parents[1] / "training" / "data"


class Question(NamedTuple):
    """Something that a parent might ask, and the memory that an answer needs."""

    category: str
    fact: str
    question: str


def read_questions(path: Path) -> list[Question]:
    with path.open(encoding="utf-8") as file:
        return [Question(**row) for row in csv.DictReader(file, delimiter="\t")]


def messages(*, held_back: bool) -> list[dict[str, Any]]:
    """The tagger's labelled messages. One in 25 is held back, so that its facts can be ranked unseen."""
    lines = [line for path in sorted(MESSAGES.glob("*.jsonl")) for line in path.read_text("utf-8").splitlines()]
    return [m for m in map(json.loads, lines) if (zlib.crc32(m["text"].encode()) % 25 == 0) == held_back]
