// Writes JSON that PostgreSQL takes, and refuses what JSON.stringify would drop or change.

import { EmitError, pathTo, type EmitErrorCode } from "./errors.ts";
import { characterFault, utf8Length } from "./text.ts";

// The limit of `other_versions`. For `data`, PostgreSQL's own depends on the size of its stack.
const MAX_LEVELS = 1000;

/** The bytes that are left of a limit, and what to say when they run out. */
export interface Room {
  bytes: number;
  readonly refusal: string;
}

/** Takes the value's size, as Hookpost sends it, out of `room`. Stops as soon as that is empty. */
export function toJson(argument: string, whole: unknown, room: Room): string {
  const keys: PropertyKey[] = [];
  const ancestors = new Set<object>();
  let written = "";

  function refuse(code: EmitErrorCode, cause: string): never {
    throw new EmitError(code, `${pathTo(argument, keys)}: ${cause}`);
  }

  function need(bytes: number): void {
    if (bytes > room.bytes) throw new EmitError("too_large", `${argument}: ${room.refusal}`);
  }

  function append(json: string, bytes: number = json.length): void {
    need(bytes);
    room.bytes -= bytes;
    written += json;
  }

  function writeString(text: string, subject: string = ""): void {
    need(text.length);
    const fault = characterFault(text);
    if (fault) refuse("invalid_character", subject + fault);
    const json = JSON.stringify(text);
    append(json, utf8Length(json));
  }

  function writeArray(array: readonly unknown[]): void {
    append("[");
    for (const [index, item] of array.entries()) {
      if (index > 0) append(",");
      keys.push(index);
      write(item);
      keys.pop();
    }
    append("]");
  }

  function writeObject(object: object): void {
    // An undefined property is how JavaScript leaves out an optional one.
    const members = Object.entries(object).filter(([, value]) => value !== undefined);
    append("{");
    for (const [index, [key, value]] of members.entries()) {
      if (index > 0) append(",");
      keys.push(key);
      writeString(key, "the key ");
      append(":");
      write(value);
      keys.pop();
    }
    append("}");
  }

  /** What the object's `toJSON` gives, if it has one. */
  function converted(object: object): unknown {
    if (ArrayBuffer.isView(object)) refuse("not_json", "JSON has no bytes. Encode them as base64");
    if (kindOf(object) === "Date" && Number.isNaN(Number(object))) {
      refuse("not_json", "is an invalid Date");
    }
    return "toJSON" in object && typeof object.toJSON === "function" ? object.toJSON() : object;
  }

  function write(given: unknown): void {
    if (keys.length >= MAX_LEVELS) {
      throw new EmitError("too_deep", `${argument}: is nested more than ${MAX_LEVELS} levels deep`);
    }
    const value = typeof given === "object" && given !== null ? converted(given) : given;

    if (typeof value === "string") return writeString(value);
    if (typeof value === "boolean" || value === null) return append(String(value));
    if (typeof value === "number") {
      if (!Number.isFinite(value)) refuse("not_json", "JSON has no NaN or Infinity");
      return append(String(value), printedLength(value));
    }
    if (typeof value === "bigint") refuse("not_json", "JSON has no BigInt. Send it as a string");
    if (typeof value !== "object") refuse("not_json", `JSON has no ${typeof value}`);
    if (!Array.isArray(value) && kindOf(value) !== "Object") {
      refuse("not_json", `JSON has no ${kindOf(value)}. Send a plain object, array or string`);
    }
    if (ancestors.has(value)) refuse("not_json", "is a circular reference");

    ancestors.add(value);
    if (Array.isArray(value)) writeArray(value);
    else writeObject(value);
    ancestors.delete(value);
  }

  write(whole);
  return written;
}

/** Such as "Date" or "Map". Unlike `instanceof`, this knows the objects of another realm. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** PostgreSQL prints no exponent: 1e21 is a one and 21 zeros. */
function printedLength(number: number): number {
  const [mantissa = "", power] = String(number).split("e");
  if (power === undefined) return mantissa.length;
  const sign = number < 0 ? 1 : 0;
  const digits = mantissa.replace(/\D/g, "").length;
  const exponent = Number(power);
  return sign + (exponent > 0 ? 1 + exponent : "0.".length + (-exponent - 1) + digits);
}
