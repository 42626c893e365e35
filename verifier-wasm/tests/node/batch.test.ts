import assert from "node:assert/strict";
import { test } from "node:test";

import fc from "fast-check";
import { sign, verify, verifyBatch, verifyBatchRequest, verifyRequest } from "hookpost";
import { Webhook } from "standardwebhooks";

import {
  body,
  envelope,
  now,
  privateKey,
  publicKey,
  refused,
  secret,
  signed,
  v1,
  webhookId,
} from "./fixtures.ts";

const envelopes = [envelope, { ...envelope, id: crypto.randomUUID(), data: [1, 2] }];
const batch = JSON.stringify({ data: envelopes });

const fetched = (text, headers = signed(text)) =>
  new Request("https://example.com/", { method: "POST", headers, body: text });

test("a batch gives its envelopes in order, and a single delivery a list of one", async () => {
  for (const [text, expected] of [
    [batch, envelopes],
    [body, [envelope]],
  ]) {
    assert.deepEqual(verifyBatch(text, signed(text), secret), expected);
    assert.deepEqual(verifyBatch(Buffer.from(text), signed(text), secret), expected);
    assert.deepEqual(await verifyBatchRequest(fetched(text), secret), expected);
  }
});

test("verify and verifyRequest refuse a batch, and name what takes one", async () => {
  const pointed = refused("invalid_body", /is a batch.*verifyBatch\b.*verifyBatchRequest/);
  assert.throws(() => verify(batch, signed(batch), secret), pointed);
  await assert.rejects(verifyRequest(fetched(batch), secret), pointed);
});

test("a batch is checked as any request is, under the same options", async () => {
  const reordered = JSON.stringify({ data: envelopes.toReversed() });
  assert.throws(() => verifyBatch(reordered, signed(batch), secret), refused("signature_mismatch"));
  await assert.rejects(
    verifyBatchRequest(fetched(reordered, signed(batch)), secret),
    refused("signature_mismatch"),
  );
  const then = now() - 3600;
  const old = sign(batch, secret, { brand: "Acme", sentAt: then });
  assert.throws(
    () => verifyBatch(batch, old, secret, { brand: "Acme" }),
    refused("timestamp_out_of_range"),
  );
  const options = { brand: "Acme", receivedAt: then };
  assert.deepEqual(await verifyBatchRequest(fetched(batch, old), secret, options), envelopes);
});

test("the wrong kind of request is pointed to the other function for batches", async () => {
  await assert.rejects(
    verifyBatchRequest({ headers: signed() }, secret),
    refused("body_not_raw", /verifyBatch\(/),
  );
  assert.throws(
    () => verifyBatch(fetched(batch), signed(batch), secret),
    refused("body_not_raw", /verifyBatchRequest/),
  );
});

test("a body or an item that is no object is refused", () => {
  for (const [text, cause] of [
    ["[]", /the body/],
    ["{", /the body/],
    [`{"data":[${body},"text"]}`, /an item.*verifySignature/],
    ['{"data":[null]}', /an item/],
  ]) {
    assert.throws(() => verifyBatch(text, signed(text), secret), refused("invalid_body", cause));
  }
});

test("neither an event's data nor the unsigned event header decides what is a batch", () => {
  const data = fc.oneof(fc.jsonValue(), fc.constantFrom(envelopes, { data: envelopes }, []));
  const event = fc.constantFrom("hookpost.batch", envelope.event, undefined);
  const property = fc.property(fc.array(data, { minLength: 1 }), event, (payloads, header) => {
    const items = payloads.map((each) => JSON.stringify({ ...envelope, data: each }));
    const read = (check, text) =>
      check(text, { ...signed(text), "x-beepclock-event": header }, secret);
    const parsed = items.map((item) => JSON.parse(item));

    assert.deepEqual(read(verifyBatch, `{"data":[${items}]}`), parsed);
    assert.throws(() => read(verify, `{"data":[${items}]}`), refused("invalid_body", /batch/));
    assert.deepEqual(read(verifyBatch, items[0]), [parsed[0]]);
    assert.deepEqual(read(verify, items[0]), parsed[0]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("sign makes the headers of a batch", () => {
  const deliveryId = crypto.randomUUID();
  assert.deepEqual(sign(batch, secret, { webhookId, deliveryId, sentAt: 1_800_000_000 }), {
    "content-type": "application/json; charset=utf-8",
    "x-beepclock-webhook-id": webhookId,
    "x-beepclock-event": "hookpost.batch",
    "x-beepclock-delivery": deliveryId,
    "x-beepclock-attempt": "1",
    "x-beepclock-signature": `t=1800000000,v1=${v1(1_800_000_000, batch)}`,
  });
  assert.throws(() => sign(batch, secret, { deliveryId: "a.b" }), /deliveryId must/);
});

test("what sign makes of a batch verifies under the other signings", () => {
  const standard = sign(batch, secret, { signing: "standard", deliveryId: "batch-1" });
  assert.equal(standard["webhook-id"], "batch-1");
  assert.deepEqual(new Webhook(secret).verify(batch, standard), { data: envelopes });
  const ed25519 = sign(batch, secret, { signing: "ed25519", privateKey, webhookId });
  assert.deepEqual(verifyBatch(batch, ed25519, publicKey), envelopes);
});
