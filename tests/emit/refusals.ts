import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runInNewContext } from "node:vm";

import { defineEvents } from "hookpost/emit";
import { z } from "zod";

import { anything, eventsOf, inTransaction, newAccount, refusal } from "./stage.ts";

const tree = z.lazy(() => z.array(tree));
const events = defineEvents({
  any: { schema: anything, otherVersions: { "2": z.object({ id: z.number() }), "3": anything } },
  tree,
  numbers: z.array(z.number()),
  throwing: z.string().transform((text) => JSON.parse(text)),
});
const emit = (...args) => inTransaction((tx) => events.emit(tx, ...args));

function nested(levels) {
  let value = [];
  for (let level = 1; level < levels; level++) value = [value];
  return value;
}

describe("data", () => {
  const circle = { list: [] };
  circle.list.push(circle);
  let doubled = ["secret"];
  for (let times = 0; times < 200; times++) doubled = [doubled, doubled];

  for (const [what, data, code, message] of [
    ["undefined", undefined, "not_json", /^data: JSON has no undefined$/],
    ["undefined in an array", [1, undefined], "not_json", /^data\[1\]: JSON has no undefined/],
    ["a hole", new Array(1), "not_json", /^data\[0\]: JSON has no undefined/],
    ["NaN", { a: [{ "b c": NaN }] }, "not_json", /^data.a\[0\]\["b c"\]: JSON has no NaN/],
    ["Infinity", { a: -Infinity }, "not_json", /^data.a: JSON has no NaN or Infinity/],
    ["a BigInt", { a: 1n }, "not_json", /^data.a: JSON has no BigInt/],
    ["a Map", { a: new Map([["secret", 1]]) }, "not_json", /^data.a: JSON has no Map/],
    ["a Set", { a: new Set() }, "not_json", /^data.a: JSON has no Set/],
    ["a promise", { a: Promise.resolve() }, "not_json", /^data.a: JSON has no Promise/],
    ["an error", { a: new Error("secret") }, "not_json", /^data.a: JSON has no Error/],
    ["a function", { a() {} }, "not_json", /^data.a: JSON has no function/],
    ["a symbol", { a: Symbol("secret") }, "not_json", /^data.a: JSON has no symbol/],
    ["a Buffer", { a: Buffer.from("secret") }, "not_json", /^data.a: JSON has no bytes/],
    ["an invalid Date", { a: new Date(NaN) }, "not_json", /^data.a: is an invalid Date/],
    ["a cycle", circle, "not_json", /^data.list\[0\]: is a circular reference/],
    ["NUL in a key", { "a\0": 1 }, "invalid_character", /^data\["a\\u0000"\]: the key has a NUL/],
    ["half a key", { "\udc00": 1 }, "invalid_character", /^data\["\\udc00"\]: the key has a lone/],
    ["NUL from toJSON", { toJSON: () => "secret\0" }, "invalid_character", /^data: has a NUL/],
    ["1001 levels", nested(1001), "too_deep", /^data: is nested more than 1000 levels/],
    ["100,000 levels", nested(100_000), "too_deep", /^data: is nested/],
    ["2 to the 200th strings", doubled, "too_large", /^data: .* 1 MiB/],
    ["numbers that print long", new Array(3500).fill(1e300), "too_large", /^data: .* 1 MiB/],
  ]) {
    test(`${what} is refused by its path, without its value`, async () => {
      const error = await emit("acme", "any", data).catch((error) => error);

      refusal(code, message)(error);
      assert.doesNotMatch(error.message, /secret/);
    });
  }

  test("dates, toJSON, classes, shared parts and other realms are sent as JSON has them", async () => {
    const account = await newAccount();
    const shared = { a: 1 };
    const data = {
      at: new Date(0),
      link: new URL("https://example.com"),
      row: new (class {
        id = 1;
      })(),
      absent: undefined,
      twice: [shared, shared],
      foreign: runInNewContext("({ list: [new Date(0)] })"),
      parsed: JSON.parse('{"__proto__": 1, "toJSON": 2}'),
      deep: nested(999),
    };

    await emit(account, "any", data);

    const [stored] = await eventsOf(account);
    assert.deepEqual(stored.data, JSON.parse(JSON.stringify(data)));
  });

  test("a message shows five issues and counts the rest", () =>
    assert.rejects(
      emit("acme", "numbers", new Array(100).fill("a")),
      refusal("schema_mismatch", /^(data\[\d\]: [^;]+; ){5}and 95 more$/),
    ));

  test("an error thrown in the schema becomes the cause", async () => {
    const thrown = await emit("acme", "throwing", "secret").catch((error) => error);

    refusal(
      "schema_mismatch",
      /^data: the schema threw an error, which is this one's cause$/,
    )(thrown);
    assert.ok(thrown.cause instanceof SyntaxError);
    await assert.rejects(emit("acme", "tree", nested(100_000)), { name: "EmitError" });
  });
});

