// One PostgreSQL. The tests' database has no worker, so nothing is ever sent.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { after } from "node:test";
import { promisify } from "node:util";

import { EmitError } from "hookpost/emit";
import pg from "pg";

import { binary, startSender } from "../../verifier-wasm/tests/node/sender.ts";

const server = await startSender();
await server.row("create database shop");
const address = new URL(server.url);
address.pathname = "shop";
await promisify(execFile)(binary, ["migrate", "--database-url", address.href], { env: {} });

const owner = new pg.Client(address.href);
await owner.connect();
[address.username, address.password, address.search] = ["shop", randomUUID(), ""];
await owner.query(`
  create role shop login password '${address.password}';
  select hookpost.grant_access('shop', 'app');
  create table payments (account text primary key);
  create table invoices (id integer primary key, account text, paid_at timestamptz);
  grant all on payments, invoices to shop`);
await owner.end();

/** Of a role that has Hookpost's app rights and two tables of its own. */
export const url = address.href;
export const pool = new pg.Pool({ connectionString: url });
after(async () => {
  await pool.end();
  await server.stop();
});

export const rows = async (sql, ...values) => (await pool.query(sql, values)).rows;

/** It has a webhook, or no event would be stored. */
export async function newAccount() {
  const account = randomUUID();
  await rows("select hookpost.create_webhook($1, 'https://hooks.example.com')", account);
  return account;
}

export const eventsOf = (account, columns = "event, data") =>
  rows(`select ${columns} from hookpost.events where account = $1 order by created_at`, account);

export async function inTransaction(work, end = "commit") {
  const client = await pool.connect();
  try {
    await client.query("begin");
    const result = await work(client);
    await client.query(end);
    return result;
  } finally {
    await client.query("rollback");
    client.release();
  }
}

/** A schema that passes any value on, as it is. */
export const anything = { "~standard": { vendor: "test", validate: (value) => ({ value }) } };

/** For `assert.rejects` and `assert.throws`. */
export const refusal = (code, message) => (error) => {
  assert.ok(error instanceof EmitError, error);
  assert.equal(error.code, code, error.message);
  assert.match(error.message, message);
  return true;
};

/** A relay to the server that counts how often a client speaks again after an answer. */
export async function startRelay() {
  let turns = 0;
  const relay = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: address.hostname, port: +address.port, noDelay: true });
    let answered = true;
    client.on("data", () => {
      if (answered) turns++;
      answered = false;
    });
    upstream.on("data", () => (answered = true));
    client.on("error", () => upstream.destroy()).pipe(upstream);
    upstream.on("error", () => client.destroy()).pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return {
    url: Object.assign(new URL(url), { host: `127.0.0.1:${relay.address().port}` }).href,
    async roundTrips(work) {
      const before = turns;
      await work();
      return turns - before;
    },
    close: () => relay.close(),
  };
}
