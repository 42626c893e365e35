// An account with a day of lifelike traffic, for looking at the pages.

import { eventually, row, startReceiver } from "./stage.ts";

const entry = { id: 4711, project: { id: 7, name: "Website" }, user: "mara", minutes: 90 };
const invoice = { number: "2026-0042", total: 1280.5, currency: "EUR", paidBy: "transfer" };
const entryFields = {
  id: { type: "integer" },
  project: { type: "object", properties: { id: { type: "integer" }, name: { type: "string" } } },
  user: { type: "string", description: "The login of whoever did the work." },
  minutes: { type: "integer", description: "Rounded **up** to a quarter of an hour." },
  billedAt: { type: "string", format: "date-time", nullable: true },
};
const invoiceFields = {
  number: { type: "string" },
  total: { type: "number", description: "With tax, in `currency`." },
  currency: { type: "string", description: "As in ISO 4217." },
  paidBy: { type: "string", enum: ["transfer", "card"] },
};
const types = [
  ["timeEntry.created", "Someone has recorded time on a project.", entry],
  ["timeEntry.updated", "A time entry's project, duration or note has changed.", entry],
  ["invoice.paid", "An invoice has been paid in full.", invoice],
];

const settled = (attempts) =>
  eventually(() =>
    row(
      `select where not exists (
         select from hookpost.deliveries d
         where status = 'pending' and (select count(*) from hookpost.attempts where delivery_id = d.id) < $1)`,
      attempts,
    ),
  );

/** Emits `count` events, and moves them to evenly spaced times around `hoursAgo`. */
async function traffic(count, hoursAgo, attempts) {
  const batch = `${hoursAgo}`;
  await row(
    `select count(hookpost.emit('northwind', event, example,
       event_id => 'evt_' || left(md5(n || '/' || $2), 16)))
     from generate_series(1, $1::integer) n
     join (select *, row_number() over (order by event) - 1 as place from hookpost.event_types) t
       on place = least(n % 5, 2 - n % 2)`,
    count,
    batch,
  );
  await settled(attempts);
  await row(
    `with moved as (
       select seq, $2::float8 * interval '1 hour' - n * interval '3301 seconds' / $1::integer as back
       from generate_series(1, $1::integer) n
       join hookpost_private.events on id = 'evt_' || left(md5(n || '/' || $3), 16)
     ),
     events as (
       update hookpost_private.events e set created_at = created_at - back, occurred_at = occurred_at - back
       from moved m where m.seq = e.seq
     ),
     attempts as (update hookpost_private.attempts set started_at = started_at - back from moved where event = seq),
     queued as (update hookpost_private.queue set created_at = created_at - back, attempted_at = attempted_at - back from moved where event = seq)
     update hookpost_private.deliveries set created_at = created_at - back, attempted_at = attempted_at - back
     from moved where event = seq`,
    count,
    hoursAgo,
    batch,
  );
}

/** Leaves sending held, so that the URLs which it makes up are never dialled. */
export async function createSample() {
  await row("select hookpost.set_account('northwind', name => 'Northwind Studio')");
  for (const [event, description, example] of types) {
    const schema = {
      type: "object",
      required: Object.keys(example),
      properties: example === entry ? entryFields : invoiceFields,
    };
    const sql = "select hookpost.declare_event_type($1, $2, $3, $4)";
    await row(sql, event, description, schema, example);
  }
  await row("update hookpost.settings set retry_schedule = '{0}', pause_after = 1000");
  const create = async (url, description, events, more = {}) => {
    const receiver = await startReceiver(200, '{"received": true}');
    const sql = "select id from hookpost.create_webhook('northwind', $1, $2)";
    const { id } = await row(sql, receiver.url, events);
    return { id, receiver, changes: { url, description, ...more } };
  };
  const main = await create("https://erp.northwind.example/hooks", "Sync to the ERP", ["*"], {
    signing: "ed25519",
    headers: { Authorization: "Bearer hush" },
  });
  const failing = await create("https://billing.northwind.example/in", "Dunning", ["invoice.*"], {
    filter: { currency: "EUR" },
  });
  const gone = await create("https://old.northwind.example/timesheets", null, [
    "timeEntry.created",
    "timeEntry.updated",
  ]);

  // Thirty hours, oldest first, with an outage of two.
  const counts = Array.from({ length: 30 }, (_, n) => 13 + 9 * Math.cos(n / 3.9) + ((n * 7) % 5));
  for (const [index, count] of counts.entries()) {
    const isOutage = index === 22 || index === 23;
    main.receiver.status = isOutage ? 502 : 200;
    main.receiver.body = isOutage ? "<h1>502 Bad Gateway</h1>" : '{"received": true}';
    await traffic(Math.round(count), counts.length - index + 0.95, 2);
  }
  await row("update hookpost.settings set retry_schedule = '{30 minutes}'");
  gone.receiver.status = 410;
  failing.receiver.status = 503;
  await traffic(10, 0.95, 1);
  main.receiver.status = 503;
  await row(
    "select hookpost.emit('northwind', 'invoice.paid', $1, 'evt_5b1f09c2d47a8e36')",
    invoice,
  );
  await settled(1);
  main.receiver.status = 200;
  await row(
    "select hookpost.emit('northwind', 'timeEntry.created', $1, 'evt_c80e6d1a93f7b254')",
    entry,
  );
  await settled(1);

  const { test } = await row("select hookpost.send_test($1) as test", main.id);
  await eventually(() => row("select * from hookpost.test_result($1)", test));
  await eventually(() => row("select from hookpost.webhooks where pause_reason = 'gone'"));
  await row("select hookpost.create_api_key('northwind', 'Nightly catch-up', $1, true)", main.id);
  await row("select hookpost.create_api_key('northwind', 'Terraform')");
  await row("update hookpost.settings set hold_sending = true");
  for (const { id, changes } of [main, failing, gone]) {
    await row("select hookpost.update_webhook($1, $2)", id, changes);
  }
  const failed = "select id from hookpost.deliveries where webhook_id = $1 and status = 'failed'";
  const delivery = await row(`${failed} limit 1`, main.id);
  return { main: main.id, failing: failing.id, gone: gone.id, delivery: delivery.id, test };
}
