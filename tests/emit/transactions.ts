import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { defineEvents } from "hookpost/emit";
import { z } from "zod";

import { drivers } from "./drivers.ts";
import { eventsOf, newAccount, pool, refusal, rows, startRelay, url } from "./stage.ts";

const events = defineEvents({
  "invoice.paid": {
    schema: z.object({ invoice_id: z.number(), note: z.string().optional() }),
    version: "2",
    otherVersions: { "1": z.array(z.string()) },
  },
  "note.added": z.string(),
});
const data = { invoice_id: 42 };
const awkward = `? \\? $1 :name ' " \\ \\u0000 \n é 😀`;

const hasPaid = async (account) =>
  (await rows("select from payments where account = $1", account)).length === 1;

for (const [name, open, firstTrips, laterTrips] of drivers) {
  describe(name, () => {
    let relay, driver;
    before(async () => {
      relay = await startRelay();
      driver = open(relay.url);
    });
    after(async () => {
      await driver.close();
      relay.close();
    });

    test("the event commits with the change, and every argument arrives as given", async () => {
      const account = await newAccount();
      const occurredAt = new Date("2026-03-04T05:06:07.089Z");
      const traceparent = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;

      const ids = await driver.transaction(async (tx) => {
        await driver.pay(tx, account);
        const options = {
          eventId: "[1]",
          occurredAt,
          resourceUrl: "https://example.com/?a=1",
          orderingKey: awkward,
          otherVersions: { "1": [awkward] },
          traceparent,
        };
        return [
          await events.emit(tx, account, "invoice.paid", { ...data, note: awkward }, options),
          await events.emit(tx, account, "note.added", "{}"),
        ];
      });

      const [full, bare] = await eventsOf(account, "*");
      assert.deepEqual(full, {
        ...full,
        id: "[1]",
        event: "invoice.paid",
        data: { invoice_id: 42, note: awkward },
        occurred_at: occurredAt,
        version: "2",
        resource_url: "https://example.com/?a=1",
        other_versions: { "1": [awkward] },
        ordering_key: awkward,
        traceparent,
      });
      assert.deepEqual([bare.data, bare.version, bare.other_versions], ["{}", "1", null]);
      assert.deepEqual(ids, [full.id, bare.id]);
      assert.ok(await hasPaid(account));
    });

    test("the event rolls back with the change", async () => {
      const account = await newAccount();

      const failing = driver.transaction(async (tx) => {
        await driver.pay(tx, account);
        await events.emit(tx, account, "invoice.paid", data);
        throw new Error("changed my mind");
      });

      await assert.rejects(failing, /changed my mind/);
      assert.deepEqual([await eventsOf(account), await hasPaid(account)], [[], false]);
    });

    test("an emit beside one that is refused does not come after the rollback", async () => {
      const account = await newAccount();

      for (const accounts of [
        [null, account],
        [account, null],
      ]) {
        let emits;
        const failing = driver.transaction((tx) => {
          const options = { otherVersions: { "1": [] } };
          emits = accounts.map((to) => events.emit(tx, to, "invoice.paid", data, options));
          return Promise.all(emits);
        });
        await assert.rejects(failing, refusal("invalid_argument", /^account/));
        await Promise.allSettled(emits);
      }

      assert.deepEqual(await eventsOf(account), []);
    });

    test("a bad payload sends no SQL, and the change still commits", async () => {
      const account = await newAccount();
      const bad = [
        ["x".repeat(1024 * 1024), refusal("too_large", /^data: .* 1 MiB/)],
        ["😀".slice(0, 1), refusal("invalid_character", /^data.note: has a lone surrogate/)],
        ["a\0", refusal("invalid_character", /^data.note: has a NUL character at index 1/)],
        [7, refusal("schema_mismatch", /^data.note: .*expected string/)],
      ];

      await driver.transaction(async (tx) => {
        await driver.pay(tx, account);
        for (const [note, expected] of bad) {
          const emit = () => events.emit(tx, account, "invoice.paid", { ...data, note });
          assert.equal(await relay.roundTrips(() => assert.rejects(emit, expected)), 0);
        }
        await events.emit(tx, account, "invoice.paid", data);
      });

      assert.deepEqual(await eventsOf(account), [{ event: "invoice.paid", data }]);
      assert.ok(await hasPaid(account));
    });

    test(`round trips: ${firstTrips} for a connection's first emit, then ${laterTrips}`, async (t) => {
      const account = await newAccount();
      const fresh = open(relay.url);
      t.after(() => fresh.close());

      const trips = [];
      for (const options of [{}, { eventId: "a", occurredAt: new Date() }, {}]) {
        await fresh.transaction(async (tx) => {
          const emit = () => events.emit(tx, account, "invoice.paid", data, options);
          trips.push(await relay.roundTrips(emit));
        });
      }

      assert.deepEqual(trips, [firstTrips, laterTrips, laterTrips]);
    });

    test("its pool can declare, but not emit", async () => {
      const account = await newAccount();
      const own = defineEvents({ "driver.tested": { schema: z.null(), description: name } });

      assert.equal(await own.declare(driver.db), true);
      assert.equal(await driver.transaction((tx) => own.declare(tx)), false);
      await assert.rejects(
        own.emit(driver.db, account, "driver.tested", null),
        refusal("not_a_transaction", /even if your change rolled back. Pass the/),
      );
    });
  });
}

describe("what is no transaction", () => {
  test("a client of node-postgres that has not begun one is refused", async (t) => {
    const client = await pool.connect();
    t.after(() => client.release());

    const emitting = events.emit(client, "acme", "invoice.paid", data);

    await assert.rejects(emitting, refusal("not_a_transaction", /awaited "begin"/));
  });

  test("a transaction of Drizzle on node-postgres that has ended is refused", async (t) => {
    const driver = drivers.find(([name]) => name === "Drizzle on node-postgres")[1](url);
    t.after(() => driver.close());
    const ended = await driver.transaction(async (tx) => tx);

    const emitting = events.emit(ended, "acme", "invoice.paid", data);

    await assert.rejects(emitting, refusal("not_a_transaction", /db.transaction's callback/));
  });

  test("anything else is told which drivers are known", async () => {
    const expected = refusal("not_a_transaction", /node-postgres, postgres.js, Prisma/);
    for (const tx of [undefined, null, "acme", {}, () => {}, Promise.resolve(pool)]) {
      await assert.rejects(events.emit(tx, "acme", "invoice.paid", data), expected);
      await assert.rejects(events.declare(tx), expected);
    }
  });
});
