// The example as its own process, on real PostgreSQL, behind `hookpost listen --forward`.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import pg from "pg";

import { secret } from "./fixtures.ts";
import { root } from "./installed.ts";
import { eventually, start, startSender } from "./sender.ts";

const sender = await startSender();
await sender.row("create database inbox");
const DATABASE_URL = sender.url.replace(/hookpost$/, "inbox");
const example = start(process.execPath, ["--import", "tsx", "examples/express-inbox/main.ts"], {
  cwd: root,
  env: { DATABASE_URL, WEBHOOK_SECRET: `whsec_b3RoZXI=, ${secret}`, PORT: "0" },
});
const [direct, port] = await example.waitFor(/http:\/\/[\d.]+:(\d+)\/hooks/);
const listen = sender.hookpost("listen", "--port=0", `--secret=${secret}`, `--forward=${port}`);
const [, url] = await listen.waitFor(/Receiving at (\S+)\./);
const webhook = await sender.createWebhook(url);
await sender.row("select hookpost.update_webhook($1, $2)", webhook.id, { secret });

const database = new pg.Client(DATABASE_URL);
await database.connect();
after(async () => {
  await Promise.all([database.end(), example.stop(), listen.stop()]);
  await sender.stop();
});

const row = async (sql, ...values) => (await database.query(sql, values)).rows[0];
const entry = (id) => row("select deleted, data::text from time_entries where id = $1", id);
const processed = (attempt) =>
  eventually(() =>
    row("select * from inbox where id = $1 and processed_at is not null", attempt.delivery_id),
  );
const logged = (matches) =>
  eventually(() => example.output.stdout.split("\n").slice(0, -1).map(JSON.parse).find(matches));

test("a delivery is stored, applied with its numbers whole, and logged", async () => {
  const data = '{"id": "a", "big": 12345678901234567890}';
  const attempt = await webhook.emit("timeEntry.created", data);

  assert.equal(attempt.status_code, 204);
  await processed(attempt);
  assert.deepEqual(await entry("a"), { deleted: false, data });
  const { body } = await sender.row(
    "select body from hookpost.deliveries where id = $1",
    attempt.delivery_id,
  );
  const line = await logged((line) => line.body === body);
  assert.equal(line.status, 204);
  assert.ok(new Date(line.time) >= attempt.started_at);
  // What `hookpost listen` writes to standard output is the bodies and nothing else.
  assert.equal(listen.output.stdout, `${body}\n`);
});

test("a duplicate is answered 204 and not processed again", async () => {
  const attempt = await webhook.emit("timeEntry.created", '{"id": "b"}');
  const first = await processed(attempt);

  await sender.row("select hookpost.resend($1)", attempt.delivery_id);

  assert.equal((await webhook.attempt(attempt.delivery_id, 2)).status_code, 204);
  assert.deepEqual(await processed(attempt), first);
});

test("an event older than the last one for its object is ignored", async () => {
  for (const [event, minutes, microsecond] of [
    ["created", 1, 1],
    ["deleted", 3, 3],
    ["updated", 2, 2],
  ]) {
    const occurredAt = `2026-10-12T06:58:12.12000${microsecond}Z`;
    await processed(
      await webhook.emit(`timeEntry.${event}`, JSON.stringify({ id: "c", minutes }), {
        occurredAt,
      }),
    );
  }
  assert.deepEqual(await entry("c"), { deleted: true, data: '{"id": "c", "minutes": 3}' });
});

test("the answer does not wait for the work", async () => {
  await row("begin");
  await row("lock table time_entries");
  const attempt = await webhook.emit("timeEntry.created", '{"id": "d"}');
  await row("commit");

  assert.equal(attempt.status_code, 204);
  await processed(attempt);
});

test("an event that cannot be applied holds up no other", async () => {
  const broken = await webhook.emit("timeEntry.created", "{}");
  await processed(await webhook.emit("timeEntry.created", '{"id": "e"}'));

  const stored = await row(
    "select processed_at, error from inbox where id = $1",
    broken.delivery_id,
  );
  assert.equal(stored.processed_at, null);
  assert.match(stored.error, /null value/);
});

test("a delivery that cannot be stored is refused, so that it comes again", async (t) => {
  await row(
    "alter table inbox add constraint refusing check (envelope ->> 'event' <> 'unstorable')",
  );
  t.after(() => row("alter table inbox drop constraint refusing"));

  assert.equal((await webhook.emit("unstorable", "{}")).status_code, 500);
});

test("a batch is stored item by item, and an item that comes again is not", async (t) => {
  await webhook.update({ batch_size: 3, batch_wait: 300 });
  t.after(() => webhook.update({ batch_size: 1, batch_wait: 0 }));

  const attempts = await webhook.emitMany(3);

  assert.deepEqual(
    attempts.map((attempt) => attempt.status_code),
    [204, 204, 204],
  );
  const stored = [];
  for (const attempt of attempts) stored.push(await processed(attempt));
  assert.deepEqual(
    stored.map(({ envelope }) => envelope),
    attempts.map(({ envelope }) => JSON.parse(envelope)),
  );
  await logged((line) => line.body === `{"data":[${attempts.map(({ envelope }) => envelope)}]}`);

  await webhook.update({ batch_wait: 0 });
  await sender.row("select hookpost.resend($1)", attempts[1].delivery_id);

  assert.equal((await webhook.attempt(attempts[1].delivery_id, 2)).status_code, 204);
  assert.deepEqual(await processed(attempts[1]), stored[1]);
});

test("an unsigned request is refused, logged and not stored", async () => {
  const id = crypto.randomUUID();
  const body = JSON.stringify({ id });

  assert.equal((await fetch(direct, { method: "POST", body })).status, 401);
  assert.equal((await logged((line) => line.body === body)).status, 401);
  assert.equal(await row("select from inbox where id = $1", id), undefined);
});
