from celery import shared_task
from django.utils import timezone

from dashboard import reminders
from dashboard.models import Tally


@shared_task
def fold_tallies() -> None:
    Tally.fold()


@shared_task
def send_reminders() -> None:
    reminders.send_due(timezone.now())
