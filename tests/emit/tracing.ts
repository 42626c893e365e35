import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { context, propagation, trace } from "@opentelemetry/api";
import { AlwaysOffSampler, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { defineEvents } from "hookpost/emit";

import { anything, eventsOf, inTransaction, newAccount } from "./stage.ts";

const events = defineEvents({ traced: anything });

async function storedTraceparent(options) {
  const account = await newAccount();
  await inTransaction((tx) => events.emit(tx, account, "traced", {}, options));
  return (await eventsOf(account, "traceparent"))[0].traceparent;
}

describe("with OpenTelemetry's SDK", () => {
  const provider = new NodeTracerProvider();
  const tracer = provider.getTracer("shop");
  before(() => provider.register());
  after(() => [context, propagation, trace].forEach((api) => api.disable()));

  test("each event has the traceparent of its own span, sampled or not", async () => {
    const unsampled = new NodeTracerProvider({ sampler: new AlwaysOffSampler() }).getTracer("shop");

    const flags = await Promise.all(
      [tracer, unsampled].map((one) =>
        one.startActiveSpan("pay", async () => {
          const headers = {};
          propagation.inject(context.active(), headers);
          assert.equal(await storedTraceparent(), headers.traceparent);
          return parseInt(headers.traceparent.slice(-2), 16) & 1;
        }),
      ),
    );

    assert.deepEqual(flags, [1, 0]);
  });

  test("outside a span there is none", async () => assert.equal(await storedTraceparent(), null));

  test("the option wins, and a bad one fails nothing", () =>
    tracer.startActiveSpan("pay", async () => {
      const own = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;

      assert.equal(await storedTraceparent({ traceparent: own }), own);
      for (const traceparent of [null, "junk", "\0", 7]) {
        assert.equal(await storedTraceparent({ traceparent }), null);
      }
    }));
});
