import assert from "node:assert/strict";
import { test } from "node:test";
import pg from "pg";
import { markPaid } from "./invoices.ts";

await test("paying an invoice emits an event", async (t) => {
  const client = new pg.Client(process.env.DATABASE_URL);
  await client.connect();
  t.after(() => client.end());
  // Never committed, so nothing is sent.
  await client.query("begin");
  await client.query("select hookpost.create_webhook('test', 'https://hooks.example.com')");

  await markPaid(client, "test", 42);

  const events = await client.query(
    "select event, data from hookpost.events where account = 'test'",
  );
  assert.deepEqual(events.rows, [{ event: "invoice.paid", data: { id: 42 } }]);
});
