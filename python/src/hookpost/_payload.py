"""Turns a model into the JSON that is sent, or refuses it."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, cast

from pydantic import BaseModel, TypeAdapter

from . import _jsonb
from ._errors import EmitError, Path, refusal
from ._jsonb import MAX_BYTES, MAX_DEPTH, Document
from ._schema import schema_of
from ._shape import UNCONVERTED, Schema, check_shape


class PayloadWriter:
    """Writes by the declared class and not the instance's, so a subclass adds no field."""

    def __init__(self, model: type[BaseModel]) -> None:
        if not (isinstance(model, type) and issubclass(model, BaseModel)):
            raise EmitError("invalid_definition", "model", "must be a Pydantic model's class")
        self.schema = schema_of(model)
        self._model = model
        # A generic model is often made without its parameters: Page(...) for a Page[Invoice].
        self._class = model.__pydantic_generic_metadata__["origin"] or model
        self._adapter = TypeAdapter(model)

    def write(self, data: object, path: Path) -> Document:
        if not isinstance(data, self._class):
            cause = f"must be of the class {self._model.__name__}, not {type(data).__name__}"
            raise refusal("schema_mismatch", path, cause)

        text = self._json(data, warnings="error")
        # jsonb shortens no JSON by half, so this needs no closer look.
        if text is not None and len(text) > 2 * MAX_BYTES:
            raise too_large(path)
        _check_values(self._python_values(data), path, depth=0)
        if text is None:
            raise self._why_unwritable(data, path)
        document = _jsonb.read(text, path)
        if document.size > MAX_BYTES:
            raise too_large(path)
        check_shape(document.value, cast(Schema, self.schema.value), path)
        return document

    def _json(self, data: BaseModel, **options: Any) -> str | None:
        try:
            return self._adapter.dump_json(data, by_alias=True, **options).decode()
        except Exception:  # noqa: BLE001
            # A computed field can raise anything, and the message may quote the payload.
            return None

    def _python_values(self, data: BaseModel) -> object:
        try:
            return self._adapter.dump_python(data, by_alias=True, warnings=False)
        except Exception:  # noqa: BLE001
            # A cycle, say, or a set of models, which cannot become a set of dicts.
            return data

    def _why_unwritable(self, data: BaseModel, path: Path) -> EmitError:
        """Pydantic names no place. The schema may; if not, the fields are tried one by one."""
        if (lenient := self._json(data, warnings=False)) is not None:
            check_shape(_jsonb.read(lenient, path).value, cast(Schema, self.schema.value), path)
        cause = f"holds a value that is not of its declared type or has no JSON. {UNCONVERTED}"
        for name, field in self._model.model_fields.items():
            if self._json(data, include={name}, warnings="error") is None:
                return refusal("schema_mismatch", (*path, field.serialization_alias or name), cause)
        return refusal("schema_mismatch", path, cause)


def too_large(path: Path, cause: str = "is over its limit of 1 MiB as sent") -> EmitError:
    return refusal("too_large", path, f"{cause}. Send the record's id and a resource_url.")


def _check_values(value: object, path: Path, depth: int) -> None:
    """Finds what the JSON no longer shows: Pydantic writes NaN as null, and mends some keys."""
    members: Iterable[tuple[object, object]]
    if isinstance(value, str):
        return _jsonb.check_characters(value, path)
    if isinstance(value, float | Decimal):
        return _jsonb.check_number(value, path)
    if isinstance(value, list | tuple | set | frozenset | deque):
        members = enumerate(value)
    elif isinstance(value, Mapping):
        members = value.items()
    elif isinstance(value, BaseModel):
        members = value
    elif isinstance(value, Iterator):
        raise refusal("not_json", path, "is an iterator, which reading uses up. Use a list.")
    else:
        return
    if depth == MAX_DEPTH:
        raise _jsonb.too_deep(path)
    for key, member in members:
        if isinstance(key, str):
            _jsonb.check_key(key, path)
        _check_values(member, (*path, key if isinstance(key, int) else str(key)), depth + 1)
