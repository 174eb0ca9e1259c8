from typing import Any

from dateutil.relativedelta import relativedelta
from django.db import models
from django.db.models import Q
from django.utils import timezone

from children.models.base import Record
from memories.models import ErasureReceipt


class PrivacyRequest(Record):
    """Someone's request to use one of their rights. It has no free text, so it can be kept after an erasure."""

    class Kind(models.TextChoices):
        ERASURE = "erasure"
        ACCESS = "access"
        RESTRICTION = "restriction"

    class Identity(models.TextChoices):
        NOT_CHECKED = "", "Not checked yet"
        ACCOUNT_EMAIL = "account_email", "Replied from the account’s e-mail address"
        DOCUMENT = "document", "Showed an identity document"
        KEY_HOLDER = "key_holder", "Confirmed by the holder of the API key"

    class Outcome(models.TextChoices):
        ERASED = "erased"
        COPY_SENT = "copy_sent"
        RESTRICTED = "restricted"
        LIFTED = "lifted", "Restriction lifted"
        WITHDRAWN = "withdrawn", "Withdrawn by the person"
        REFUSED = "refused"
        NOTHING_HELD = "nothing_held"

    kind = models.CharField("right", max_length=11, choices=Kind)
    scope = models.CharField(max_length=7, choices=ErasureReceipt.Scope)
    subject_id = models.UUIDField(db_index=True)
    received_on = models.DateField("date received")
    identity = models.CharField("identity check", max_length=13, choices=Identity, blank=True)
    extended = models.BooleanField(
        "extend the deadline by two months",
        default=False,
        help_text="Only for a complex request, and only if the person was told within the first month.",
    )
    due_on = models.DateField("deadline", editable=False)
    outcome = models.CharField(max_length=12, choices=Outcome, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    receipt = models.ForeignKey(ErasureReceipt, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        default_permissions = ("add", "change", "view")
        constraints = (
            models.CheckConstraint(name="request_closed_with_outcome", condition=Q(outcome="") ^ ~Q(closed_at=None)),
        )

    def save(self, *args: Any, **kwargs: Any) -> None:
        # The same day of the month, or the last day of a month that is too short.
        self.due_on = self.received_on + relativedelta(months=3 if self.extended else 1)
        super().save(*args, **kwargs)

    @property
    def days_left(self) -> int:
        return (self.due_on - timezone.localdate()).days

    @property
    def days_overdue(self) -> int:
        return 0 if self.closed_at else max(-self.days_left, 0)
