import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runInNewContext } from "node:vm";

import fc from "fast-check";
import { sign, VerificationError, verify, verifyRequest, verifySignature } from "hookpost";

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

const header = (value) => ({ "x-beepclock-signature": value });
const accepts = (...args) => assert.deepEqual(verify(...args), envelope);

describe("the body", () => {
  test("with emoji verifies as a string and as every kind of bytes", () => {
    const bytes = new TextEncoder().encode(body);
    const padded = Buffer.from(`..${body}..`);
    for (const form of [
      body,
      bytes,
      bytes.buffer,
      padded.subarray(2, -2),
      new DataView(padded.buffer, padded.byteOffset + 2, bytes.length),
      runInNewContext("Uint8Array.from(bytes)", { bytes }),
      runInNewContext("Uint8Array.from(bytes).buffer", { bytes }),
    ]) {
      accepts(form, signed(), secret);
    }
  });

  test("that is not raw is refused with its cause", () => {
    for (const [given, cause] of [
      [envelope, /parsed/],
      [undefined, /express\.raw/],
      [Promise.resolve(body), /await/],
      [new Request("https://example.com"), /verifyRequest/],
    ]) {
      assert.throws(() => verify(given, signed(), secret), refused("body_not_raw", cause));
    }
  });

  test("printed again with spaces does not match, and the message says raw body", () => {
    const reprinted = JSON.stringify(envelope, null, 1);
    assert.throws(
      () => verify(reprinted, signed(), secret),
      refused("signature_mismatch", /raw body/),
    );
  });

  test("that is signed but no JSON object passes only verifySignature", () => {
    for (const text of ["", "{", "null", "[]", "1", Buffer.from('{"a":"\xff"}', "latin1")]) {
      assert.throws(() => verify(text, signed(text), secret), refused("invalid_body"));
      assert.equal(verifySignature(text, signed(text), secret), undefined);
    }
  });

  test("may grow and shrink between calls, up to 16 MiB", () => {
    for (const text of ["a", "€".repeat(1 << 20), "b", Buffer.alloc(16 << 20), "c"]) {
      verifySignature(text, signed(text), secret);
    }
    const tooLong = Buffer.alloc((16 << 20) + 1);
    assert.throws(
      () => verify(tooLong, signed(tooLong), secret),
      refused("invalid_body", /16 MiB/),
    );
  });
});

describe("the secret", () => {
  test("is refused when empty or missing, even if the request was signed with an empty key", () => {
    const headers = signed(body, now(), "");
    for (const given of [
      "",
      " \n",
      undefined,
      null,
      [],
      [""],
      [secret, undefined],
      Buffer.from(secret),
    ]) {
      assert.throws(() => verify(body, headers, given), refused("invalid_secret"));
    }
  });

  test("is accepted as read from a file", () => {
    for (const given of [`${secret}\n`, `${secret}\r\n`, `\ufeff${secret}`, ` ${secret} `]) {
      accepts(body, signed(), given);
    }
  });

  test("may be one of several", () => {
    accepts(body, signed(), ["whsec_b3RoZXI=", publicKey, secret]);
  });

  test("of an earlier call is not used again", () => {
    const secrets = [secret];
    accepts(body, signed(), secrets);
    secrets[0] = "another";
    assert.throws(() => verify(body, signed(), secrets), refused("signature_mismatch"));
    assert.throws(() => verify(body, signed(), ""), refused("invalid_secret"));
    accepts(body, signed(body, now(), "another"), secrets);
  });
});

