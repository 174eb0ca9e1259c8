import uuid

from django.db import models
from django.utils import timezone


class Record(models.Model):
    """A row with an id that cannot be guessed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        # The admin's history keeps this text after an erasure, so it never holds a name or a fact.
        return f"{str(self._meta.verbose_name).capitalize()} {str(self.pk)[:8]}"
