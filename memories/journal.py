"""Erasures and withdrawals of consent as lines of JSON, kept outside the database.

A restored backup learns from these what it must no longer hold. They have ids and times only.
"""

import json

from django.conf import settings
from django.db import transaction

from children.models import ConsentAnswer
from memories.models import ErasureReceipt

RECEIPT_FIELDS = ("id", "scope", "subject_id", "counts", "actor_id", "created_at")


def line_for(record: ErasureReceipt | ConsentAnswer) -> str:
    if isinstance(record, ConsentAnswer):
        return json.dumps({"subject_id": record.child_id, "withdrawn_at": record.created_at}, default=str)
    return json.dumps({field: getattr(record, field) for field in RECEIPT_FIELDS}, default=str)


def add(record: ErasureReceipt | ConsentAnswer) -> None:
    """Append it once the current transaction has committed."""

    def append() -> None:
        with settings.ERASURE_JOURNAL.open("a") as journal:
            journal.write(line_for(record) + "\n")

    transaction.on_commit(append, robust=True)
