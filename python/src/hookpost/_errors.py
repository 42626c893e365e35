"""The one error of this package, and how it names a place in a payload."""

import json
from typing import Literal

EmitErrorCode = Literal[
    "schema_mismatch",
    "invalid_character",
    "not_json",
    "too_large",
    "too_deep",
    "invalid_argument",
    "invalid_definition",
    "no_json_schema",
    "not_a_transaction",
]

# An argument's name, then keys and indexes.
Path = tuple[str | int, ...]

_LONGEST_SHOWN_KEY = 40
_MOST_SHOWN_STEPS = 20


class EmitError(Exception):
    """A refusal before any SQL was sent, so the transaction is still usable."""

    def __init__(self, code: EmitErrorCode, path: str, cause: str) -> None:
        # All three go to the base class, so that a task queue can pickle the error.
        super().__init__(code, path, cause)
        self.code: EmitErrorCode = code
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


def refusal(code: EmitErrorCode, path: Path, cause: str) -> EmitError:
    """The error for a place such as `data.lines[2].note`."""
    argument, *steps = path
    shown = "".join(map(_shown, steps[:_MOST_SHOWN_STEPS]))
    rest = "..." if len(steps) > _MOST_SHOWN_STEPS else ""
    return EmitError(code, f"{argument}{shown}{rest}", cause)


def _shown(step: str | int) -> str:
    if isinstance(step, str) and len(step) > _LONGEST_SHOWN_KEY:
        step = step[:_LONGEST_SHOWN_KEY] + "..."
    return f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{json.dumps(step)}]"
