from django.db import models

from children.models import User


class Reminder(models.Model):
    """When a parent was last e-mailed about memories that a reviewer would like them to check."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="reminder")
    sent_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Reminder {self.pk}"
