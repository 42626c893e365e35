// A released binary at work: its database, its workers, and a receiver that records what they send.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import pg from "pg";

const binary = resolve(process.argv[2] ?? "");
const { PATH, HOOKPOST_PG_BIN } = process.env;
if (!HOOKPOST_PG_BIN) throw new Error("set HOOKPOST_PG_BIN to the programs of PostgreSQL 15");
const scratch = mkdtempSync(join(tmpdir(), "hookpost-format-"));
// Under root, the server runs as another user.
chmodSync(scratch, 0o755);
const inScratch = (name: string) => join(scratch, name);

export async function until(what: string, probe: () => boolean | Promise<boolean>): Promise<void> {
  for (let tries = 0; !(await probe()); tries++) {
    if (tries === 400) throw new Error(`gave up waiting for ${what}`);
    await sleep(100);
  }
}

// The database's clock is seven years behind, so that the tests always open an old dump.
const clock = inScratch("clock");
let secondsBehind = 7 * 365 * 24 * 3600;
export function passTime(seconds: number): void {
  secondsBehind -= seconds;
  writeFileSync(clock, `-${secondsBehind}`, { mode: 0o644 });
}
passTime(0);

for (const program of ["initdb", "postgres"]) {
  const inThePast = `#!/bin/sh
export LD_PRELOAD='/usr/$LIB/faketime/libfaketime.so.1' FAKETIME_TIMESTAMP_FILE=${clock}
export FAKETIME_NO_CACHE=1 FAKETIME_DONT_FAKE_MONOTONIC=1
exec ${HOOKPOST_PG_BIN}/${program} "$@"`;
  writeFileSync(inScratch(program), inThePast, { mode: 0o755 });
}

const dev = spawn(binary, ["dev"], {
  cwd: scratch,
  env: { PATH, HOOKPOST_PG_BIN: scratch },
  stdio: ["ignore", "pipe", "inherit"],
});
process.on("exit", () => dev.kill());
let devOutput = "";
dev.stdout.on("data", (chunk: Buffer) => (devOutput += chunk.toString()));
await until("hookpost dev", () => devOutput.includes("Ctrl-C"));

/** The authority that signs the receiver's certificate. */
export const authority = {
  certificate: readFileSync(inScratch(".hookpost/ca.pem"), "utf8"),
  key: readFileSync(inScratch(".hookpost/ca-key.pem"), "utf8"),
};

// `dev` runs a worker on its own database, so this is another.
const url = new URL(readFileSync(inScratch(".hookpost/database-url"), "utf8").trim());
const roles = "create role test_app; create role test_worker; create role test_portal";
run(
  "psql",
  "-Xq",
  "-c",
  `${roles}; create role test_reader`,
  "-c",
  "create database app",
  url.href,
);
url.pathname = "app";
execFileSync(binary, ["migrate"], { env: { DATABASE_URL: url.href } });

function run(program: string, ...args: string[]): string {
  const env = { PATH: [HOOKPOST_PG_BIN, PATH].join(":") };
  return execFileSync(program, args, { cwd: scratch, env, encoding: "utf8", maxBuffer: 2 ** 26 });
}

export async function connect(): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: url.href, options: "-c timezone=UTC" });
  await client.connect();
  return client;
}
export const db = await connect();

/** The first column of the first row. */
export async function one<T = string>(sql: string, ...values: unknown[]): Promise<T> {
  const { rows } = await db.query<[T]>({ text: sql, values, rowMode: "array" });
  if (!rows[0]) throw new Error(`no row from ${sql}`);
  return rows[0][0];
}

/** Plain SQL that any client can run as the database's owner. */
export function dump(): string {
  const sql = run("pg_dump", "--inserts", "--no-owner", url.href);
  return sql.replace(/^(\\(un)?restrict .*|SET transaction_timeout.*)\n/gm, "");
}

export const requests: { path: string; headers: unknown; body: string }[] = [];

/** By path: a status, or 0 for no answer. The default is 200. */
export const answers = new Map<string, number>();

const certify = `req -x509 -CA .hookpost/ca.pem -CAkey .hookpost/ca-key.pem -subj /CN=receiver
  -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
  -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout key.pem -out cert.pem`;
run("openssl", ...certify.split(/\s+/));
const receiver = createServer(
  { key: readFileSync(inScratch("key.pem")), cert: readFileSync(inScratch("cert.pem")) },
  (request, response) => {
    const path = request.url?.slice(1) ?? "";
    void text(request).then((body) => {
      requests.push({ path, headers: request.headers, body });
      const status = answers.get(path) ?? 200;
      const answer = path === "token" ? '{"access_token": "t0ken"}' : `Störung ${status}`;
      if (status) response.writeHead(status).end(answer);
    });
  },
);
await once(receiver.listen(0, "127.0.0.1"), "listening");
export const origin = `https://127.0.0.1:${(receiver.address() as AddressInfo).port}`;

async function end(child: ChildProcess, signal: NodeJS.Signals): Promise<void> {
  child.kill(signal);
  await once(child, "close");
}

/** Runs a worker until the condition holds. */
export async function work(
  isDone: () => boolean | Promise<boolean>,
  signal: NodeJS.Signals = "SIGTERM",
): Promise<void> {
  const worker = spawn(binary, ["worker", "--ca-file", inScratch(".hookpost/ca.pem")], {
    env: { DATABASE_URL: url.href, HOOKPOST_LOG_LEVEL: "error" },
    stdio: "inherit",
  });
  await until(isDone.toString(), isDone).finally(() => end(worker, signal));
}

export async function close(): Promise<void> {
  await db.end();
  receiver.closeAllConnections();
  receiver.close();
  await end(dev, "SIGTERM");
  rmSync(scratch, { recursive: true });
}