describe("the signature header", () => {
  const t = now();
  const options = { receivedAt: t };

  test("is found in any letter case and container", () => {
    const value = `t=${t},v1=${v1(t)}`;
    for (const headers of [
      { "X-BEEPCLOCK-SIGNATURE": value },
      { "X-Beepclock-Signature": [value] },
      { get: "a header named get", ...header(value) },
      Object.assign(Object.create(null), header(value)),
      new Headers(header(value)),
    ]) {
      accepts(body, headers, secret, options);
    }
  });

  test("may have spaces, upper-case hex, other signatures and unknown schemes", () => {
    for (const value of [
      `t=${t}, v1=${v1(t)}`,
      `t=${t},v1=${v1(t).toUpperCase()}`,
      `v1=${v1(t)},t=${t},t=${t}`,
      `t=${t},v0=old,v1=,v1=${v1(t + 1)},v1=${v1(t)},v9=new`,
      `t=${t},\r\n v1=${v1(t)}\n`,
    ]) {
      accepts(body, header(value), secret, options);
    }
  });

  test("without a whole v1 signature is refused", () => {
    for (const rest of ["v1=", `v1=${v1(t).slice(0, 62)}`, `v1=${v1(t)}00`, `v0=${v1(t)}`]) {
      assert.throws(
        () => verify(body, header(`t=${t},${rest}`), secret, options),
        refused("signature_mismatch"),
      );
    }
  });

  test("with a t that is not one Unix time is malformed, though it be signed", () => {
    for (const bad of [
      "abc",
      "-1",
      "1e9",
      "1".repeat(30),
      "",
      `+${t}`,
      `${t}.0`,
      `${t},t=${t + 1}`,
    ]) {
      assert.throws(
        () => verify(body, signed(body, bad), secret, options),
        refused("malformed_header"),
      );
    }
  });

  test("of 1 MiB is refused for its length, though it hold the right signature", () => {
    const value = `t=${t},v1=${v1(t)}`.padEnd(1 << 20, `,v1=${"0".repeat(64)}`);
    assert.throws(
      () => verify(body, header(value), secret, options),
      refused("malformed_header", /8 KiB/),
    );
  });

  test("is missed by name when the brand differs", () => {
    const headers = { "X-Acme-Signature": `t=${t},v1=${v1(t)}` };
    assert.throws(
      () => verify(body, headers, secret, options),
      refused("missing_header", /X-BeepClock-Signature.*brand/),
    );
    accepts(body, headers, secret, { ...options, brand: "ACME" });
  });

  test("alone is not the headers", () => {
    for (const headers of [`t=${t},v1=${v1(t)}`, undefined, null, {}, header(undefined)]) {
      assert.throws(() => verify(body, headers, secret), refused("missing_header"));
    }
  });
});

describe("the time", () => {
  const t = now();

  test("may be 300 seconds off either way, but not 301", () => {
    const at = (offset) => verify(body, signed(body, t + offset), secret, { receivedAt: t });
    assert.deepEqual([at(-300), at(300)], [envelope, envelope]);
    assert.throws(() => at(-301), refused("timestamp_out_of_range", /301 seconds old/));
    assert.throws(() => at(301), refused("timestamp_out_of_range", /301 seconds ahead/));
  });

  test("of a stored request is given as a Date, milliseconds or seconds", () => {
    const then = t - 3600;
    const headers = signed(body, then);
    for (const receivedAt of [new Date(then * 1000), then * 1000, then]) {
      accepts(body, headers, secret, { receivedAt });
    }
    assert.throws(() => verify(body, headers, secret), refused("timestamp_out_of_range"));
  });

  test("has a tolerance that can be zero or endless", () => {
    accepts(body, signed(body, 1), secret, { toleranceSeconds: Infinity });
    assert.throws(
      () => verify(body, signed(body, t - 1), secret, { toleranceSeconds: 0, receivedAt: t }),
      refused("timestamp_out_of_range"),
    );
  });

  test("is never left unchecked by a bad option", () => {
    for (const options of [
      { toleranceSeconds: NaN },
      { toleranceSeconds: -1 },
      { toleranceSeconds: "300" },
      { receivedAt: new Date("never") },
      { receivedAt: "yesterday" },
      { receivedAt: null },
      { brand: "Beep Clock" },
      { webhookId: 1 },
    ]) {
      const message = new RegExp(`^${Object.keys(options)[0]} must`);
      assert.throws(() => verify(body, signed(), secret, options), { name: "TypeError", message });
    }
  });
});

