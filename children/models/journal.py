"""What was taken away or given back, in ids and times only, so that restoring a backup does not undo it."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from django.db import models

from children import journal
from children.models.families import Child


class JournalEntry(models.Model):
    """A backup that lacks an entry is older than what the entry tells of."""

    class Kind(models.TextChoices):
        FORGOT = "forgot"  # a memory
        RESTORED = "restored"  # a memory
        FORGOT_ALL = "forgot_all"  # of a child's memories
        DELETED_THREAD = "deleted_thread"
        REVOKED = "revoked"  # a key's secret
        RESTRICTED = "restricted"  # a child
        LIFTED = "lifted"  # a child's restriction
        NEW_PASSWORD = "new_password"  # an account
        LOST_ROLE = "lost_role"  # an account

    kind = models.CharField(max_length=14, choices=Kind)
    subject_id = models.UUIDField()
    child = models.ForeignKey(Child, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "journal entries"
        constraints = (models.UniqueConstraint(name="journal_entry_once", fields=("subject_id", "kind", "at")),)

    def __str__(self) -> str:
        return f"Journal entry {self.pk}"

    @classmethod
    def note(cls, kind: Kind, subject_ids: Iterable[UUID], *, child_id: UUID | None = None, at: datetime) -> None:
        entries = [cls(kind=kind, subject_id=subject_id, child_id=child_id, at=at) for subject_id in subject_ids]
        JournalEntry.objects.bulk_create(entries, batch_size=1000, ignore_conflicts=True)
        journal.append(*(entry.line for entry in entries))

    @property
    def line(self) -> str:
        return journal.line(kind=self.kind, subject_id=self.subject_id, child_id=self.child_id, at=self.at)
