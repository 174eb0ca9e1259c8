"""For the few queries that every message or question runs.

Building a queryset's SQL takes longer than PostgreSQL takes to run it, and so does planning it. A prepared query is
built once in each process and planned once on each connection. No argument or result is kept.
"""

import re
from collections import namedtuple
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.expressions import RawSQL
from psycopg import errors
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGresult

Row = TypeVar("Row")
Record = TypeVar("Record", bound=Model)
Statement = tuple[str, *tuple[Any, ...]]  # the SQL, and then its arguments


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Decorates a function that returns a queryset: of records, or of `values_list(..., named=True)`.

    Its positional arguments are placeholders, good only for filtering by. Keywords choose among forms of the query.
    It may use `defer`, and `select_related` along keys that are never null.
    """

    @cache
    def compiled(count: int, **form: Any) -> tuple[str, Callable[[Sequence[Any]], Any]]:
        query = build(*(RawSQL(f"${number + 1}", ()) for number in range(count)), **form).query
        compiler = query.get_compiler(DEFAULT_DB_ALIAS)
        sql = connection.ops.compose_sql(*compiler.as_sql())  # type: ignore[attr-defined]
        if query.values_select:
            return sql, namedtuple("Row", query.values_select)._make  # type: ignore[attr-defined]
        return sql, _maker(compiler.klass_info, compiler.select)

    def run(*arguments: object, **form: Any) -> list[Row]:
        sql, row_from = compiled(len(arguments), **form)
        return list(map(row_from, execute(sql, *arguments)))

    return run


def only(rows: list[Row], model: type[Model]) -> Row:
    """`get()` for a prepared query's rows."""
    if not rows:
        raise model.DoesNotExist  # type: ignore[attr-defined]
    return rows[0]


def saving(row: Model) -> Statement:
    """What `row.save()` would run, for a row that has its id and whose values need no converting."""
    loaded = vars(row)
    names = tuple(name for name in _columns(type(row)) if name in loaded)
    is_new, row._state.adding, row._state.db = row._state.adding, False, DEFAULT_DB_ALIAS
    return _writing(row._meta.db_table, names, is_new=is_new), *map(loaded.get, names)


def together(write: Statement, other: Statement) -> list[tuple[Any, ...]]:
    """Run two statements as one, and return the second's rows. Neither sees what the other writes."""
    return execute(_joined(write[0], other[0], offset=len(write) - 1), *write[1:], *other[1:])


def records(model: type[Record], sql: str, *arguments: Any) -> list[Record]:
    """Run a statement that returns rows of the model's table. It says `{columns}` where they are to be listed."""
    names = _columns(model)
    return [_record(model, names, values) for values in execute(sql.format(columns=", ".join(names)), *arguments)]


def execute(sql: str, *arguments: Any) -> list[tuple[Any, ...]]:
    """Run a statement whose placeholders are $1, $2 and so on. Returns its rows, if it has any.

    It goes to libpq through the driver's `pq` module: for a short query, a cursor costs more than PostgreSQL does.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        database.ensure_connection()
    database.validate_no_broken_transaction()
    if database.queries_logged:
        database.queries_log.append({"sql": sql, "time": "0"})
    driver = database.connection
    if not hasattr(driver, "prepared_here"):
        driver.prepared_here = {}, Transformer(driver)
    libpq, (names, converter) = driver.pgconn, driver.prepared_here
    with database.wrap_database_errors:
        if not database.autocommit and libpq.transaction_status == TransactionStatus.IDLE:
            _checked(libpq.exec_(b"BEGIN"))  # `atomic` leaves this to the first cursor
        if sql not in names:
            name = b"statement_%d" % len(names)
            _checked(libpq.prepare(name, sql.encode()))
            names[sql] = name
        values = converter.dump_sequence(arguments, [PyFormat.TEXT] * len(arguments))
        result = _checked(libpq.exec_prepared(names[sql], values, result_format=Format.BINARY))
        converter.set_pgresult(result)
        rows = converter.load_rows(0, result.ntuples, tuple)
        result.clear()
    return rows


def _checked(result: PGresult) -> PGresult:
    if result.status != ExecStatus.FATAL_ERROR:
        return result
    error = errors.error_from_result(result)
    raise error if error.sqlstate else errors.OperationalError(*error.args)  # with no code, the connection was lost


def _maker(layout: Any, columns: Any) -> Callable[[Sequence[Any]], Model]:
    """`layout` is the compiler's account of which columns are a model's, and which those of `select_related`."""
    model, places = layout["model"], layout["select_fields"]
    names = [columns[place][0].target.attname for place in places]
    relations = {part["field"].name: _maker(part, columns) for part in layout.get("related_klass_infos", ())}

    def make(values: Sequence[Any]) -> Model:
        row = _record(model, names, values[places[0] :])
        for name, make_related in relations.items():
            row._state.fields_cache[name] = make_related(values)
        return row

    return make


def _record(model: type[Record], names: Sequence[str], values: Sequence[Any]) -> Record:
    """Filled in as unpickling does it, which is much quicker than `Model.from_db`."""
    row, state = model.__new__(model), ModelState()
    state.adding, state.db = False, DEFAULT_DB_ALIAS
    vars(row).update(zip(names, values, strict=False), _state=state)
    return row


@cache
def _columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


@cache
def _writing(table: str, names: tuple[str, ...], *, is_new: bool) -> str:
    columns, values = ", ".join(names), ", ".join(f"${number + 1}" for number in range(len(names)))
    if is_new:
        return f"INSERT INTO {table} ({columns}) VALUES ({values})"
    return f"UPDATE {table} SET ({columns}) = ({values}) WHERE id = ${names.index('id') + 1}"


@cache
def _joined(write: str, other: str, *, offset: int) -> str:
    renumbered = re.sub(r"(?<=\$)\d+", lambda number: str(int(number[0]) + offset), other)
    return f"WITH written AS ({write}) {renumbered}"
