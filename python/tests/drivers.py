"""Each kind of transaction behind one sync face, so that one test serves for all of them."""

import asyncio
from collections.abc import Callable
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial

import django.db
import django.db.transaction
import psycopg
import sqlalchemy
from asgiref.sync import async_to_sync
from psycopg.rows import dict_row, scalar_row
from sqlalchemy.ext.asyncio import async_scoped_session, async_sessionmaker, create_async_engine
from sqlalchemy.orm import scoped_session, sessionmaker


@dataclass
class Open:
    """A transaction. It commits at the end of its `with`, or rolls back on an exception."""

    get_tx: Callable
    execute: Callable
    # Runs an async function to its end. None for a sync transaction.
    run: Callable | None = None

    def call(self, function, *args, **options):
        """Calls `function(tx, ...)` where the application would: under an event loop, or not."""
        if not self.run:
            return function(self.get_tx(), *args, **options)

        async def call():
            return await function(self.get_tx(), *args, **options)

        return self.run(call)

    def emit(self, event_type, *args, **options):
        return self.call(event_type.aemit if self.run else event_type.emit, *args, **options)

    def declare(self, events):
        return self.call(events.adeclare if self.run else events.declare)

    def pay(self, account):
        """The application's own change."""
        self.execute(f"insert into payments values ('{account}')")


@contextmanager
def event_loop():
    loop = asyncio.new_event_loop()
    try:
        yield loop.run_until_complete
    finally:
        loop.run_until_complete(loop.shutdown_default_executor())
        loop.close()


@contextmanager
def entered(wait, manager):
    """`async with`, from sync code."""
    value = wait(manager.__aenter__())
    try:
        yield value
    except BaseException as error:
        wait(manager.__aexit__(type(error), error, error.__traceback__))
        raise
    wait(manager.__aexit__(None, None, None))


@contextmanager
def psycopg_sync(url, kind="connection", autocommit=False, **options):
    with (
        psycopg.connect(url, autocommit=autocommit, **options) as db,
        nullcontext(db) if autocommit else db.transaction() as block,
        db.cursor() as cursor,
    ):
        tx = {"connection": db, "cursor": cursor, "block": block}[kind]
        yield Open(lambda: tx, db.execute)


@contextmanager
def psycopg_async(url, kind="connection", autocommit=False, **options):
    connect = partial(psycopg.AsyncConnection.connect, autocommit=autocommit, **options)
    with (
        event_loop() as wait,
        entered(wait, wait(connect(url))) as db,
        entered(wait, nullcontext(db) if autocommit else db.transaction()) as block,
        entered(wait, db.cursor()) as cursor,
    ):
        tx = {"connection": db, "cursor": cursor, "block": block}[kind]
        yield Open(lambda: tx, lambda sql: wait(db.execute(sql)), lambda call: wait(call()))


def engine_options(autocommit):
    level = "AUTOCOMMIT" if autocommit else None
    return {"poolclass": sqlalchemy.NullPool, "isolation_level": level}


@contextmanager
def sqlalchemy_sync(url, kind, autocommit=False):
    url = url.replace("postgresql", "postgresql+psycopg", 1)
    engine = sqlalchemy.create_engine(url, **engine_options(autocommit))
    scoped = scoped_session(sessionmaker(engine))
    with engine.connect() if kind == "connection" else scoped() as plain, plain.begin():
        tx = scoped if kind == "scoped" else plain
        yield Open(lambda: tx, lambda sql: plain.execute(sqlalchemy.text(sql)))


@contextmanager
def sqlalchemy_async(url, driver, kind, autocommit=False):
    url = url.replace("postgresql", f"postgresql+{driver}", 1)
    engine = create_async_engine(url, **engine_options(autocommit))
    scoped = async_scoped_session(async_sessionmaker(engine), scopefunc=lambda: "one scope")
    with (
        event_loop() as wait,
        entered(wait, engine.connect() if kind == "connection" else scoped()) as plain,
        entered(wait, plain.begin()),
    ):
        tx = scoped if kind == "scoped" else plain
        yield Open(
            lambda: tx,
            lambda sql: wait(plain.execute(sqlalchemy.text(sql))),
            lambda call: wait(call()),
        )


@contextmanager
def django_atomic(_url, alias=None, is_async=False, autocommit=False):
    """Async code is in a transaction only when a sync `atomic` block calls it."""
    connection = django.db.connections[alias or "default"]
    block = nullcontext() if autocommit else django.db.transaction.atomic(alias)
    try:
        with block, connection.cursor() as cursor:
            yield Open(
                lambda: django.db.connections[alias] if alias else django.db.connection,
                cursor.execute,
                (lambda call: async_to_sync(call)()) if is_async else None,
            )
    finally:
        connection.close()


DRIVERS = {
    "psycopg": psycopg_sync,
    "psycopg-block": partial(psycopg_sync, kind="block", row_factory=scalar_row),
    "psycopg-dict-cursor": partial(psycopg_sync, kind="cursor", row_factory=dict_row),
    "psycopg-client-binding": partial(psycopg_sync, cursor_factory=psycopg.ClientCursor),
    "psycopg-raw": partial(psycopg_sync, cursor_factory=psycopg.RawCursor),
    "psycopg-async": psycopg_async,
    "psycopg-async-block": partial(psycopg_async, kind="block"),
    "psycopg-async-dict-cursor": partial(psycopg_async, kind="cursor", row_factory=dict_row),
    "psycopg-async-raw": partial(psycopg_async, cursor_factory=psycopg.AsyncRawCursor),
    **{
        f"sqlalchemy-{kind}": partial(sqlalchemy_sync, kind=kind)
        for kind in ("session", "scoped", "connection")
    },
    **{
        f"sqlalchemy-async-{driver}-{kind}": partial(sqlalchemy_async, driver=driver, kind=kind)
        for driver in ("psycopg", "asyncpg")
        for kind in ("session", "scoped", "connection")
    },
    "django": django_atomic,
    "django-server-binding": partial(django_atomic, alias="binding"),
    "django-async": partial(django_atomic, is_async=True),
    "django-async-server-binding": partial(django_atomic, alias="binding", is_async=True),
}
