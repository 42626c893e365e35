/** Why a request did not verify. */
export type VerificationErrorCode =
  | "body_not_raw"
  | "invalid_secret"
  | "missing_header"
  | "malformed_header"
  | "signature_mismatch"
  | "timestamp_out_of_range"
  | "invalid_body";

const mark = Symbol.for("hookpost.VerificationError");

/** A request did not verify. The message gives the likely cause and never holds a secret. */
export class VerificationError extends Error {
  override readonly name = "VerificationError";
  readonly code: VerificationErrorCode;

  constructor(code: VerificationErrorCode, message: string) {
    super(message);
    this.code = code;
    Object.defineProperty(this, mark, { value: true });
  }

  // A program that both imports and requires this package has two copies of the class.
  static override [Symbol.hasInstance](value: unknown): value is VerificationError {
    return typeof value === "object" && value !== null && mark in value;
  }
}
