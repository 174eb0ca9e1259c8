"""Working a thing out once for each text, although many rules ask for it.

Results are kept only inside `scope()`, which is one piece of work in one thread, and are dropped with it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_results: ContextVar[dict[Any, Any] | None] = ContextVar("results", default=None)


@contextmanager
def scope() -> Iterator[None]:
    """Also a decorator. A scope inside another shares its results."""
    outer = _results.get()
    token = _results.set({} if outer is None else outer)
    try:
        yield
    finally:
        _results.reset(token)


def memoised(rule: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function of its arguments alone. Callers share the result, and must not change it."""

    @wraps(rule)
    def once(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        results = _results.get()
        if results is None:
            return rule(*arguments, **options)
        key = (rule, arguments, *options.items())
        if key not in results:
            results[key] = rule(*arguments, **options)
        return results[key]

    return once
