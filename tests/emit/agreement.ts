// The package repeats rules that SQL has. These hold its verdict to that of PostgreSQL.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import fc from "fast-check";
import { defineEvents, EmitError } from "hookpost/emit";

import { anything, inTransaction, newAccount } from "./stage.ts";

const MiB = 1024 * 1024;
const seed = 20_260_101;
const events = defineEvents({ any: { schema: anything, otherVersions: { "2": anything } } });

/** What is stored for the call, or "refused". Any other error fails the test. */
const outcome = (call, isRefusal) =>
  inTransaction(async (tx) => {
    try {
      const id = await call(tx);
      const sql = `select data::text, other_versions::text, resource_url, ordering_key, traceparent,
        nullif(occurred_at, created_at) from hookpost.events where id = $1`;
      return (await tx.query(sql, [id])).rows;
    } catch (error) {
      if (isRefusal(error)) return "refused";
      throw error;
    }
  }, "rollback");

const byPackage = (account, data, options) =>
  outcome(
    (tx) => events.emit(tx, account, "any", data, options),
    (error) => error instanceof EmitError,
  );

const byPostgres = (account, data, options = {}) =>
  outcome(
    async (tx) => {
      const sql = `select hookpost.emit($1, 'any', $2, other_versions => $3, event_id => $4,
        occurred_at => $5, resource_url => $6, ordering_key => $7, traceparent => $8)`;
      const { otherVersions, eventId, occurredAt, resourceUrl, orderingKey, traceparent } = options;
      const json = [JSON.stringify(data), JSON.stringify(otherVersions)];
      const values = [account, ...json, eventId, occurredAt, resourceUrl, orderingKey, traceparent];
      return (await tx.query(sql, values)).rows[0].emit;
    },
    // The class of data exceptions.
    (error) => error.code?.startsWith("22"),
  );

/** Returns whether both took the call. */
async function agree(...call) {
  const [ours, theirs] = await Promise.all([byPackage(...call), byPostgres(...call)]);
  assert.equal(ours === "refused", theirs === "refused");
  assert.deepEqual(ours, theirs);
  return ours !== "refused";
}

/** Also fails if the cases fall nearly all on one side. */
async function agreeOn(calls, numRuns) {
  let taken = 0;
  const property = fc.asyncProperty(calls, async (call) => void (taken += await agree(...call)));
  await fc.assert(property, { seed, numRuns });
  assert.ok(taken > numRuns / 10 && taken < numRuns * 0.9, `${taken} of ${numRuns} were taken`);
}

const textOf = (...units) => fc.string({ unit: fc.oneof(...units), maxLength: 6 });
const character = fc
  .string({ unit: "binary", minLength: 1, maxLength: 1 })
  .filter((c) => c !== "\0");
const escaped = fc.constantFrom(
  ...'"\\/\b\f\n\r\t\x01\x1f\x7f é\u2028',
  ": null",
  "-0e0",
  "\\u0000",
);
const unstorable = fc.constantFrom("\0", "\ud83d", "\ude00");
const number = fc.oneof(
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.integer(),
  fc.constantFrom(1e21, 1e21 - 2 ** 17, -1.5e21, 1e-6, 1e-7, -1.25e-7, -0, 5e-324),
);
const jsonOf = (text) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(text, number, fc.constantFrom(null, true, false)),
      fc.array(tie("value"), { maxLength: 5 }),
      fc.dictionary(text, tie("value"), { maxKeys: 5 }),
    ),
  })).value;

describe("the package and PostgreSQL agree", () => {
  test("on which characters data can hold, and store the same", async () => {
    const account = await newAccount();
    const rare = { arbitrary: unstorable, weight: 1 };
    const data = jsonOf(textOf({ arbitrary: fc.oneof(character, escaped), weight: 12 }, rare));

    await agreeOn(fc.tuple(fc.constant(account), data), 300);
  });

  test("on the last byte of 1 MiB, whatever fills it and in whichever version", async () => {
    const data = fc.array(jsonOf(textOf(character, escaped)), { minLength: 8, maxLength: 20 });
    const property = fc.asyncProperty(data, fc.boolean(), async (list, isSplit) => {
      // PostgreSQL prints the list, and what it puts between the parts is taken out.
      const printed = await inTransaction((tx) =>
        tx.query("select $1::jsonb::text as json", [JSON.stringify(list)]),
      );
      const compact = printed.rows[0].json.replace(/("(?:[^"\\]|\\.)*")| /g, "$1");
      const filled = (bytes) => {
        const padding = "x".repeat(bytes - Buffer.byteLength(compact) - (isSplit ? 2 : 5));
        return isSplit ? [list, { otherVersions: { 2: padding } }] : [[list, padding]];
      };

      assert.equal(await agree("nobody", ...filled(MiB)), true);
      assert.equal(await agree("nobody", ...filled(MiB + 1)), false);
    });

    await fc.assert(property, { seed, numRuns: 20, endOnFailure: true });
  });

  test("on the deepest version", async () => {
    for (const innermost of ["", "1"]) {
      const verdicts = [];
      for (const levels of [999, 1000, 1001]) {
        const deep = JSON.parse("[".repeat(levels) + innermost + "]".repeat(levels));
        verdicts.push(await agree("nobody", {}, { otherVersions: { 2: deep } }));
      }
      assert.deepEqual(verdicts, [true, innermost === "", false]);
    }
  });

  test("on accounts, ids, keys, addresses, times and traces", async () => {
    const account = await newAccount();
    const edge = fc.constantFrom("", "", " ", "\n", "\u200b", "\ufeff", "\u2003", "\x7f", "\0");
    const around = (...lengths) =>
      fc
        .tuple(edge, fc.constantFrom("a", "é", "😀"), fc.constantFrom(...lengths), edge)
        .map(([start, unit, length, end]) => start + unit.repeat(length) + end);
    const id = around(0, 1, 63, 64, 127, 128, 254, 255, 256);
    const time = fc
      .tuple(fc.constantFrom("0001", "2026", "+010000"), fc.integer({ min: -1, max: 1 }))
      .map(([year, shift]) => new Date(Date.parse(`${year}-01-01T00:00:00Z`) + shift));
    const options = fc.oneof(
      fc.record({ eventId: id }),
      fc.record({ orderingKey: fc.oneof(id, fc.constant(" ".repeat(300))) }),
      fc.record({ resourceUrl: around(0, 1, 2047, 2048, 2049) }),
      fc.record({ occurredAt: time }),
      fc.record({ traceparent: textOf(character) }),
    );

    await agreeOn(fc.tuple(id, fc.constant({})), 100);
    await agreeOn(fc.tuple(fc.constant(account), fc.constant({}), options), 400);
  });

  test("on which characters are blank", async () => {
    const { rows } = await inTransaction((tx) =>
      tx.query(`select array_agg(n) as blank from generate_series(1, 65535) n
        where case when n not between 55296 and 57343 then hookpost_private.trimmed(chr(n)) = '' end`),
    );
    const codes = Array.from({ length: 65_535 }, (_, n) => n + 1);

    const blank = codes.filter((code) => {
      try {
        return !defineEvents({ any: { schema: anything, version: String.fromCharCode(code) } });
      } catch (error) {
        return error.message.endsWith("must not be empty");
      }
    });

    assert.deepEqual(blank, rows[0].blank);
  });
});
