from collections.abc import Callable
from functools import cache, wraps
from threading import Lock
from typing import TypeVar

Loaded = TypeVar("Loaded")


def once(load: Callable[[], Loaded]) -> Callable[[], Loaded]:
    """Like `functools.cache`, but threads that arrive together wait for one copy instead of each loading a model."""
    cached, lock = cache(load), Lock()

    @wraps(load)
    def loaded() -> Loaded:
        with lock:
            return cached()

    return loaded
