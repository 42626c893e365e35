import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import { defineEvents } from "hookpost/emit";
import * as v from "valibot";
import { z } from "zod";

import { anything, eventsOf, inTransaction, newAccount, pool, refusal, rows } from "./stage.ts";

const declared = (event) =>
  rows(
    `select version, description, schema, example from hookpost.event_types
     where event = $1 order by created_at`,
    event,
  );

const isEven = (number) => number % 2 === 0;

/** The same invoice in each. */
const libraries = {
  zod: z.object({
    id: z.number().refine(isEven),
    paidAt: z.date(),
    dueAt: z.date().min(new Date(0)),
    total: z.string().transform(Number).pipe(z.number()),
    lines: z.array(z.object({ name: z.string().trim() })),
  }),
  valibot: toStandardJsonSchema(
    v.object({
      id: v.pipe(v.number(), v.check(isEven), v.brand("Id")),
      paidAt: v.date(),
      dueAt: v.pipe(v.date(), v.minValue(new Date(0))),
      total: v.pipe(v.string(), v.transform(Number), v.number()),
      lines: v.array(v.object({ name: v.pipe(v.string(), v.trim()) })),
    }),
  ),
  arktype: type({
    id: type("number").narrow(isEven),
    paidAt: "Date",
    dueAt: type("Date").atOrAfter(new Date(0)),
    total: "string.numeric.parse",
    lines: type({ name: "string.trim" }).array(),
  }),
};

const time = { type: "string", format: "date-time" };
const day = "2026-03-04T00:00:00.000Z";
const given = {
  id: 42,
  paidAt: new Date(day),
  dueAt: new Date(day),
  total: "9.5",
  lines: [{ name: " Roof " }],
};
const sent = { id: 42, paidAt: day, dueAt: day, total: 9.5, lines: [{ name: "Roof" }] };

for (const [library, schema] of Object.entries(libraries)) {
  describe(library, () => {
    const event = `${library}.paid`;

    test("emit sends the schema's output, and names the path of a mismatch", async () => {
      const events = defineEvents({ [event]: schema });
      const account = await newAccount();

      await inTransaction(async (tx) => {
        await assert.rejects(
          events.emit(tx, account, event, { ...given, lines: [{ name: 7 }] }),
          refusal("schema_mismatch", /^data.lines\[0\].name: .*string/),
        );
        await events.emit(tx, account, event, given);
      });

      assert.deepEqual(await eventsOf(account), [{ event, data: sent }]);
    });

    test("declare describes what is sent", async () => {
      await defineEvents({ [event]: { schema, description: "Paid.", example: given } }).declare(
        pool,
      );

      const [row] = await declared(event);
      const { id, paidAt, dueAt, total, lines } = row.schema.properties;
      assert.deepEqual([row.version, row.description, row.example], ["1", "Paid.", sent]);
      assert.deepEqual([id, total], [{ type: "number" }, { type: "number" }]);
      assert.deepEqual([paidAt, dueAt], [time, time]);
      assert.equal(lines.items.properties.name.type, "string");
      assert.deepEqual(row.schema.required.sort(), Object.keys(sent).sort());
    });
  });
}

