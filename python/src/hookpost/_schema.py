"""The JSON Schema of what a model writes."""

import json
import re

from pydantic import BaseModel, PydanticUserError
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from . import _jsonb
from ._errors import EmitError


def schema_of(model: type[BaseModel]) -> _jsonb.Document:
    try:
        schema = model.model_json_schema(
            by_alias=True, mode="serialization", schema_generator=_SchemaAsSent
        )
    except PydanticUserError as error:
        raise EmitError("no_json_schema", "model", error.message) from error
    document = _jsonb.read(json.dumps(schema), ("schema",))
    if document.size > _jsonb.MAX_BYTES:
        raise EmitError("too_large", "schema", "is over its limit of 1 MiB")
    return document


class _SchemaAsSent(GenerateJsonSchema):
    """Mends the places where Pydantic describes a model's input in the schema of its output."""

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        """A field with a default is sent too, unless the model's own serializer may drop it."""
        result = super().model_schema(schema)
        if "properties" in result and "serialization" not in schema:
            fields: dict[str, FieldInfo] = schema["cls"].model_fields
            sent = {f.serialization_alias or name for name, f in fields.items() if _always_sent(f)}
            sent.update(result.get("required", ()))
            result["required"] = [key for key in result["properties"] if key in sent]
        return result

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        """A pattern does not hold without its flags, nor after a change of case."""
        result = super().str_schema(schema)
        pattern = schema.get("pattern")
        has_flags = isinstance(pattern, re.Pattern) and pattern.flags != re.UNICODE
        if has_flags or schema.get("to_upper") or schema.get("to_lower"):
            return _without(result, "pattern")
        return result

    def bytes_schema(self, schema: core_schema.BytesSchema) -> JsonSchemaValue:
        """The limits count bytes, and not the characters that they are written in."""
        return _without(super().bytes_schema(schema), "minLength", "maxLength")

    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        """Some versions of Pydantic give a pattern that refuses their own "1E+3"."""
        return _without(super().decimal_schema(schema), "pattern")


def _always_sent(field: FieldInfo) -> bool:
    # By its name, since older versions of Pydantic lack the sentinel.
    may_be_missing = "MISSING" in repr(field.annotation)
    return not may_be_missing and getattr(field, "exclude_if", None) is None


def _without(schema: JsonSchemaValue, *keywords: str) -> JsonSchemaValue:
    return {keyword: value for keyword, value in schema.items() if keyword not in keywords}
