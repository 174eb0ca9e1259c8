"""For the few queries that every message or question runs.

Building a queryset's SQL takes longer than PostgreSQL takes to run it, and so does planning it. A prepared query is
built once in each process and planned once on each connection. No argument or result is kept.
"""

import itertools
from collections import namedtuple
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import psycopg
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.expressions import RawSQL

Row = TypeVar("Row")
FEW = 4  # each number of rows up to this gets a statement of its own
# The driver's own is compiled, and Django's is Python. Both give UTC, which is the connection's time zone.
TIMESTAMP = psycopg.adapters.types["timestamptz"].oid
TIMESTAMP_LOADER = psycopg.adapters.get_loader(TIMESTAMP, psycopg.pq.Format.TEXT)
_names_on: WeakKeyDictionary[Any, dict[str, str]] = WeakKeyDictionary()  # each connection's names for its statements


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Decorates a function that returns a queryset: whole rows of one model, or `values_list(..., named=True)`.

    Its positional arguments are placeholders, good only for filtering by. Keywords choose among forms of the query.
    """

    @cache
    def compiled(count: int, **form: Any) -> tuple[str, Callable[[Sequence[Any]], Any]]:
        queryset = build(*(RawSQL(f"${number + 1}", ()) for number in range(count)), **form)
        sql = connection.ops.compose_sql(*queryset.query.sql_with_params())  # type: ignore[attr-defined]
        if names := queryset.query.values_select:
            return sql, namedtuple("Row", names)._make  # type: ignore[attr-defined]
        return sql, partial(_record, queryset.model, [field.attname for field in queryset.model._meta.concrete_fields])

    def run(*arguments: object, **form: Any) -> list[Row]:
        sql, row_from = compiled(len(arguments), **form)
        return list(map(row_from, execute(sql, *arguments)))

    return run


def only(rows: list[Row], model: type[Model]) -> Row:
    """`get()` for a prepared query's rows."""
    if not rows:
        raise model.DoesNotExist  # type: ignore[attr-defined]
    return rows[0]


def insert(*rows: Model) -> None:
    """`bulk_create()`, for new rows of one model whose values need no converting."""
    if len(rows) > FEW:
        type(rows[0])._default_manager.bulk_create(rows, batch_size=1000)
    elif rows:
        sql, names = _insertion(type(rows[0]), len(rows))
        keys = execute(sql, *(getattr(row, name) for row in rows for name in names))
        for row, (key,) in zip(rows, keys, strict=True):
            row.pk, row._state.adding, row._state.db = key, False, DEFAULT_DB_ALIAS


def execute(sql: str, *arguments: Any) -> list[tuple[Any, ...]]:
    """Run a statement whose placeholders are $1, $2 and so on. Returns its rows, if it has any."""
    with connection.cursor() as cursor:
        names = _names_on.setdefault(cursor.connection, {})
        if sql not in names:
            name = f"statement_{len(names)}"
            with connection.wrap_database_errors:
                cursor.connection.execute(f"PREPARE {name} AS {sql}")
            names[sql] = name
        cursor.adapters.register_loader(TIMESTAMP, TIMESTAMP_LOADER)
        cursor.execute(f"EXECUTE {names[sql]}({', '.join(['%s'] * len(arguments))})", arguments)
        return [] if cursor.rownumber is None else cursor.fetchall()


def _record(model: type[Model], names: Sequence[str], values: Sequence[Any]) -> Model:
    """Filled in as unpickling does it, which is much quicker than `Model.from_db`."""
    row, state = model.__new__(model), ModelState()
    state.adding, state.db = False, DEFAULT_DB_ALIAS
    vars(row).update(zip(names, values, strict=True), _state=state)
    return row


@cache
def _insertion(model: type[Model], count: int) -> tuple[str, list[str]]:
    names = [field.attname for field in model._meta.concrete_fields if not field.db_returning]
    columns, numbers = ", ".join(f'"{name}"' for name in names), itertools.count(1)
    values = "), (".join(", ".join(f"${next(numbers)}" for _ in names) for _ in range(count))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({values}) RETURNING id", names
