export { VerificationError, type VerificationErrorCode } from "./errors.ts";
export { sign } from "./sign.ts";
export type {
  Envelope,
  RawBody,
  RequestHeaders,
  Secret,
  SignOptions,
  Time,
  VerifyOptions,
} from "./types.ts";
export {
  verify,
  verifyBatch,
  verifyBatchRequest,
  verifyRequest,
  verifySignature,
} from "./verify.ts";
