from django.db import models
from django.db.models import Q

from children.models.accounts import User


class ModelCalls(models.Model):
    """How often an account, or with none the whole site, called the model on its latest day of doing so."""

    class Purpose(models.TextChoices):
        REPLY = "reply"
        EXTRACTION = "extraction"

    account = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", db_index=False)
    purpose = models.CharField(max_length=10, choices=Purpose)
    day = models.DateField()
    count = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name_plural = "model calls"
        constraints = (
            models.UniqueConstraint(name="calls_once_per_account", fields=("account", "purpose")),
            models.UniqueConstraint(name="calls_once_for_the_site", fields=("purpose",), condition=Q(account=None)),
        )

    def __str__(self) -> str:
        return f"Model calls {self.pk}"
