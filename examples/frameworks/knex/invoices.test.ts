import assert from "node:assert/strict";
import { test } from "node:test";
import { db } from "./db.ts";
import { markPaid } from "./invoices.ts";

await test("paying an invoice emits an event", async (t) => {
  t.after(() => db.destroy());
  await db.raw("select hookpost.reset_for_tests()");
  await db.raw("select hookpost.create_webhook('7', 'https://hooks.example.com')");
  const [invoice] = await db("invoices").insert({ account_id: 7 }).returning("id");
  assert.ok(invoice);

  await markPaid(invoice.id);

  const events = await db("hookpost.events").select("event", "data");
  assert.deepEqual(events, [{ event: "invoice.paid", data: { id: invoice.id } }]);
});
