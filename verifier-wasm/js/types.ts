/** One delivery: the body of a request, or an item of a batch. */
export interface Envelope<Data = unknown> {
  /** The delivery id. It is the same on every attempt, so use it to drop duplicates. */
  id: string;
  /** The event type, such as `timeEntry.created`. */
  event: string;
  /** The version of `data`'s shape. */
  version: string;
  /** UTC with six decimals, so it sorts as text. A `Date` would drop the last three. */
  occurredAt: string;
  accountId: string;
  /** Where the full record can be fetched, if the sender gave a link. */
  resourceUrl?: string;
  data: Data;
}

/** A request's body exactly as it arrived. */
export type RawBody = string | ArrayBufferView | ArrayBuffer;

/** A Fetch `Headers`, or an object such as Node's `request.headers`, in any letter case. */
export type RequestHeaders =
  | { get(name: string): string | null | undefined }
  | Readonly<Record<string, string | readonly string[] | undefined>>;

/**
 * A secret (`whsec_…`) or public key (`whpk_…`), or several, of which one must match.
 * `undefined` is allowed so that `process.env.NAME` fits; it is refused as `invalid_secret`.
 */
export type Secret = string | undefined | readonly (string | undefined)[];

/** A `Date`, or a Unix time in milliseconds or seconds (a number below 1e11). */
export type Time = Date | number;

export interface VerifyOptions {
  /** The sender's name in `X-<brand>-Signature`. The default is `BeepClock`. */
  brand?: string | undefined;
  /** How far, either way, the time of sending may be from `receivedAt`. The default is 300. */
  toleranceSeconds?: number | undefined;
  /** When the request arrived, for one that was stored. The default is now. */
  receivedAt?: Time | undefined;
  /**
   * The webhook that an Ed25519 signature must have been made for.
   * The default is the one in `X-<brand>-Webhook-Id`.
   */
  webhookId?: string | undefined;
}

export interface SignOptions {
  /** The sender's name in `X-<brand>-Signature`. The default is `BeepClock`. */
  brand?: string | undefined;
  /** The time of sending. The default is now. */
  sentAt?: Time | undefined;
  /** The default is the nil UUID. */
  webhookId?: string | undefined;
  /** The id of the delivery or batch. The default is the body's `id`, or else the nil UUID. */
  deliveryId?: string | undefined;
  /** `standard` and `ed25519` add the Standard Webhooks headers. The default is `hmac`. */
  signing?: "hmac" | "standard" | "ed25519" | undefined;
  /** The 32 bytes of the private key that `ed25519` signs with. */
  privateKey?: Uint8Array | undefined;
}
