"""Choosing the memories that matter now, and writing them out for a prompt.

Ranking is exact, over one child's rows: a global approximate index loses results once it is filtered by owner.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from children.models import Child
from children.prepared import prepared
from memories import meaning
from memories.extraction.types import Known
from memories.models import Memory
from memories.vocabulary import Category

LIMIT = 30
HEADING = "CHILD CONTEXT:"
LOOKS_LIKE_A_HEADING = re.compile(rf"(CONTEXT|{'|'.join(Category)}) ?[:\uff1a]", re.IGNORECASE)

_FIELDS = (
    "id", "category", "fact", "status", "extracted_key", "pinned", "confirmed_at", "stale_at", "origin_id", "embedding",
)  # fmt: skip


@dataclass(frozen=True)
class Context:
    text: str
    memory_ids: list[UUID]
    omitted: int


def context_for(child: Child, *, question: str = "", now: datetime) -> Context:
    """The block that goes before the assistant's system prompt."""
    if not child.is_remembered:
        return Context("", [], 0)

    def is_stale(row: Any) -> bool:
        return row.stale_at is not None and row.stale_at <= now

    def tier(row: Any) -> int:
        if row.category == Category.DIAGNOSIS and not is_stale(row):
            return 0
        # Stale facts go last instead of being dropped: last year's SENCO may still be in post.
        return 1 if row.pinned else 3 if is_stale(row) else 2

    ranked = sorted(_by_relevance(child, question), key=tier)
    chosen = ranked[:LIMIT]
    lines: dict[str, list[str]] = {}
    for row in chosen:
        dated = f" (last confirmed {row.confirmed_at:%B %Y})" if is_stale(row) else ""
        lines.setdefault(row.category, []).append(_as_data(row.fact) + dated)
    block = [HEADING, *(f"{category.upper()}: {'; '.join(facts)}" for category, facts in lines.items())]
    return Context("\n".join(block) if chosen else "", [row.id for row in chosen], len(ranked) - len(chosen))


def relevant_to(text: str, *, child: Child, after: Sequence[int] = ()) -> tuple[Known, ...]:
    """The memories that an extractor is shown beside this text. Those from the messages that it comes `after` lead."""
    turns = {message_id: turn for turn, message_id in enumerate(after)}
    ranked = sorted(_by_relevance(child, text), key=lambda row: row.origin_id not in turns)
    return tuple(Known.of(row, turns.get(row.origin_id)) for row in ranked[:LIMIT])


def _by_relevance(child: Child, text: str) -> list[Any]:
    """The child's active memories: the nearest to the text first, and then the newest."""
    rows = _newest_first(child.pk)
    closeness = meaning.closeness(text, [row.embedding for row in rows])
    return [rows[index] for index in (-closeness).argsort(kind="stable").tolist()]


@prepared
def _newest_first(child_id: UUID) -> QuerySet[Memory, Any]:
    active = Memory.objects.active().filter(child=child_id)
    return active.order_by("-confirmed_at", "created_at").values_list(*_FIELDS, named=True)


def _as_data(fact: str) -> str:
    """A fact cannot start a line, pass for a heading or pass for two facts."""
    line = " ".join(fact.split()).replace(";", ",")
    return LOOKS_LIKE_A_HEADING.sub(r"\1 -", line) if ":" in line or "\uff1a" in line else line
