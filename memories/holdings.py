"""Everything that is held about a child, in one table that both erasure and export follow.

A test fails for any model that is neither here nor in its list of models that hold nothing about a child.
"""

from dataclasses import dataclass
from typing import Any

from django.db.models import Model, QuerySet

from children.models import Child, ConsentAnswer, Conversation, Document, Message
from memories.models import Memory, MemoryCandidate, MemoryEvent, ProfileLine


@dataclass(frozen=True)
class Holding:
    model: type[Model]
    path_to_child: str = "child"
    order: str = "created_at"
    not_exported: tuple[str, ...] = ()

    def rows(self, child: Child) -> QuerySet[Any]:
        return self.model._base_manager.filter(**{self.path_to_child: child})

    def exported(self, child: Child) -> list[dict[str, Any]]:
        names = [field.attname for field in self.model._meta.concrete_fields if field.name not in self.not_exported]
        return list(self.rows(child).order_by(self.order).values(*names))


# In the order of erasure: rows that point to others go first.
HOLDINGS = {
    "profile_lines": Holding(ProfileLine, "memory__child"),
    "events": Holding(MemoryEvent, "memory__child", order="id"),
    "candidates": Holding(MemoryCandidate),
    # An embedding is worked out from the fact, and tells a reader nothing more.
    "memories": Holding(Memory, not_exported=("embedding",)),
    "messages": Holding(Message, order="id"),
    "conversations": Holding(Conversation),
    "documents": Holding(Document),
    "consent_answers": Holding(ConsentAnswer),
}
