"""Defining event types, and emitting and declaring them."""

from __future__ import annotations

import json
from collections.abc import Coroutine, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, TypeVar, cast

from pydantic import BaseModel

from . import _arguments as arguments
from ._call import Call
from ._errors import EmitError
from ._jsonb import MAX_BYTES
from ._payload import PayloadWriter, too_large
from ._tracing import traceparent_for
from ._transactions import AsyncTransaction, Transaction, async_sender, sender

MAX_EXAMPLE_BYTES = 64 * 1024
MAX_OTHER_VERSIONS = 100

Model = TypeVar("Model", bound=BaseModel)


class Events:
    """The event types of an application."""

    def __init__(self) -> None:
        self._declarations: dict[tuple[str, str], Call] = {}

    def define(
        self,
        name: str,
        model: type[Model],
        *,
        version: str = "1",
        description: str | None = None,
        # Not Model: for a wrong example, a type checker would widen Model and not complain.
        example: BaseModel | None = None,
    ) -> EventType[Model]:
        """Adds one version of an event type, and returns what emits it."""
        event_type = EventType(name, model, version)
        key = (event_type.name, event_type.version)
        if key in self._declarations:
            cause = f"{event_type.name} is already defined in version {event_type.version}"
            raise EmitError("invalid_definition", "name", cause)
        self._declarations[key] = event_type._declaration(description, example)
        return event_type

    def declare(self, tx: Transaction) -> bool:
        """Writes every definition to the event reference. Returns whether any has changed.

        As after any statement, commit unless `tx` is in autocommit.
        """
        send = sender(tx)
        changes = [send(call) for call in self._declarations.values()]
        return any(changes)

    def adeclare(self, tx: AsyncTransaction) -> Coroutine[Any, Any, bool]:
        """`declare` for an async transaction."""
        send = async_sender(tx)

        async def declare() -> bool:
            changes = [await send(call) for call in self._declarations.values()]
            return any(changes)

        return declare()


@dataclass(frozen=True)
class OtherVersion:
    """An item of `other_versions`, from `EventType.with_data`."""

    event_type: EventType[Any]
    data: BaseModel = field(repr=False)


class EventType(Generic[Model]):
    """One version of an event type, from `Events.define`."""

    def __init__(self, name: str, model: type[Model], version: str) -> None:
        self.name = arguments.checked_name(name)
        self.version = arguments.checked_id("version", version)
        self._writer = PayloadWriter(model)

    def __repr__(self) -> str:
        return f"<EventType {self.name}, version {self.version}>"

    def emit(
        self,
        tx: Transaction,
        account: str,
        data: Model,
        *,
        event_id: str | None = None,
        occurred_at: datetime | None = None,
        resource_url: str | None = None,
        ordering_key: str | None = None,
        other_versions: Iterable[OtherVersion] | None = None,
        traceparent: str | None = None,
    ) -> str:
        """Emits an event that is sent if `tx` commits, and returns its id.

        Raises EmitError for a bad argument, before any SQL.
        """
        send = sender(tx)
        options = (event_id, occurred_at, resource_url, ordering_key, other_versions, traceparent)
        return cast(str, send(self._emission(account, data, *options)))

    # Not `async def`: sync code that calls this by mistake never awaits it, and must get an error.
    def aemit(
        self,
        tx: AsyncTransaction,
        account: str,
        data: Model,
        *,
        event_id: str | None = None,
        occurred_at: datetime | None = None,
        resource_url: str | None = None,
        ordering_key: str | None = None,
        other_versions: Iterable[OtherVersion] | None = None,
        traceparent: str | None = None,
    ) -> Coroutine[Any, Any, str]:
        """`emit` for an async transaction."""
        send = async_sender(tx)
        options = (event_id, occurred_at, resource_url, ordering_key, other_versions, traceparent)
        return send(self._emission(account, data, *options))

    def with_data(self, data: Model) -> OtherVersion:
        """The event's data in this version, for `other_versions` of another version's `emit`."""
        return OtherVersion(self, data)

    def _emission(
        self,
        account: str,
        data: Model,
        event_id: str | None,
        occurred_at: datetime | None,
        resource_url: str | None,
        ordering_key: str | None,
        other_versions: Iterable[OtherVersion] | None,
        traceparent: str | None,
    ) -> Call:
        document = self._writer.write(data, ("data",))
        checked = {
            "account": arguments.checked_id("account", account),
            "event": self.name,
            "version": self.version,
            "data": document.text,
            "event_id": None if event_id is None else arguments.checked_id("event_id", event_id),
            "occurred_at": None if occurred_at is None else arguments.checked_time(occurred_at),
            "resource_url": None if resource_url is None else arguments.checked_url(resource_url),
            "ordering_key": (
                None if ordering_key is None else arguments.checked_ordering_key(ordering_key)
            ),
            "other_versions": self._versions_json(other_versions, MAX_BYTES - document.size),
            "traceparent": traceparent_for(traceparent),
        }
        return Call("emit", checked)

    def _versions_json(self, others: Iterable[OtherVersion] | None, room: int) -> str | None:
        """`room` is what the event's own data leaves of the limit."""
        if others is None:
            return None
        argument = "other_versions"
        members: dict[str, str] = {}
        for other in others if isinstance(others, Iterable) else [None]:
            if not isinstance(other, OtherVersion):
                raise arguments.invalid(argument, "must be a list of what `with_data` returns")
            name, version = other.event_type.name, other.event_type.version
            if name != self.name:
                raise arguments.invalid(argument, f"has a version of {name}, not of {self.name}")
            if version == self.version or version in members:
                raise arguments.invalid(argument, f"gives version {version} a second time")
            if len(members) == MAX_OTHER_VERSIONS:
                raise arguments.invalid(argument, f"has more than {MAX_OTHER_VERSIONS} versions")
            document = other.event_type._writer.write(other.data, (argument, version))
            room -= document.size
            if room < 0:
                raise too_large((argument,), "takes all versions together over 1 MiB as sent")
            members[version] = f"{json.dumps(version)}:{document.text}"
        return "{" + ",".join(members.values()) + "}"

    def _declaration(self, description: str | None, example: BaseModel | None) -> Call:
        document = None if example is None else self._writer.write(example, ("example",))
        if document and document.size > MAX_EXAMPLE_BYTES:
            raise EmitError("too_large", "example", "is over its limit of 64 KiB")
        checked = {
            "event": self.name,
            "version": self.version,
            "description": (
                None if description is None else arguments.checked_description(description)
            ),
            "schema": self._writer.schema.text,
            "example": document.text if document else None,
        }
        return Call("declare_event_type", checked)
