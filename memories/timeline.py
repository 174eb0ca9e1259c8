"""The child's story in order of when things happened, earlier schools and changed support included."""

from django.db.models import QuerySet

from children.models import Child
from memories.models import MemoryEvent

STEPS = (MemoryEvent.Kind.LEARNED, MemoryEvent.Kind.RETURNED)


def steps_of(child: Child) -> QuerySet[MemoryEvent]:
    """One step for each time that a fact came to hold, newest first. A deleted memory has none."""
    return (
        MemoryEvent.objects.filter(memory__child=child, memory__deleted_at=None, kind__in=STEPS)
        .select_related("memory", "replaced", "origin__document")
        .defer("memory__embedding", "replaced__embedding", "origin__content")
        .order_by("-happened_at", "-id")
    )
