"""Emits Hookpost's events, checked and typed, in the application's own transaction."""

from ._errors import EmitError, EmitErrorCode
from ._events import Events, EventType, OtherVersion
from ._transactions import AsyncTransaction, Transaction

__all__ = [
    "AsyncTransaction",
    "EmitError",
    "EmitErrorCode",
    "EventType",
    "Events",
    "OtherVersion",
    "Transaction",
]
