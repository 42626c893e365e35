"""Only for mypy. A line that ends in an error's code must have that error, and no other has any."""

from typing import Any

import billing_events
import django.db
import psycopg
import sqlalchemy
from billing_events import InvoicePaid, events, invoice_paid
from psycopg.rows import DictRow
from sqlalchemy import orm
from sqlalchemy.ext import asyncio as aio
from with_versions import InvoicePaidV2, invoice_paid_v2

paid = InvoicePaid(id=7)


def payloads(tx: psycopg.Connection) -> int:
    billing_events.invoice_payed.emit(tx, "acme", paid)  # attr-defined
    invoice_paid.emit(tx, "acme", InvoicePaidV2(number="7"))  # arg-type
    invoice_paid.emit(tx, "acme", {"id": 7})  # arg-type
    invoice_paid.emit(tx, "acme", InvoicePaid(id="7"))  # arg-type
    invoice_paid.emit(tx, "acme", InvoicePaid())  # call-arg
    invoice_paid.emit(tx, 7, paid)  # arg-type
    invoice_paid.emit(tx, "acme", paid, eventId="a")  # call-arg
    invoice_paid.emit(tx, "acme", paid, other_versions=[paid])  # list-item
    invoice_paid_v2.with_data(paid)  # arg-type
    return invoice_paid.emit(tx, "acme", paid)  # return-value


async def of_psycopg(db: psycopg.Connection[DictRow], adb: psycopg.AsyncConnection[Any]) -> None:
    invoice_paid.emit(db, "acme", paid)
    invoice_paid.emit(db.cursor(), "acme", paid)
    with db.transaction() as block:
        events.declare(block)
    await invoice_paid.aemit(adb, "acme", paid)
    await invoice_paid.aemit(adb.cursor(), "acme", paid)
    async with adb.transaction() as async_block:
        await events.adeclare(async_block)

    invoice_paid.emit(adb, "acme", paid)  # arg-type
    invoice_paid.emit(adb.cursor(), "acme", paid)  # arg-type
    await invoice_paid.aemit(db, "acme", paid)  # arg-type
    await invoice_paid.aemit(adb, "acme", InvoicePaidV2(number="7"))  # arg-type
    invoice_paid.aemit(adb, "acme", paid)  # unused-coroutine


async def of_sqlalchemy(engine: sqlalchemy.Engine, async_engine: aio.AsyncEngine) -> None:
    invoice_paid.emit(engine.connect(), "acme", paid)
    invoice_paid.emit(orm.Session(engine), "acme", paid)
    invoice_paid.emit(orm.scoped_session(orm.sessionmaker(engine)), "acme", paid)
    await invoice_paid.aemit(async_engine.connect(), "acme", paid)
    await invoice_paid.aemit(aio.AsyncSession(async_engine), "acme", paid)
    await invoice_paid.aemit(aio.async_scoped_session(aio.async_sessionmaker(), int), "acme", paid)

    invoice_paid.emit(engine, "acme", paid)  # arg-type
    invoice_paid.emit(async_engine.connect(), "acme", paid)  # arg-type
    invoice_paid.emit(aio.AsyncSession(async_engine), "acme", paid)  # arg-type
    await invoice_paid.aemit(orm.Session(engine), "acme", paid)  # arg-type


async def of_django() -> None:
    invoice_paid.emit(django.db.connection, "acme", paid)
    invoice_paid.emit(django.db.connections["other"], "acme", paid)
    await invoice_paid.aemit(django.db.connection, "acme", paid)

    invoice_paid.emit(django.db.connections, "acme", paid)  # arg-type
