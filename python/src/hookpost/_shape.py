"""Holds JSON against the JSON Schema that Pydantic wrote for it.

Validating the model again would not do: a validator may not take its own result, and with
aliases and serializers, what a model writes is not what it reads.
"""

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from pydantic_core import SchemaError, SchemaValidator, core_schema

from ._errors import Path, refusal
from ._jsonb import Json

Schema = dict[str, Any]

_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    Decimal: "number",
    bool: "boolean",
    type(None): "null",
}

_Bounds = dict[str, tuple[Callable[[Any, Any], bool], str]]
_NUMBER_BOUNDS: _Bounds = {
    "minimum": (operator.ge, "must be at least {}"),
    "maximum": (operator.le, "must be at most {}"),
    "exclusiveMinimum": (operator.gt, "must be greater than {}"),
    "exclusiveMaximum": (operator.lt, "must be less than {}"),
}
_LENGTH_BOUNDS: dict[type, _Bounds] = {
    kind: {
        f"min{keyword}": (operator.ge, "must have a length of at least {}"),
        f"max{keyword}": (operator.le, "must have a length of at most {}"),
    }
    for kind, keyword in [(str, "Length"), (list, "Items"), (dict, "Properties")]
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
        if cause := _own_fault(value, schema):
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
    for pattern, found in schema.get("patternProperties", {}).items():
        if _matcher_of(pattern).isinstance_python(key):
            return found
    # Stricter than JSON Schema, so that no field leaves which the model does not declare.
    return schema.get("additionalProperties", "properties" not in schema)


def _own_fault(value: Json, schema: Schema) -> str | None:
    """What is wrong with the value itself, leaving aside its members."""
    wanted = schema.get("type", [])
    wanted = [wanted] if isinstance(wanted, str) else wanted
    found = _TYPES[type(value)]
    is_whole = isinstance(value, Decimal) and value == value.to_integral_value()
    if wanted and found not in wanted and not (is_whole and "integer" in wanted):
        return f"must be of type {' or '.join(wanted)}, not {found}"
    allowed = [schema["const"]] if "const" in schema else schema.get("enum")
    if allowed is not None and value not in allowed:
        return "is not one of the declared values"

    if isinstance(value, Decimal):
        step = schema.get("multipleOf")
        if step and not _is_multiple(value, step):
            return f"must be a multiple of {step}"
        return _broken_bound(value, _NUMBER_BOUNDS, schema)
    pattern = schema.get("pattern")
    if pattern and isinstance(value, str) and not _matcher_of(pattern).isinstance_python(value):
        return f"must match the pattern {pattern}"
    if isinstance(value, str | list | dict):
        return _broken_bound(len(value), _LENGTH_BOUNDS[type(value)], schema)
    return None


def _broken_bound(measure: Decimal | int, bounds: _Bounds, schema: Schema) -> str | None:
    for keyword, (holds, cause) in bounds.items():
        if keyword in schema and not holds(measure, schema[keyword]):
            return cause.format(schema[keyword])
    return None


def _is_multiple(value: Decimal, step: Decimal) -> bool:
    if value == value.to_integral_value() and step == step.to_integral_value():
        return int(value) % int(step) == 0
    # Pydantic too allows for a float's rounding, as in 0.1 + 0.2.
    times = value / step
    return math.isclose(times, times.to_integral_value(), abs_tol=1e-9 / float(step))


@cache
def _matcher_of(pattern: str) -> SchemaValidator:
    """A model's pattern is for either of Pydantic's engines, and the schema does not say which."""
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern))
    except SchemaError:
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="python-re"))
