import assert from "node:assert/strict";
import { test } from "node:test";

import { verify } from "hookpost";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";

import { asymmetricSigner, body, envelope, now, publicKey, refused, secret } from "./fixtures.ts";

function standardHeaders(signAt) {
  const t = now();
  return {
    "webhook-id": "msg_1",
    "webhook-timestamp": String(t),
    "webhook-signature": signAt(new Date(t * 1000)),
  };
}

test("what stripe signs verifies", () => {
  const signature = Stripe.webhooks.generateTestHeaderString({ payload: body, secret });
  assert.deepEqual(verify(body, { "X-BeepClock-Signature": signature }, secret), envelope);
});

test("what standardwebhooks signs with a secret verifies", () => {
  const headers = standardHeaders((time) => new Webhook(secret).sign("msg_1", time, body));
  assert.deepEqual(verify(body, headers, secret), envelope);
});

test("what standardwebhooks signs with a private key verifies, given the webhook's id", () => {
  const headers = standardHeaders((time) => asymmetricSigner.sign("ep_1", "msg_1", time, body));
  assert.deepEqual(verify(body, headers, publicKey, { webhookId: "ep_1" }), envelope);
  assert.throws(() => verify(body, headers, publicKey), refused("missing_header", /webhook id/));
  assert.throws(() => verify(body, headers, secret), refused("signature_mismatch", /whpk_/));
});
