"""The file from which a restored backup learns what it must no longer hold. Its lines have ids and times only.

The database has the same records. The file serves when the database is lost. `memories.replaying` applies either.
"""

import json
from pathlib import Path

from django.conf import settings
from django.db import transaction


def line(**fields: object) -> str:
    return json.dumps(fields, default=str)


def append(*lines: str) -> None:
    """Once the current transaction has committed."""

    def write() -> None:
        # In production nothing else may have needed the data folder yet.
        settings.ERASURE_JOURNAL.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with settings.ERASURE_JOURNAL.open("a") as journal:
            journal.write("".join(f"{line}\n" for line in lines))

    transaction.on_commit(write, robust=True)


def read(file: Path) -> list[str]:
    """Raises `ValueError`, in words for the operator, rather than let a damaged journal be applied in part."""
    lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    for number, text in enumerate(lines, start=1):
        try:
            if text.strip():
                json.loads(text)["subject_id"]
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"Line {number} of {file} is not a journal entry. Mend or remove that line.") from error
    return [text for text in lines if text.strip()]
