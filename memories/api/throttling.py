import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from children.models import ApiKey
from memories import breaker


class Throttle(BaseThrottle):
    """A count for each caller and minute. With Redis down there is no count, and the request goes ahead."""

    def allow_request(self, request: Request, view: Any) -> bool:
        caller, started = request.user, time.monotonic()
        if not caller.is_authenticated or breaker.redis_is_frozen():
            return True
        key = f"requests:{caller.pk}:{int(time.time() // 60)}"
        count = cache.incr(key, ignore_key_check=True) or 0  # type: ignore[call-arg]
        if count == 1:
            cache.touch(key, 120)
        elif not count:
            breaker.note_failure(started=started)
        limit = settings.KEY_REQUESTS_PER_MINUTE if isinstance(caller, ApiKey) else settings.PARENT_REQUESTS_PER_MINUTE
        return count <= limit

    def wait(self) -> float:
        return 60 - time.time() % 60