describe("schemas", () => {
  test("a transform with an unknown result needs a jsonSchema in Zod and Valibot", async () => {
    const jsonSchema = { type: "number" };
    for (const schema of [
      z.string().transform(Number),
      toStandardJsonSchema(v.pipe(v.string(), v.transform(Number))),
    ]) {
      const event = `${schema["~standard"].vendor}.opaque`;

      await assert.rejects(
        defineEvents({ [event]: schema }).declare(pool),
        refusal("no_json_schema", /opaque": .*\(.*transform.*\).*or set jsonSchema/i),
      );
      await defineEvents({ [event]: { schema, jsonSchema } }).declare(pool);

      assert.deepEqual((await declared(event))[0].schema, jsonSchema);
    }
  });

  test("a Date that is optional, null or in a list is still a string", async () => {
    const events = defineEvents({
      "zod.dates": z.object({
        a: z.date().optional(),
        b: z.date().nullable(),
        c: z.date().array(),
      }),
      "valibot.dates": toStandardJsonSchema(
        v.object({ a: v.optional(v.date()), b: v.nullable(v.date()), c: v.array(v.date()) }),
      ),
      "arktype.dates": type({ "a?": "Date", b: "Date | null", c: "Date[]" }),
    });

    await events.declare(pool);

    for (const library of Object.keys(libraries)) {
      const { a, b, c } = (await declared(`${library}.dates`))[0].schema.properties;
      assert.deepEqual([a, b, c.items], [time, { anyOf: [time, { type: "null" }] }, time], library);
    }
  });

  test("a transform with an unknown result is any value in ArkType", async () => {
    const schema = type({ total: type("string").pipe((text) => Number(text)) });

    await defineEvents({ "arktype.opaque": schema }).declare(pool);

    assert.deepEqual((await declared("arktype.opaque"))[0].schema.properties, { total: {} });
  });

  test("bare Valibot emits, and is told what declaring needs", async () => {
    const events = defineEvents({ bare: v.pipe(v.number(), v.check(isEven, "is odd")) });
    const account = await newAccount();
    const emit = (data) => inTransaction((tx) => events.emit(tx, account, "bare", data));

    await emit(2);

    await assert.rejects(emit(3), refusal("schema_mismatch", /^data: is odd$/));
    await assert.rejects(events.declare(pool), refusal("no_json_schema", /toStandardJsonSchema/));
    assert.deepEqual(await eventsOf(account), [{ event: "bare", data: 2 }]);
  });

  test("an asynchronous schema is refused, since the transaction could end meanwhile", async () => {
    const check = async (number) => isEven(number);
    for (const late of [z.number().refine(check), v.pipeAsync(v.number(), v.checkAsync(check))]) {
      await assert.rejects(
        inTransaction((tx) => defineEvents({ late }).emit(tx, "acme", "late", 2)),
        refusal("invalid_definition", /^data: the schema is asynchronous/),
      );
    }
  });

  test("a default that differs each time does not change the declaration", async () => {
    const events = defineEvents({
      "zod.defaulted": z.object({ id: z.string().default(() => crypto.randomUUID()) }),
      "valibot.defaulted": toStandardJsonSchema(
        v.object({ id: v.optional(v.string(), () => crypto.randomUUID()) }),
      ),
    });

    assert.deepEqual([await events.declare(pool), await events.declare(pool)], [true, false]);
  });

  test("every version is declared, the main one last", async () => {
    const otherVersions = { "3": { schema: anything, jsonSchema: null, description: "Next." } };
    const main = { schema: z.string(), version: "2", example: "a", jsonSchema: true };

    await defineEvents({ versioned: { ...main, otherVersions } }).declare(pool);

    assert.deepEqual(await declared("versioned"), [
      { version: "3", description: "Next.", schema: null, example: null },
      { version: "2", description: null, schema: true, example: "a" },
    ]);
  });

  test("one bad declaration declares nothing, and leaves the transaction usable", async () => {
    const schema = z.string();
    await inTransaction(async (tx) => {
      for (const [second, expected] of [
        [{ schema, example: 7 }, refusal("schema_mismatch", /^"second".example: /)],
        [{ schema, example: "x".repeat(65_535) }, refusal("too_large", /limit of 64 KiB/)],
        [{ schema, jsonSchema: [] }, refusal("invalid_definition", /must be an object, not Array/)],
        [anything, refusal("no_json_schema", /Standard JSON Schema, or set jsonSchema/)],
      ]) {
        await assert.rejects(defineEvents({ first: schema, second }).declare(tx), expected);
      }
      await defineEvents({ second: { schema, example: "x".repeat(65_534) } }).declare(tx);
    });

    assert.deepEqual([(await declared("first")).length, (await declared("second")).length], [0, 1]);
  });
});
