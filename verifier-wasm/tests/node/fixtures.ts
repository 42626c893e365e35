import assert from "node:assert/strict";
import { createHmac } from "node:crypto";

import { VerificationError } from "hookpost";
import { WebhookAsymmetricSigner } from "standardwebhooks";

export const secret = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";
export const webhookId = "0b5a3f0e-6f0c-4c6b-9d53-5d1f6f3c2a10";
export const privateKey = Buffer.alloc(32, 7);
export const asymmetricSigner = new WebhookAsymmetricSigner(
  `whsk_${privateKey.toString("base64")}`,
);
export const publicKey = asymmetricSigner.publicKey();

export const envelope = {
  id: "7c9e6679-7425-50de-944b-e07fc1f90ae7",
  event: "timeEntry.created",
  version: "1",
  occurredAt: "2026-10-12T06:58:12.120000Z",
  accountId: "acme",
  data: { minutes: 90, note: "Grüße 😀" },
};
export const body = JSON.stringify(envelope);

export const now = () => Math.floor(Date.now() / 1000);

/** Signed by Node's crypto, so that the package is not its own witness. */
export function v1(t, text = body, key = secret) {
  return createHmac("sha256", key).update(`${t}.`).update(text).digest("hex");
}

export function signed(text = body, t = now(), key = secret) {
  return { "X-BeepClock-Signature": `t=${t},v1=${v1(t, text, key)}` };
}

export function refused(code, message = /./) {
  return (error) => {
    assert.ok(error instanceof VerificationError, error);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, message);
    assert.ok(!error.message.includes(secret.slice(6, 20)));
    return true;
  };
}
