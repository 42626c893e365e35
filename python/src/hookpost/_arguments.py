"""The rules that Hookpost's SQL has for the arguments beside the payload."""

import re
from datetime import datetime, timezone

from ._errors import EmitError
from ._jsonb import check_characters

MAX_ID_BYTES = 255
MAX_URL_CHARACTERS = 2048
MAX_DESCRIPTION_CHARACTERS = 10_000

# What SQL takes from the ends of a text.
_BLANKS = (
    " \t\r\n\u00a0\u00ad\u2007\u2009\u200b\u200c\u200d\u200e\u200f\u2028\u2029"
    "\u202a\u202b\u202c\u202d\u202e\u202f\u2060\u2066\u2067\u2068\u2069\u3000\ufeff"
)


def invalid(argument: str, cause: str) -> EmitError:
    return EmitError("invalid_argument", argument, cause)


def checked_text(argument: str, value: object) -> str:
    if not isinstance(value, str):
        raise invalid(argument, f"must be a str, not {type(value).__name__}")
    check_characters(value, (argument,))
    # A plain str, since psycopg would send the name of an enum's member in place of its value.
    return str.__str__(value)


def checked_id(argument: str, value: object) -> str:
    text = checked_text(argument, value)
    if (size := len(text.encode())) > MAX_ID_BYTES:
        raise invalid(argument, f"is {size} bytes long; the limit is {MAX_ID_BYTES}")
    if not text.strip(_BLANKS):
        raise invalid(argument, "must not be blank")
    return text


def checked_name(value: object) -> str:
    name = checked_text("name", value)
    if not re.fullmatch("[A-Za-z0-9._:/-]{1,255}", name):
        cause = "must be 1 to 255 ASCII letters, digits and ._:/- such as timeEntry.created"
        raise invalid("name", cause)
    if name == "webhook.test" or name.startswith("hookpost."):
        raise invalid("name", f"{name} is reserved for Hookpost's own events")
    return name


def checked_description(value: object) -> str:
    text = checked_text("description", value)
    _check_length(
        "description", text.strip(_BLANKS).replace("\r\n", "\n"), MAX_DESCRIPTION_CHARACTERS
    )
    return text


def checked_ordering_key(value: object) -> str | None:
    text = checked_text("ordering_key", value)
    return checked_id("ordering_key", text) if text.strip(_BLANKS) else None


def checked_url(value: object) -> str:
    url = checked_text("resource_url", value).strip(_BLANKS)
    _check_length("resource_url", url, MAX_URL_CHARACTERS)
    if re.search("[\x01-\x1f\x7f]", url):
        raise invalid("resource_url", "must not contain line breaks or other control characters")
    return url


def checked_time(value: object) -> str:
    if not isinstance(value, datetime):
        raise invalid("occurred_at", f"must be a datetime, not {type(value).__name__}")
    if value.utcoffset() is None:
        raise invalid("occurred_at", "must have a time zone, as datetime.now(timezone.utc) has")
    try:
        return value.astimezone(timezone.utc).isoformat()
    except OverflowError:
        raise invalid("occurred_at", "must lie in the years 1 to 9999, in UTC") from None


def _check_length(argument: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise invalid(argument, f"is {len(text)} characters long; the limit is {limit}")
