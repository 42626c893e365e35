// Checks arguments, which come from JavaScript as often as from TypeScript.

import { VerificationError } from "./errors.ts";
import type { RawBody, RequestHeaders, Secret, Time } from "./types.ts";

/** Hookpost sends at most 2 MiB, and WebAssembly never gives memory back. */
const maxBodyLength = 16 * 1024 * 1024;

export function checkBodyLength(length: number): void {
  if (length > maxBodyLength) {
    throw new VerificationError(
      "invalid_body",
      "The body is over 16 MiB. Hookpost sends nothing near that size.",
    );
  }
}

export function rawBody(body: RawBody): string | Uint8Array {
  const raw = typeof body === "string" ? body : bytes(body);
  checkBodyLength(raw.length);
  return raw;
}

function bytes(body: unknown): Uint8Array {
  if (body instanceof Uint8Array) return body;
  // `instanceof` misses what another realm made, such as Node's buffers under Jest.
  if (ArrayBuffer.isView(body)) {
    return new Uint8Array(body.buffer, body.byteOffset, body.byteLength);
  }
  const kind = Object.prototype.toString.call(body).slice("[object ".length, -1);
  if (kind === "ArrayBuffer") return new Uint8Array(body as ArrayBuffer);
  throw new VerificationError(
    "body_not_raw",
    `Pass the raw body, as a string or bytes. ${notRawCause(kind)}`,
  );
}

function notRawCause(kind: string): string {
  switch (kind) {
    case "Undefined":
    case "Null":
      return 'There is none: in Express, put express.raw({ type: "*/*" }) on this route.';
    case "Promise":
      return "This is a promise: await it.";
    case "Request":
    case "ReadableStream":
      return "For a Fetch request, call verifyRequest(request, secret) or verifyBatchRequest.";
    default:
      return (
        "This one has been parsed: in Express, put this route, with " +
        'express.raw({ type: "*/*" }), before express.json().'
      );
  }
}

export function secretList(secret: Secret): string[] {
  const secrets: unknown[] = Array.isArray(secret) ? Array.from(secret) : [secret];
  for (const each of secrets) {
    if (typeof each === "string") continue;
    throw new VerificationError(
      "invalid_secret",
      each === undefined || each === null
        ? "The secret is missing. Is the variable that holds it set?"
        : 'The secret is not a string. If it comes from a file, read that as "utf8".',
    );
  }
  return secrets as string[];
}

export function brandName(brand: unknown = "BeepClock"): string {
  if (typeof brand === "string" && /^\s*[\w!#$%&'*+.^`|~-]+\s*$/.test(brand)) return brand.trim();
  throw new TypeError("brand must be the name in X-<brand>-Signature, such as BeepClock.");
}

export function unixSeconds(name: string, time: Time | undefined): number {
  if (time === undefined) return Math.floor(Date.now() / 1000);
  // As milliseconds, 1e11 is in 1973; as seconds, in 5138. So the unit is never in doubt.
  const seconds =
    typeof time === "number" ? (time < 1e11 ? time : time / 1000) : time?.getTime?.() / 1000;
  if (Number.isFinite(seconds) && seconds >= 0) return Math.floor(seconds);
  throw new TypeError(`${name} must be a valid Date or a Unix time.`);
}

/** The value of each of `names`, which are in lower case, or "" where there is none. */
export function headerValues(headers: RequestHeaders, names: readonly string[]): string[] {
  if (typeof headers !== "object" || headers === null) {
    throw new VerificationError(
      "missing_header",
      "Pass all of the request's headers, as a Headers or a plain object.",
    );
  }
  if (typeof headers.get === "function") {
    const source = headers as { get(name: string): unknown };
    return names.map((name) => oneLine(source.get(name)));
  }
  const values = names.map(() => "");
  for (const name of Object.keys(headers)) {
    const index = names.indexOf(name.toLowerCase());
    if (index < 0) continue;
    const value = oneLine((headers as Record<string, unknown>)[name]);
    values[index] = values[index] && value ? `${values[index]}, ${value}` : values[index] || value;
  }
  return values;
}

function oneLine(value: unknown): string {
  const text = Array.isArray(value) ? value.join(", ") : String(value ?? "");
  return text.includes("\n") ? text.replaceAll("\n", " ") : text;
}
