"""A memory, and the log of what happened to it. Only `memories.store` writes either."""

from datetime import datetime
from enum import StrEnum

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Case, F, Q, When
from django.utils import timezone

from children.models import Child, Message
from children.models.base import Record
from memories.vocabulary import Category, ContentType, ExtractedType, StaleReason, State, Status

MAX_FACT_LENGTH = 1000


def choices(words: type[StrEnum]) -> list[tuple[str, str]]:
    return [(word.value, "EHCP" if word == Category.EHCP else word.replace("_", " ").capitalize()) for word in words]


STATES = {
    State.ACTIVE: Q(is_active=True),
    State.SUPERSEDED: Q(is_active=False, deleted_at=None),
    State.DELETED: Q(deleted_at__isnull=False),
}

# The review queue's order: what does most harm when it is out of date comes first. Pinned memories go before all.
REVIEW_ORDER = (
    Category.DIAGNOSIS,
    Category.PROVISION,
    Category.EHCP,
    Category.SCHOOL,
    Category.PROFESSIONAL,
    Category.BEHAVIOUR,
    Category.PREFERENCE,
    Category.HISTORY,
)
REVIEW_RANK = Case(When(pinned=True, then=0), default=len(REVIEW_ORDER)) + Case(
    *(When(category=category.value, then=rank) for rank, category in enumerate(REVIEW_ORDER))
)


class MemoryQuerySet(models.QuerySet["Memory"]):
    def active(self) -> "MemoryQuerySet":
        return self.filter(STATES[State.ACTIVE])

    def stale(self, now: datetime) -> "MemoryQuerySet":
        return self.active().filter(stale_at__lte=now)

    def with_origins(self) -> "MemoryQuerySet":
        """Ready to show with where each came from, in one query."""
        return self.select_related("origin__document").defer("embedding", "origin__content")


class Memory(Record):
    child = models.ForeignKey(Child, models.CASCADE, related_name="memories", db_index=False)
    category = models.CharField(max_length=12, choices=choices(Category))
    fact = models.CharField(max_length=MAX_FACT_LENGTH)
    fact_hash = models.CharField(max_length=64)
    status = models.CharField(max_length=7, choices=choices(Status), default=Status.CURRENT.value)
    confidence = models.FloatField(default=0.8)
    embedding = models.BinaryField(null=True)

    quote = models.TextField(blank=True)
    quote_start = models.PositiveIntegerField(default=0, help_text="Where the quote stands in its message.")
    origin = models.ForeignKey(Message, models.SET_NULL, null=True, blank=True, related_name="memories")

    is_active = models.BooleanField(default=True)
    supersedes = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    superseded_at = models.DateTimeField(null=True, blank=True, help_text="The date of the news that replaced it.")
    deleted_at = models.DateTimeField(null=True, blank=True)
    updated_at = models.DateTimeField(default=timezone.now)

    confirmed_at = models.DateTimeField(default=timezone.now, help_text="When the parent last said it.")
    stale_at = models.DateTimeField(null=True, blank=True)
    stale_reason = models.CharField(max_length=15, choices=choices(StaleReason), blank=True)
    asked_at = models.DateTimeField(null=True, blank=True, help_text="When a reviewer asked the parent about it.")
    kept_until = models.DateTimeField(null=True, blank=True, help_text="Out of the review queue until then.")

    pinned = models.BooleanField(default=False)
    tags = ArrayField(models.CharField(max_length=50), default=list, blank=True)
    source = models.CharField(max_length=100, blank=True, help_text="The client's own label.")
    extracted_type = models.CharField(max_length=12, choices=choices(ExtractedType), blank=True)
    extracted_key = models.CharField(max_length=50, blank=True)
    content_type = models.CharField(max_length=20, choices=choices(ContentType), default=ContentType.NOTE.value)

    objects = MemoryQuerySet.as_manager()

    class Meta:
        db_table = "child_memories"
        verbose_name_plural = "memories"
        permissions = (("review_memory", "Can review stale memories"),)
        constraints = (
            models.UniqueConstraint(name="memory_once_per_child", fields=("child", "fact_hash")),
            models.CheckConstraint(name="memory_category_known", condition=Q(category__in=[c.value for c in Category])),
            models.CheckConstraint(name="memory_confidence_0_to_1", condition=Q(confidence__range=(0, 1))),
            models.CheckConstraint(
                name="memory_deleted_is_inactive", condition=Q(is_active=False) | Q(deleted_at=None)
            ),
        )
        indexes = (
            models.Index(name="memory_child_category", fields=("child", "category")),
            # Without these two, a child with very many memories is listed by walking the whole site's index.
            models.Index(name="memory_child_newest", fields=("child", "created_at")),
            models.Index(name="memory_child_stale", fields=("child", "stale_at"), condition=Q(is_active=True)),
            models.Index(name="memory_staleness", fields=("category", "stale_at"), condition=Q(is_active=True)),
            models.Index(name="memory_to_purge", fields=("deleted_at",), condition=Q(deleted_at__isnull=False)),
            models.Index(name="memory_asked_about", fields=("asked_at",), condition=Q(asked_at__isnull=False)),
            # These two end in the columns that staff filter by, so that a rare filter reads no rows in vain.
            models.Index(name="memory_newest", fields=("created_at", "id", "category", "is_active")),
            models.Index(
                REVIEW_RANK,
                *map(F, ("stale_at", "id", "stale_reason")),
                name="memory_review_order",
                condition=Q(is_active=True, stale_at__isnull=False),
            ),
        )

    @property
    def state(self) -> State:
        if self.deleted_at:
            return State.DELETED
        return State.ACTIVE if self.is_active else State.SUPERSEDED

    def is_stale_at(self, now: datetime) -> bool:
        return self.is_active and self.stale_at is not None and self.stale_at <= now


class MemoryEvent(models.Model):
    """What happened to a memory, when and by whom. It holds no text."""

    class Kind(models.TextChoices):
        LEARNED = "learned"
        RETURNED = "returned"
        CONFIRMED = "confirmed"
        SUPERSEDED = "superseded"
        EDITED = "edited"
        DELETED = "deleted"
        RESTORED = "restored"
        ASKED = "asked"
        KEPT = "kept"

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=10, choices=Kind)
    recorded_at = models.DateTimeField()
    happened_at = models.DateTimeField(help_text="The date in the fact, or else the date of its source.")
    origin = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")
    replaced = models.ForeignKey(Memory, models.SET_NULL, null=True, related_name="+")
    actor_id = models.UUIDField(null=True, help_text="An account or a key. Empty when extraction did it.")

    def __str__(self) -> str:
        return f"Event {self.pk}"