describe("a public key", () => {
  const headers = () => sign(body, secret, { signing: "ed25519", privateKey, webhookId });

  test("verifies with or without the webhook's id", () => {
    accepts(body, headers(), publicKey);
    accepts(body, headers(), `${publicKey}\n`, { webhookId });
  });

  test("refuses a request made for another webhook id", () => {
    const other = crypto.randomUUID();
    const relabelled = { ...headers(), "x-beepclock-webhook-id": other };
    assert.throws(
      () => verify(body, headers(), publicKey, { webhookId: other }),
      refused("signature_mismatch"),
    );
    assert.throws(() => verify(body, relabelled, publicKey), refused("signature_mismatch"));
  });

  test("on a webhook without ed25519 names the setting", () => {
    assert.throws(() => verify(body, signed(), publicKey), refused("missing_header", /ed25519/));
  });
});

describe("verifyRequest", () => {
  const request = (content) =>
    new Request("https://example.com/", {
      method: "POST",
      headers: signed(),
      body: content,
      duplex: "half",
    });

  test("returns the envelope, once", async () => {
    const once = request(body);
    assert.deepEqual(await verifyRequest(once, secret), envelope);
    await assert.rejects(verifyRequest(once, secret), refused("body_not_raw", /read already/));
  });

  test("refuses a changed, absent or endless body", async () => {
    const endless = new ReadableStream({
      pull: (stream) => stream.enqueue(new Uint8Array(1 << 20)),
    });
    await assert.rejects(verifyRequest(request(`${body} `), secret), refused("signature_mismatch"));
    await assert.rejects(
      verifyRequest(request(null), secret),
      refused("signature_mismatch", /empty/),
    );
    await assert.rejects(verifyRequest(request(endless), secret), refused("invalid_body"));
  });

  test("points Node's own request to verify", async () => {
    await assert.rejects(
      verifyRequest({ headers: signed() }, secret),
      refused("body_not_raw", /verify\(/),
    );
  });
});

test("sign makes the headers of a delivery", () => {
  assert.deepEqual(
    sign(body, secret, { brand: "Acme", webhookId, sentAt: new Date(1_800_000_000_999) }),
    {
      "content-type": "application/json; charset=utf-8",
      "x-acme-webhook-id": webhookId,
      "x-acme-event": envelope.event,
      "x-acme-delivery": envelope.id,
      "x-acme-attempt": "1",
      "x-acme-signature": `t=1800000000,v1=${v1(1_800_000_000)}`,
    },
  );
  assert.throws(() => sign(body, ""), refused("invalid_secret"));
  assert.throws(() => sign(body, secret, { signing: "ed25519" }), /privateKey/);
});

describe("whatever the input", () => {
  const runs = { seed: 1, numRuns: 300 };

  test("a changed byte of the body fails", () => {
    const change = [
      fc.uint8Array({ minLength: 1, size: "large" }),
      fc.nat(),
      fc.integer({ min: 1, max: 255 }),
    ];
    const property = fc.property(...change, (bytes, place, flip) => {
      const headers = signed(bytes);
      verifySignature(bytes, headers, secret);
      const changed = bytes.with(place % bytes.length, bytes[place % bytes.length] ^ flip);
      assert.throws(() => verifySignature(changed, headers, secret), refused("signature_mismatch"));
    });
    fc.assert(property, runs);
  });

  test("header text gives a VerificationError, and the next request still verifies", () => {
    const piece = fc.oneof(
      fc.constantFrom("t=", "v1=", "v2a,", ",", "\n", "1", "\ud800", v1(1)),
      fc.string({ unit: "binary" }),
    );
    const names = fc.constantFrom(
      "x-beepclock-signature",
      "webhook-id",
      "webhook-timestamp",
      "webhook-signature",
    );
    const headers = fc.dictionary(
      names,
      fc.array(piece).map((pieces) => pieces.join("")),
    );
    const property = fc.property(headers, (given) => {
      assert.throws(() => verify(body, given, [secret, publicKey]), VerificationError);
      accepts(body, signed(), [secret, publicKey]);
    });
    fc.assert(property, runs);
  });
});
