"""Leaving a frozen Redis alone for a while.

Each wait is short, but requests hold a database connection while they wait, and so would queue up behind one another.
"""

import time

from django.conf import settings

REST_SECONDS = 5
_resting_until = 0.0


def redis_is_frozen() -> bool:
    return time.monotonic() < _resting_until


def note_failure(*, started: float) -> None:
    """A dead Redis refuses at once, and costs nothing to ask again. Only a call that ran out of time counts."""
    global _resting_until
    if time.monotonic() - started >= settings.REDIS_TIMEOUT:
        _resting_until = time.monotonic() + REST_SECONDS
