import * as bindings from "../generated/bindings.js";
import { isBatch, isObject, parse } from "./body.ts";
import * as input from "./input.ts";
import type { RawBody, Secret, SignOptions } from "./types.ts";
import { load } from "./wasm.ts";

const nilId = "00000000-0000-0000-0000-000000000000";
const idPattern = /^[\w-]+$/;

/**
 * Makes the headers that Hookpost would send with `body`, for testing your own receiver.
 * Their names are in lower case. The delivery id and the event type are taken from the body.
 * For a batch, sign `JSON.stringify({ data: envelopes })`.
 */
export function sign(
  body: RawBody,
  secret: Secret,
  options: SignOptions = {},
): Record<string, string> {
  const { signing = "hmac", webhookId = nilId, privateKey } = options;
  if (!["hmac", "standard", "ed25519"].includes(signing)) {
    throw new TypeError("signing must be hmac, standard or ed25519.");
  }
  if (signing === "ed25519" && !(ArrayBuffer.isView(privateKey) && privateKey.length === 32)) {
    throw new TypeError("ed25519 signing needs a privateKey of 32 bytes.");
  }
  const raw = input.rawBody(body);
  const prefix = `x-${input.brandName(options.brand).toLowerCase()}`;
  const sentAt = input.unixSeconds("sentAt", options.sentAt);
  const { id: idInBody, event } = describe(raw);
  const { deliveryId: id = idInBody } = options;
  if (!fits(id, idPattern)) throw new TypeError("deliveryId must be an id, such as a UUID.");

  load();
  const [branded, standard] = bindings.sign(
    signing,
    String(webhookId),
    input.secretList(secret).map((each) => each.trim()),
    privateKey ?? new Uint8Array(),
    id,
    sentAt,
    typeof raw === "string" ? new TextEncoder().encode(raw) : raw,
  ) as [string, string?];

  return {
    "content-type": "application/json; charset=utf-8",
    [`${prefix}-webhook-id`]: webhookId,
    [`${prefix}-event`]: event,
    [`${prefix}-delivery`]: id,
    [`${prefix}-attempt`]: "1",
    [`${prefix}-signature`]: branded,
    ...(standard && {
      "webhook-id": id,
      "webhook-timestamp": String(sentAt),
      "webhook-signature": standard,
    }),
  };
}

function describe(body: string | Uint8Array): { id: string; event: string } {
  // A test may well sign a broken body.
  const value = parse(body);
  if (isBatch(value)) return { id: nilId, event: "hookpost.batch" };
  const fields = isObject(value) ? value : {};
  return {
    id: fits(fields.id, idPattern) ? fields.id : nilId,
    event: fits(fields.event, /^[\w.:/-]+$/) ? fields.event : "webhook.test",
  };
}

function fits(value: unknown, pattern: RegExp): value is string {
  return typeof value === "string" && pattern.test(value);
}
