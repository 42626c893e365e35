"""What counts as a transaction, for a type checker and at run time."""

from collections.abc import Callable
from importlib import import_module
from typing import Protocol, TypeAlias, cast

from ._call import AsyncSender, Sender
from ._errors import EmitError

# These are protocols because a class of a driver that is not installed would be Any to a type
# checker, and a union with Any accepts everything.


class _Connection(Protocol):
    @property
    def execute(self) -> Callable[..., object]: ...
    def commit(self) -> None: ...


class _AsyncConnection(Protocol):
    @property
    def execute(self) -> Callable[..., object]: ...
    async def commit(self) -> None: ...


class _CursorOrBlock(Protocol):
    @property
    def connection(self) -> _Connection: ...
    def __enter__(self) -> object: ...


class _AsyncCursorOrBlock(Protocol):
    @property
    def connection(self) -> _AsyncConnection: ...
    async def __aenter__(self) -> object: ...


class _DjangoConnection(Protocol):
    @property
    def in_atomic_block(self) -> bool: ...


Transaction: TypeAlias = _Connection | _CursorOrBlock | _DjangoConnection
AsyncTransaction: TypeAlias = _AsyncConnection | _AsyncCursorOrBlock | _DjangoConnection


class _Driver(Protocol):
    """A module of `_drivers`. Each function gives None for what it cannot use."""

    def sender(self, tx: object) -> Sender | None: ...
    def async_sender(self, tx: object) -> AsyncSender | None: ...


def sender(tx: object) -> Sender:
    driver = _driver_of(tx)
    if found := driver.sender(tx):
        return found
    if driver.async_sender(tx):
        raise _invalid("is used from async code. Call `await aemit(...)` or `await adeclare(...)`.")
    raise _unknown(tx)


def async_sender(tx: object) -> AsyncSender:
    driver = _driver_of(tx)
    if found := driver.async_sender(tx):
        return found
    if driver.sender(tx):
        raise _invalid("is not async. Call `emit(...)` or `declare(...)`, without await.")
    raise _unknown(tx)


def _driver_of(tx: object) -> _Driver:
    """Goes by where the class comes from, so that only a driver in use is imported."""
    # Unlike type(), __class__ sees through the proxies of tracing libraries.
    for base in tx.__class__.__mro__:
        package = base.__module__.partition(".")[0]
        if package in ("psycopg", "sqlalchemy", "django"):
            return cast(_Driver, import_module(f"._drivers.{package}", __package__))
    raise _unknown(tx)


def _unknown(tx: object) -> EmitError:
    return _invalid(
        "must be a connection or cursor of psycopg 3, a Session or Connection of SQLAlchemy, or a "
        f"PostgreSQL connection (and no cursor) of Django, not "
        f"{type(tx).__module__}.{type(tx).__qualname__}"
    )


def _invalid(cause: str) -> EmitError:
    return EmitError("not_a_transaction", "tx", cause)
