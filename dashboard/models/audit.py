from collections.abc import Iterable
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from children.models import User
from children.models.base import Record


class AuditQuerySet(models.QuerySet["AuditEntry"]):
    def with_actors(self) -> "AuditQuerySet":
        """Adds `actor`, the staff account's e-mail address, for as long as that account exists."""
        return self.annotate(actor=User.objects.filter(pk=models.OuterRef("actor_id")).values("email"))


class AuditEntry(Record):
    """One time that a member of staff read or changed something. It holds ids only, and so outlives an erasure.

    A trigger refuses to update or delete these rows.
    """

    class Action(models.TextChoices):
        READ_QUEUE = "read_queue", "Read the review queue"
        READ_MEMORIES = "read_memories", "Read memories"
        READ_CANDIDATES = "read_candidates", "Read candidates"
        READ_DETAILS = "read_details", "Read a family’s details"
        ASKED = "asked", "Asked the parent"
        KEPT = "kept", "Kept a memory"
        DELETED = "deleted", "Deleted a memory"
        RESTORED = "restored", "Undid a deletion"
        RETRIED = "retried", "Retried failed windows"
        LOGGED_REQUEST = "logged_request", "Logged a request"
        CHANGED_REQUEST = "changed_request", "Changed a request"
        EXPORTED = "exported", "Downloaded a copy"
        RESTRICTED = "restricted", "Restricted"
        LIFTED = "lifted", "Lifted a restriction"
        ERASED = "erased", "Erased"
        ISSUED_KEY = "issued_key", "Was given a key’s secret"
        REVOKED_KEY = "revoked_key", "Revoked an API key"
        CHANGED_ROLES = "changed_roles", "Changed someone’s roles"
        RESET_SECOND_FACTOR = "reset_second_factor", "Reset someone’s two-step sign-in"
        FIRST_ADMINISTRATOR = "first_administrator", "Became the first administrator"

    actor_id = models.UUIDField()
    action = models.CharField(max_length=20, choices=Action)
    child_ids = ArrayField(models.UUIDField(), default=list)
    object_id = models.UUIDField(null=True, help_text="The memory, request, key or account, if there was just one.")

    objects = AuditQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "audit log"
        default_permissions = ("view",)
        indexes = (
            models.Index(name="audit_newest", fields=("created_at", "id")),
            models.Index(name="audit_action", fields=("action", "created_at", "id")),
            models.Index(name="audit_actor", fields=("actor_id", "created_at", "id")),
            models.Index(name="audit_object", fields=("object_id",)),
            GinIndex(name="audit_children", fields=("child_ids",)),
        )

    @classmethod
    def record(cls, action: Action, *, by: User, children: Iterable[UUID] = (), on: UUID | None = None) -> None:
        """Note the action, unless it touched nothing."""
        child_ids = sorted(set(children))
        if child_ids or on:
            cls.objects.create(actor_id=by.pk, action=action, child_ids=child_ids, object_id=on)
