"""At most one extraction run a minute for each conversation, across all servers.

Redis only ever delays a run. With Redis down or flushed, runs go ahead: the worst case is an extra call to the model.
"""

import time
from uuid import UUID

from django.conf import settings
from django.core.cache import cache

SHORTEST_WAIT = 0.05  # the key says whether to wait; servers' clocks may disagree about how long


def seconds_to_wait(thread_id: UUID) -> float:
    """Zero if a run may start now, which also starts the next cooldown."""
    key, seconds = f"cooldown:{thread_id}", settings.COOLDOWN_SECONDS
    if seconds and cache.add(key, time.time() + seconds, seconds):
        return 0
    ends_at = cache.get(key)
    return max(ends_at - time.time(), SHORTEST_WAIT) if ends_at else 0


def back_off(thread_id: UUID, seconds: float) -> None:
    """Hold runs back after a setback, so that new messages do not use up a window's tries."""
    cache.set(f"cooldown:{thread_id}", time.time() + seconds, seconds)


def claim_trailing_run(thread_id: UUID, seconds: float) -> bool:
    """True for the first to ask during this wait, so that a burst of messages books one run."""
    return cache.add(f"trailing:{thread_id}", 1, seconds) is not False
