// A real sender: `hookpost dev`, which is PostgreSQL and a worker, in a directory of its own.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import pg from "pg";

import { root } from "./installed.ts";

export const binary = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/hookpost");

/** Asks until `probe` gives something truthy, and returns that. */
export async function eventually(probe) {
  const deadline = Date.now() + 120_000;
  for (;;) {
    const found = await probe();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${probe}`);
    await sleep(50);
  }
}

export function start(program, args, options) {
  const child = spawn(program, args, options);
  const closed = once(child, "close");
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  }
  process.on("exit", () => child.kill());
  return {
    output,
    waitFor: (pattern) =>
      eventually(() => {
        const all = output.stdout + output.stderr;
        if (child.exitCode !== null) throw new Error(`${program} has ended:\n${all}`);
        return pattern.exec(all);
      }),
    stop: () => (child.kill(), closed),
  };
}

export async function startSender() {
  const directory = await mkdtemp(join(tmpdir(), "hookpost-sender-"));
  const { PATH, HOOKPOST_PG_BIN } = process.env;
  const env = { PATH, HOOKPOST_PG_BIN };
  const hookpost = (...args) => start(binary, args, { cwd: directory, env });
  const dev = hookpost("dev");
  await dev.waitFor(/Ctrl-C/);
  env.HOOKPOST_ENCRYPTION_KEY = await readFile(join(directory, ".hookpost/encryption-key"), "utf8");
  const url = (await readFile(join(directory, ".hookpost/database-url"), "utf8")).trim();
  const database = new pg.Client(url);
  await database.connect();
  const row = async (sql, ...values) => (await database.query(sql, values)).rows[0];

  /** Each webhook has an account to itself. */
  async function createWebhook(target, signing = "hmac") {
    const account = randomUUID();
    const sql = "select * from hookpost.create_webhook($1, $2, signing => $3)";
    const webhook = await row(sql, account, target, signing);

    /** Waits for the attempt of that number, and returns its row. */
    const attempt = (deliveryId, number) =>
      eventually(() =>
        row(
          `select * from hookpost.attempts
           where delivery_id = $1 and number = $2 and coalesce(status_code::text, error) is not null`,
          deliveryId,
          number,
        ),
      );

    /** Emits an event whose data is JSON text, and returns its first attempt. */
    async function emit(event, data, { id = randomUUID(), occurredAt = new Date() } = {}) {
      const sql = "select hookpost.emit($1, $2, $3, event_id => $4, occurred_at => $5)";
      await row(sql, account, event, data, id, occurredAt);
      const find = "select id from hookpost.deliveries where account = $1 and event_id = $2";
      return attempt((await row(find, account, id)).id, 1);
    }

    /** Emits `count` events in one transaction, with `n` from 1 up, and waits until each has a result. */
    async function emitMany(count, padding = 0) {
      const sql = `select array_agg(hookpost.emit($1, 'timeEntry.created',
                     jsonb_build_object('id', n, 'n', n, 'padding', repeat('x', $3)))) as ids
                   from generate_series(1, $2::integer) n`;
      const { ids } = await row(sql, account, count, padding);
      const find = `select a.*, d.body as envelope
                    from hookpost.deliveries d join hookpost.attempts a on a.delivery_id = d.id
                    where d.account = $1 and d.event_id = any ($2) and coalesce(a.status_code::text, a.error) is not null
                    order by array_position($2, d.event_id), a.number`;
      return eventually(async () => {
        const { rows } = await database.query(find, [account, ids]);
        return rows.length >= count && rows;
      });
    }

    const update = (fields) => row("select hookpost.update_webhook($1, $2)", webhook.id, fields);
    return { ...webhook, account, emit, emitMany, attempt, update };
  }

  async function stop() {
    await database.end();
    await dev.stop();
    await rm(directory, { recursive: true });
  }
  return { url, directory, row, hookpost, createWebhook, stop };
}
