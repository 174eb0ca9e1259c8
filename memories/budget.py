"""A daily allowance of model calls, so that people who sign up cannot run up an unbounded bill.

It is counted in PostgreSQL, so it holds with Redis down. Each call's size is bounded where the call is made. Replies
and extraction are counted apart: a pile of documents, or an outage that is being retried, never silences the chat.
"""

from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from children.models import Child, ModelCalls
from children.prepared import execute

Purpose = ModelCalls.Purpose
COUNT_CALL = """
    INSERT INTO children_modelcalls AS calls (account_id, purpose, day, count) VALUES ($1, $2, $3, 1) ON CONFLICT {}
    DO UPDATE SET count = CASE WHEN calls.day < $3 THEN 1 ELSE calls.count + 1 END, day = greatest(calls.day, $3)
    RETURNING count
"""


def spend(child: Child, purpose: Purpose, *, now: datetime) -> bool:
    """Count one call to the model, unless the parent's account, or all accounts together, have none left today."""
    account_id = child.family.user_id
    if account_id is None:
        return True  # The operator gave this key out, and can revoke it.
    today = timezone.localdate(now)
    # The site has a row of its own, so that closing an account and opening another gives nothing back.
    payers = [
        (account_id, settings.ACCOUNT_DAILY_MODEL_CALLS, "(account_id, purpose)"),
        (None, settings.SITE_DAILY_MODEL_CALLS, "(purpose) WHERE account_id IS NULL"),
    ]
    with transaction.atomic():
        for payer, allowance, its_row in payers:
            [(count,)] = execute(COUNT_CALL.format(its_row), payer, purpose, today)
            if count > allowance:
                transaction.set_rollback(True)
                return False
    return True
