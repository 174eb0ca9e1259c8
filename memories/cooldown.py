"""At most one extraction run a minute for each conversation, across all servers.

Redis only ever delays a run. With Redis down or flushed, runs go ahead: the worst case is an extra call to the model.
"""

from uuid import UUID

from django.conf import settings
from django.core.cache import cache


def seconds_to_wait(thread_id: UUID) -> float:
    """Zero if a run may start now, which also starts the next cooldown."""
    key = f"cooldown:{thread_id}"
    if settings.COOLDOWN_SECONDS and cache.add(key, 1, settings.COOLDOWN_SECONDS):
        return 0
    return (cache.pttl(key) or 0) / 1000  # type: ignore[attr-defined]


def back_off(thread_id: UUID, seconds: float) -> None:
    """Hold runs back after a setback, so that new messages do not use up a window's tries."""
    cache.set(f"cooldown:{thread_id}", 1, seconds)


def claim_trailing_run(thread_id: UUID, seconds: float) -> bool:
    """True for the first to ask during this wait, so that a burst of messages books one run."""
    return cache.add(f"trailing:{thread_id}", 1, seconds) is not False
