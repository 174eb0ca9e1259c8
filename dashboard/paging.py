"""Pages that start after a given row. With an index on the order, the last page is as quick as the first."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core import signing
from django.db.models import Field, Func, QuerySet, Value
from django.db.models.lookups import GreaterThan, LessThan

PAGE_SIZE = 50


class Page(NamedTuple):
    rows: list[Any]
    next_cursor: str | None


def page_of(rows: QuerySet[Any], order: Sequence[str], cursor: str | None) -> Page:
    """`order` must be unique, and all one way. A cursor that we did not make for it gives the first page."""
    names = [name.removeprefix("-") for name in order]
    salt = " ".join(order)
    try:
        last_seen = signing.loads(cursor or "", salt=salt)
    except signing.BadSignature:
        pass
    else:
        beyond = LessThan if order[0].startswith("-") else GreaterThan
        rows = rows.filter(beyond(_row(*names), _row(*map(Value, last_seen))))
    found = list(rows.order_by(*order)[: PAGE_SIZE + 1])
    if len(found) <= PAGE_SIZE:
        return Page(found, None)
    return Page(found[:-1], signing.dumps([str(getattr(found[-2], name)) for name in names], salt=salt))


def _row(*values: Any) -> Func:
    return Func(*values, function="ROW", output_field=Field())
