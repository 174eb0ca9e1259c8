"""Telling parents that a reviewer has a question: at most one e-mail a week, with no name or fact in it."""

import logging
from datetime import datetime, timedelta
from smtplib import SMTPRecipientsRefused
from uuid import UUID

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.template.loader import render_to_string

from children.models import User
from dashboard.models import Reminder
from memories import policy
from memories.models import Memory

logger = logging.getLogger(__name__)

AT_MOST_EVERY = timedelta(days=7)


def send_due(now: datetime) -> None:
    for user_id in list(_due(now).values_list("child__family__user", flat=True).distinct()):
        try:
            _send(user_id, now)
        except OSError as error:
            logger.warning("Could not send reminders; the next run will", exc_info=error)
            return


def _due(now: datetime) -> QuerySet[Memory]:
    """Unanswered questions that came after the parent's last e-mail, if that is a week old."""
    sent_at = "child__family__user__reminder__sent_at"
    return Memory.objects.active().filter(
        Q(**{sent_at: None}) | Q(**{f"{sent_at}__lte": now - AT_MOST_EVERY}, asked_at__gt=F(sent_at)),
        asked_at__gt=now - policy.KEPT_FOR,
        child__restricted=False,
        child__family__user__is_active=True,
    )


@transaction.atomic
def _send(user_id: UUID, now: datetime) -> None:
    # Asked again under the lock: another worker may have sent it, or the account may have been erased.
    user = User.objects.select_for_update(no_key=True).filter(pk=user_id).first()
    if not user or not _due(now).filter(child__family__user=user).exists():
        return
    Reminder.objects.update_or_create(user=user, defaults={"sent_at": now})
    body = render_to_string("dashboard/reminder.txt", {"url": settings.PUBLIC_URL})
    try:
        send_mail("Spektra: something to check", body, None, [user.email])
    except SMTPRecipientsRefused:
        logger.warning("The mail server refused the address of %s", user_id)
