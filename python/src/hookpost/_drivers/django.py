"""Django. Its connections are sync, and each belongs to one thread."""

import asyncio
import os
from functools import partial
from typing import Any, cast

from asgiref.sync import sync_to_async
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils.connection import ConnectionProxy

from .._call import AsyncSender, Call, Sender


def sender(tx: object) -> Sender | None:
    connection = _postgresql(tx)
    # Django's own rule for a query under an event loop. Notebooks set the variable.
    is_allowed = not _in_event_loop() or os.environ.get("DJANGO_ALLOW_ASYNC_UNSAFE")
    return partial(_send, connection) if connection and is_allowed else None


def async_sender(tx: object) -> AsyncSender | None:
    """Sends from the thread in which the ORM's async methods run, as they do."""
    connection = _postgresql(tx)
    if not (connection and _in_event_loop()):
        return None
    alias = connection.alias
    # Under an event loop, `connections` gives a connection that the ORM never uses.
    if connection == connections[alias]:
        return sync_to_async(lambda call: _send(connections[alias], call))
    return sync_to_async(partial(_send, connection))


def _postgresql(tx: object) -> BaseDatabaseWrapper | None:
    is_connection = isinstance(tx, BaseDatabaseWrapper | ConnectionProxy)
    if is_connection and getattr(tx, "vendor", None) == "postgresql":
        return cast(BaseDatabaseWrapper, tx)
    return None


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _send(connection: BaseDatabaseWrapper, call: Call) -> Any:
    if connection.get_autocommit():
        call.check_autocommit(
            "Emit inside `transaction.atomic` of this database. From async code, put the change "
            "and `emit` into one atomic function, and call that with `sync_to_async`."
        )
    with connection.cursor() as cursor:
        cursor.execute(call.sql("%s"), call.values)
        return cursor.fetchone()[0]
