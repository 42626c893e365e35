// The rules that `hookpost.emit` has for its arguments other than data. A breach that reached SQL
// would abort the transaction.

import { EmitError, shown } from "./errors.ts";
import { kindOf } from "./json.ts";
import { characterFault, isLongerThan, trimmed, utf8Length } from "./text.ts";

const MAX_ID_BYTES = 255;
const MAX_URL_CHARACTERS = 2048;

function refuse(argument: string, cause: string): never {
  throw new EmitError("invalid_argument", `${argument}: ${cause}`);
}

export function checkedText(argument: string, value: unknown): string {
  if (typeof value !== "string") refuse(argument, `must be a string, not ${kindOf(value)}`);
  const fault = characterFault(value);
  if (fault) throw new EmitError("invalid_character", `${argument}: ${fault}`);
  return value;
}

export function checkedId(argument: string, value: unknown): string {
  const id = checkedText(argument, value);
  const bytes = utf8Length(id);
  if (bytes > MAX_ID_BYTES)
    refuse(argument, `is ${bytes} bytes long; the limit is ${MAX_ID_BYTES}`);
  if (trimmed(id) === "") refuse(argument, "must not be empty");
  return id;
}

/** A blank key is no key. */
export function checkedKey(argument: string, value: unknown): string | null {
  return trimmed(checkedText(argument, value)) === "" ? null : checkedId(argument, value);
}

export function checkedUrl(argument: string, value: unknown): string {
  const url = trimmed(checkedText(argument, value));
  if (isLongerThan(url, MAX_URL_CHARACTERS)) {
    refuse(argument, `is over its limit of ${MAX_URL_CHARACTERS} characters`);
  }
  if ([...url].some((character) => character < " " || character === "\x7f")) {
    refuse(argument, "must not contain line breaks or other control characters");
  }
  return url;
}

export function checkedTime(argument: string, value: unknown): string {
  if (kindOf(value) !== "Date") refuse(argument, `must be a Date, not ${kindOf(value)}`);
  const time = value as Date;
  const year = time.getUTCFullYear();
  if (Number.isNaN(year)) refuse(argument, "is an invalid Date");
  if (year < 1 || year > 9999) refuse(argument, "must lie in the years 1 to 9999");
  return time.toISOString();
}

/** A misspelt name would be ignored without a word, and an `event_id` with it. */
export function checkedFields(
  argument: string,
  value: unknown,
  known: readonly string[],
): Record<string, unknown> {
  if (kindOf(value) !== "Object") refuse(argument, `must be an object, not ${kindOf(value)}`);
  const fields = value as Record<string, unknown>;
  const stranger = Object.keys(fields).find((name) => !known.includes(name));
  if (stranger !== undefined) {
    refuse(argument, `${shown(stranger)} is unknown. It takes ${known.join(", ") || "none"}`);
  }
  return fields;
}