describe("the other arguments", () => {
  test("an undefined type and an account that is no string are refused", async () => {
    await assert.rejects(
      emit("acme", "toString", {}),
      refusal("unknown_event", /"toString" is not/),
    );
    await assert.rejects(
      emit(7, "any", {}),
      refusal("invalid_argument", /^account: .* not Number/),
    );
  });

  for (const [options, code, message] of [
    ["an-id", "invalid_argument", /^options: must be an object, not String/],
    [{ event_id: "a" }, "invalid_argument", /^options: "event_id" is unknown. It takes eventId/],
    [{ eventId: "é".repeat(128) }, "invalid_argument", /^eventId: is 256 bytes long/],
    [{ occurredAt: "today" }, "invalid_argument", /^occurredAt: must be a Date, not String/],
    [{ occurredAt: new Date(NaN) }, "invalid_argument", /^occurredAt: is an invalid Date/],
    [{ resourceUrl: "a\nb" }, "invalid_argument", /^resourceUrl: must not contain line breaks/],
    [{ orderingKey: "\ud800" }, "invalid_character", /^orderingKey: has a lone surrogate/],
    [
      { otherVersions: { 1: {} } },
      "invalid_argument",
      /^otherVersions: "1" is unknown. It takes 2/,
    ],
    [{ otherVersions: { 2: {} } }, "schema_mismatch", /^otherVersions\["2"\].id: /],
    [{ otherVersions: { 3: [NaN] } }, "not_json", /^otherVersions\["3"\]\[0\]: /],
  ]) {
    test(`an option is refused with ${message.source}`, () =>
      assert.rejects(emit("acme", "any", {}, options), refusal(code, message)));
  }

  test("a null option is its default", async () => {
    const account = await newAccount();
    const options = { eventId: null, occurredAt: null, resourceUrl: null, otherVersions: null };

    const id = await emit(account, "any", null, { ...options, orderingKey: null });

    assert.deepEqual(await eventsOf(account, "id, data"), [{ id, data: null }]);
  });

  test("only the database knows that an id names an event of another type", async () => {
    const account = await newAccount();
    await emit(account, "any", [], { eventId: "once" });

    assert.equal(await emit(account, "any", [], { eventId: "once" }), "once");
    await assert.rejects(emit(account, "tree", [], { eventId: "once" }), { code: "22023" });
    assert.equal((await eventsOf(account)).length, 1);
  });
});

describe("defineEvents", () => {
  const schema = anything;
  const versions = Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`v${n}`, schema]));
  for (const [definitions, message] of [
    [undefined, /^defineEvents: takes an object/],
    [{ "a b": schema }, /^"a b": is not an event type/],
    [{ "hookpost.a": schema }, /is reserved/],
    [{ "webhook.test": schema }, /is reserved/],
    [{ a: { type: "object" } }, /^"a": must be a Standard Schema/],
    [{ a: undefined }, /^"a": must be a Standard Schema/],
    [{ a: { schema, examples: [] } }, /^"a": "examples" is unknown/],
    [{ a: { schema, version: 2 } }, /^"a".version: must be a string/],
    [{ a: { schema, description: "x".repeat(10_001) } }, /^"a".description: is over its limit/],
    [{ a: { schema, otherVersions: schema } }, /must be an object of versions/],
    [{ a: { schema, otherVersions: { 1: schema } } }, /\["1"\]: is the type's own version/],
    [{ a: { schema, otherVersions: versions } }, /has more than 100 versions/],
  ]) {
    test(`refuses with ${message.source}`, () =>
      assert.throws(() => defineEvents(definitions), refusal("invalid_definition", message)));
  }
});
