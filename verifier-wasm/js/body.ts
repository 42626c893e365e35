// Reads a body whose signature is right.

import { VerificationError } from "./errors.ts";

const decoder = new TextDecoder("utf-8", { fatal: true });

/** The body's JSON value, or undefined if it has none. */
export function parse(body: string | Uint8Array): unknown {
  try {
    return JSON.parse(typeof body === "string" ? body : decoder.decode(body));
  } catch {
    // The parser's message would quote the body.
    return undefined;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * A batch has no key but `data`, and an envelope has several. The event header also names a batch,
 * but is not signed.
 */
export function isBatch(value: unknown): value is { data: unknown[] } {
  return isObject(value) && Array.isArray(value.data) && Object.keys(value).length === 1;
}

export function oneEnvelope(body: string | Uint8Array): object {
  const value = parse(body);
  if (isBatch(value)) {
    throw invalidBody(
      "the body is a batch. Call verifyBatch, or verifyBatchRequest for a Fetch request: " +
        "they take batches and single deliveries.",
    );
  }
  if (isObject(value)) return value;
  throw notAnObject("the body");
}

export function allEnvelopes(body: string | Uint8Array): object[] {
  const value = parse(body);
  if (!isObject(value)) throw notAnObject("the body");
  if (!isBatch(value)) return [value];
  if (value.data.every(isObject)) return value.data;
  throw notAnObject("an item of the batch");
}

function notAnObject(what: string): VerificationError {
  return invalidBody(
    `${what} is not a JSON object in UTF-8. verifySignature checks a body without parsing it.`,
  );
}

function invalidBody(cause: string): VerificationError {
  return new VerificationError("invalid_body", `The signature is right, but ${cause}`);
}
