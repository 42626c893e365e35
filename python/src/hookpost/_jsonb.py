"""What PostgreSQL's jsonb takes, and how long it is when Hookpost sends it."""

import json
import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from ._errors import EmitError, Path, refusal

MAX_BYTES = 1024 * 1024
# PostgreSQL takes more, but Pydantic writes no more than 255 levels.
MAX_DEPTH = 128
# The limit of `numeric`, before the decimal point.
MAX_DIGITS = 131_072

Json: TypeAlias = "dict[str, Json] | list[Json] | str | Decimal | bool | None"

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_quoted = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True)
class Document:
    """JSON that jsonb keeps unchanged. `size` is in bytes, as the limits count them."""

    text: str
    value: Json
    size: int


class _RepeatedKeys(dict[str, Json]):
    """An object that had a key twice. The parser cannot tell where it stands, so it marks it."""


def read(text: str, path: Path) -> Document:
    try:
        # Decimals are as exact as jsonb's numbers.
        value = json.loads(
            text,
            parse_int=Decimal,
            parse_float=Decimal,
            parse_constant=Decimal,
            object_pairs_hook=_object,
        )
    except RecursionError:
        raise too_deep(path) from None
    return Document(text, value, _checked_size(value, path, depth=0))


def too_deep(path: Path) -> EmitError:
    return refusal("too_deep", path, f"is nested over {MAX_DEPTH} levels deep, or contains itself")


def check_characters(text: str, path: Path, verb: str = "contains") -> None:
    if found := _UNSTORABLE.search(text):
        character = "a NUL character" if found[0] == "\0" else "a lone surrogate"
        raise refusal(
            "invalid_character", path, f"{verb} {character}, which PostgreSQL cannot store"
        )


def check_key(key: str, path: Path) -> None:
    check_characters(key, path, "has a key with")


def check_number(number: Decimal | float, path: Path) -> None:
    if not (number.is_finite() if isinstance(number, Decimal) else math.isfinite(number)):
        raise refusal("not_json", path, "is NaN or infinite, which JSON cannot carry")


def _object(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    members = dict(pairs)
    return members if len(members) == len(pairs) else _RepeatedKeys(members)


def _checked_size(value: Json, path: Path, depth: int) -> int:
    if isinstance(value, str):
        check_characters(value, path)
        return len(_quoted(value).encode())
    if isinstance(value, Decimal):
        check_number(value, path)
        if value.adjusted() >= MAX_DIGITS:
            raise refusal("not_json", path, f"has more than {MAX_DIGITS} digits")
        # jsonb prints no exponent, and has no negative zero.
        return len(f"{value if value else value.copy_abs():f}")
    if value is None or isinstance(value, bool):
        return len("false" if value is False else "true")
    if depth == MAX_DEPTH:
        raise too_deep(path)
    if isinstance(value, _RepeatedKeys):
        raise refusal("not_json", path, "has two keys that are the same in JSON")

    size = len("[]") + max(len(value) - 1, 0) * len(",")
    if isinstance(value, list):
        for index, item in enumerate(value):
            size += _checked_size(item, (*path, index), depth + 1)
    else:
        for key, item in value.items():
            check_key(key, path)
            size += len(_quoted(key).encode()) + len(":")
            size += _checked_size(item, (*path, key), depth + 1)
    return size
