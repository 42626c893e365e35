"""Holds JSON against the types and fields of the JSON Schema that Pydantic wrote for it.

Pydantic writes None for any type and leaves out a missing field, without a warning. Validating the
model again would not do, since a validator may not take its own result. Nor would all of JSON
Schema: its bounds and patterns are those of a model's input, which may differ from what is sent.
"""

from decimal import Decimal
from typing import Any, NamedTuple

from ._errors import Path, refusal
from ._jsonb import Json

Schema = dict[str, Any]

UNCONVERTED = "Pydantic converts no default, assigned value or argument of model_construct."

_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    Decimal: "number",
    bool: "boolean",
    type(None): "null",
}


class _Fault(NamedTuple):
    steps: Path
    cause: str


def check_shape(value: Json, schema: Schema, path: Path) -> None:
    if fault := _Matcher(schema).fault(value, schema):
        raise refusal("schema_mismatch", (*path, *fault.steps), fault.cause)


class _Matcher:
    def __init__(self, root: Schema) -> None:
        self._definitions = {f"#/$defs/{name}": s for name, s in root.get("$defs", {}).items()}
        # Without this, a union of recursive models takes twice as long with each level.
        self._judged: dict[tuple[str, int], _Fault | None] = {}

    def fault(self, value: Json, schema: Schema | bool) -> _Fault | None:
        if isinstance(schema, bool):
            return None if schema else _Fault((), "is not in the declared schema")
        if cause := _wrong_type(value, schema):
            return _Fault((), cause)

        if (reference := schema.get("$ref")) in self._definitions:
            case = (reference, id(value))
            if case not in self._judged:
                self._judged[case] = self.fault(value, self._definitions[reference])
            if fault := self._judged[case]:
                return fault
        for part in schema.get("allOf", ()):
            if fault := self.fault(value, part):
                return fault

        faults = []
        for choice in schema.get("anyOf") or schema.get("oneOf", ()):
            if not (fault := self.fault(value, choice)):
                break
            faults.append(fault)
        else:
            if faults:
                # The choice that got furthest is most likely the one that was meant.
                return max(faults, key=lambda fault: len(fault.steps))

        for step, member, member_schema in _members(value, schema):
            if fault := self.fault(member, member_schema):
                return _Fault((step, *fault.steps), fault.cause)
        if isinstance(value, dict):
            for key in schema.get("required", ()):
                if key not in value:
                    return _Fault((key,), "is missing")
        return None


def _members(value: Json, schema: Schema) -> list[tuple[str | int, Json, Schema | bool]]:
    """The items or properties of a value, each with its schema."""
    if isinstance(value, list):
        first, rest = schema.get("prefixItems", ()), schema.get("items", True)
        return [(i, item, first[i] if i < len(first) else rest) for i, item in enumerate(value)]
    if isinstance(value, dict):
        return [(key, item, _property_schema(key, schema)) for key, item in value.items()]
    return []


def _property_schema(key: str, schema: Schema) -> Any:
    if key in schema.get("properties", ()):
        return schema["properties"][key]
    if "patternProperties" in schema:
        return {"anyOf": list(schema["patternProperties"].values())}
    # Stricter than JSON Schema, so that no field leaves which the model does not declare.
    return schema.get("additionalProperties", "properties" not in schema)


def _wrong_type(value: Json, schema: Schema) -> str | None:
    wanted = schema.get("type", [])
    wanted = [wanted] if isinstance(wanted, str) else wanted
    found = _TYPES[type(value)]
    is_whole = isinstance(value, Decimal) and value == value.to_integral_value()
    if wanted and found not in wanted and not (is_whole and "integer" in wanted):
        return f"must be of type {' or '.join(wanted)}, not {found}. {UNCONVERTED}"
    return None
