"""SQLAlchemy 2, on psycopg or asyncpg."""

import sys
from functools import partial
from typing import Any

from sqlalchemy import Connection, text
from sqlalchemy.orm import Session, scoped_session

from .._call import AsyncSender, Call, Sender


def sender(tx: object) -> Sender | None:
    if isinstance(tx, scoped_session):
        tx = tx()
    return partial(_send, tx) if isinstance(tx, Session | Connection) else None


def async_sender(tx: object) -> AsyncSender | None:
    # Importing it needs greenlet, which a sync application may lack.
    if "sqlalchemy.ext.asyncio" not in sys.modules:
        return None
    from sqlalchemy.ext.asyncio import AsyncConnection, AsyncSession, async_scoped_session

    if isinstance(tx, async_scoped_session):
        tx = tx()
    if isinstance(tx, AsyncSession | AsyncConnection):
        return lambda call: tx.run_sync(_send, call)
    return None


def _send(tx: Session | Connection, call: Call) -> Any:
    connection = tx if isinstance(tx, Connection) else tx.connection()
    # Only the driver knows: under AUTOCOMMIT, SQLAlchemy still speaks of a transaction.
    if getattr(connection.connection.dbapi_connection, "autocommit", False):
        call.check_autocommit("Use a connection whose isolation level is not AUTOCOMMIT.")
    return tx.scalar(text(call.sql(":{name}")), call.arguments)
