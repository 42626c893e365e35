import { Prepared } from "../generated/bindings.js";
import { allEnvelopes, oneEnvelope } from "./body.ts";
import { VerificationError } from "./errors.ts";
import * as input from "./input.ts";
import type { Envelope, RawBody, RequestHeaders, Secret, VerifyOptions } from "./types.ts";
import { load, write } from "./wasm.ts";

/**
 * Checks a request's signature and time, and returns its parsed body.
 *
 * @throws {VerificationError} if the request does not verify, or is a batch.
 */
export function verify<Data = unknown>(
  body: RawBody,
  headers: RequestHeaders,
  secret: Secret,
  options?: VerifyOptions,
): Envelope<Data> {
  const raw = input.rawBody(body);
  verifySignature(raw, headers, secret, options);
  return oneEnvelope(raw) as Envelope<Data>;
}

/**
 * Like {@link verify}, but returns a batch's envelopes, in order. A single delivery gives a list of
 * one, so the webhook's batches can be switched on and off at any time.
 *
 * @throws {VerificationError} if the request does not verify.
 */
export function verifyBatch<Data = unknown>(
  body: RawBody,
  headers: RequestHeaders,
  secret: Secret,
  options?: VerifyOptions,
): Envelope<Data>[] {
  const raw = input.rawBody(body);
  verifySignature(raw, headers, secret, options);
  return allEnvelopes(raw) as Envelope<Data>[];
}

/**
 * Like {@link verify}, but leaves parsing to you. `JSON.parse` rounds integers past 2^53.
 *
 * @throws {VerificationError} if the request does not verify.
 */
export function verifySignature(
  body: RawBody,
  headers: RequestHeaders,
  secret: Secret,
  options: VerifyOptions = {},
): void {
  const raw = input.rawBody(body);
  const receivedAt = input.unixSeconds("receivedAt", options.receivedAt);
  const { prepared, headerNames } = prepare(input.secretList(secret), options);
  const [bodyEnd, end] = write(raw, input.headerValues(headers, headerNames).join("\n"));
  prepared.verify(load().scratch, bodyEnd, end, receivedAt);
}

/**
 * {@link verify} for a Fetch `Request`, whose body it consumes.
 *
 * @throws {VerificationError} if the request does not verify, or is a batch.
 */
export async function verifyRequest<Data = unknown>(
  request: Request,
  secret: Secret,
  options?: VerifyOptions,
): Promise<Envelope<Data>> {
  return verify<Data>(await bodyOf(request, "verify"), request.headers, secret, options);
}

/**
 * {@link verifyBatch} for a Fetch `Request`, whose body it consumes.
 *
 * @throws {VerificationError} if the request does not verify.
 */
export async function verifyBatchRequest<Data = unknown>(
  request: Request,
  secret: Secret,
  options?: VerifyOptions,
): Promise<Envelope<Data>[]> {
  return verifyBatch<Data>(await bodyOf(request, "verifyBatch"), request.headers, secret, options);
}

/** `forNode` names the function to call with Node's own request. */
function bodyOf(request: Request, forNode: string): Promise<ArrayBuffer> {
  if (typeof request?.arrayBuffer !== "function") {
    throw new VerificationError(
      "body_not_raw",
      `This is not a Fetch Request. With Node's own, call ${forNode}(rawBody, request.headers, secret).`,
    );
  }
  if (request.bodyUsed || request.body?.locked) {
    throw new VerificationError(
      "body_not_raw",
      "The request's body has been read already. Verify first, or pass request.clone().",
    );
  }
  return read(request);
}

/** Stops at the limit, since a stranger's body may be endless. */
function read(request: Request): Promise<ArrayBuffer> {
  // Firefox has no `Request.body`.
  if (!request.body) return request.arrayBuffer();
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      input.checkBodyLength((length += chunk.length));
      controller.enqueue(chunk);
    },
  });
  return new Response(request.body.pipeThrough(limit)).arrayBuffer().catch((error: unknown) => {
    // Browsers replace a stream's error with one of their own.
    input.checkBodyLength(length);
    throw error;
  });
}

interface Preparation extends Omit<VerifyOptions, "receivedAt"> {
  secrets: string[];
  headerNames: string[];
  prepared: Prepared;
}

let last: Preparation | undefined;

/** Most receivers pass the same secret every time, so the last one's keys are kept. */
function prepare(secrets: string[], options: VerifyOptions): Preparation {
  const { brand, toleranceSeconds, webhookId } = options;
  if (
    last !== undefined &&
    last.brand === brand &&
    last.toleranceSeconds === toleranceSeconds &&
    last.webhookId === webhookId &&
    last.secrets.length === secrets.length &&
    last.secrets.every((secret, index) => secret === secrets[index])
  ) {
    return last;
  }
  if (
    toleranceSeconds !== undefined &&
    !(typeof toleranceSeconds === "number" && toleranceSeconds >= 0)
  ) {
    throw new TypeError("toleranceSeconds must be a number, zero or more.");
  }
  if (webhookId !== undefined && typeof webhookId !== "string") {
    throw new TypeError("webhookId must be a string.");
  }
  const name = input.brandName(brand);
  const headerNames = [
    `x-${name.toLowerCase()}-signature`,
    `x-${name.toLowerCase()}-webhook-id`,
    "webhook-id",
    "webhook-timestamp",
    "webhook-signature",
  ];
  load();
  const prepared = new Prepared(secrets, name, toleranceSeconds, webhookId, headerNames);
  last?.prepared.free();
  return (last = { secrets, brand, toleranceSeconds, webhookId, headerNames, prepared });
}
