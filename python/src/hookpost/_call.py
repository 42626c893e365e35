"""A call of one of Hookpost's SQL functions, in a form that every driver can send."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, Literal

from ._errors import EmitError

_TYPES = {
    "data": "jsonb",
    "other_versions": "jsonb",
    "schema": "jsonb",
    "example": "jsonb",
    "occurred_at": "timestamptz",
}


@dataclass(frozen=True)
class Call:
    function: Literal["emit", "declare_event_type"]
    arguments: dict[str, str | None]

    def sql(self, placeholder: str) -> str:
        """`placeholder` is the driver's, with {name} or {number} in it if it needs one."""
        arguments = []
        for number, name in enumerate(self.arguments, start=1):
            # Each is bound as text, so that no driver's JSON codec encodes it a second time.
            value = f"cast({placeholder.format(name=name, number=number)} as text)"
            if name in _TYPES:
                value = f"cast({value} as {_TYPES[name]})"
            arguments.append(f"{name} => {value}")
        return f"select hookpost.{self.function}({', '.join(arguments)})"

    def check_autocommit(self, advice: str) -> None:
        """For a connection that commits each statement. A declaration can stand alone."""
        if self.function == "emit":
            cause = "is not in a transaction, so the event would not commit with your change"
            raise EmitError("not_a_transaction", "tx", f"{cause}. {advice}")

    @property
    def values(self) -> list[str | None]:
        return list(self.arguments.values())


# Each sends a call in one transaction, and gives its result.
Sender = Callable[[Call], Any]
AsyncSender = Callable[[Call], Coroutine[Any, Any, Any]]
