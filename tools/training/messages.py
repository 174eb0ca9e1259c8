"""The labelled messages, and which of them are held back. The tagger and the word vectors share the split."""

import json
import zlib
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent / "data"

Message = dict[str, Any]


def read_messages(path: Path) -> list[Message]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def is_held_back(message: Message) -> bool:
    """One message in 25 is never trained on, so that there is unseen text to measure with."""
    return zlib.crc32(message["text"].encode()) % 25 == 0
