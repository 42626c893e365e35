"""psycopg 3.

A call has a cursor of its own, so the caller's rows and row factory play no part. It is never
prepared, since that takes a round trip and there is nothing to plan.
"""

from functools import partial
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from .._call import AsyncSender, Call, Sender


def sender(tx: object) -> Sender | None:
    if isinstance(tx, psycopg.Cursor | psycopg.Transaction):
        tx = tx.connection
    return partial(_send, tx) if isinstance(tx, psycopg.Connection) else None


def async_sender(tx: object) -> AsyncSender | None:
    if isinstance(tx, psycopg.AsyncCursor | psycopg.AsyncTransaction):
        tx = tx.connection
    return partial(_asend, tx) if isinstance(tx, psycopg.AsyncConnection) else None


def _send(connection: psycopg.Connection[Any], call: Call) -> Any:
    _check_transaction(connection, call)
    with connection.cursor(row_factory=tuple_row) as cursor:
        cursor.execute(_sql(call, cursor), call.values, prepare=False)
        return cursor.fetchall()[0][0]


async def _asend(connection: psycopg.AsyncConnection[Any], call: Call) -> Any:
    _check_transaction(connection, call)
    async with connection.cursor(row_factory=tuple_row) as cursor:
        await cursor.execute(_sql(call, cursor), call.values, prepare=False)
        return (await cursor.fetchall())[0][0]


def _check_transaction(connection: psycopg.BaseConnection[Any], call: Call) -> None:
    if connection.autocommit and connection.info.transaction_status == TransactionStatus.IDLE:
        call.check_autocommit("Emit inside `connection.transaction()`.")


def _sql(call: Call, cursor: object) -> str:
    is_raw = isinstance(cursor, psycopg.RawCursor | psycopg.AsyncRawCursor)
    return call.sql("${number}" if is_raw else "%s")
