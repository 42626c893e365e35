// Times `verify` beside the stripe and standardwebhooks packages: `npm run bench:verify`.
// Each call checks a signature and parses the JSON. Exits with 1 if a goal is missed.

import assert from "node:assert/strict";
import { randomBytes, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { gzipSync } from "node:zlib";

import { sign, verify } from "hookpost";
import { Webhook, WebhookAsymmetric, WebhookAsymmetricSigner } from "standardwebhooks";
import Stripe from "stripe";

const rounds = 15;
const roundMilliseconds = 40;

/** An envelope of exactly `size` bytes whose data is a list of small records. */
function envelope(size: number): string {
  const entry = { id: 4711, project: "Website relaunch", minutes: 90, billable: true };
  const count = Math.floor((size - 200) / (JSON.stringify(entry).length + 1));
  const withNote = (note: string): string =>
    JSON.stringify({
      id: randomUUID(),
      event: "timeEntry.created",
      version: "1",
      occurredAt: "2026-10-12T06:58:12.120000Z",
      accountId: "acme",
      data: { entries: Array(count).fill(entry), note },
    });
  return withNote("x".repeat(size - withNote("").length));
}

/** Headers as Node's HTTP server hands them over. */
function asReceived(body: string, signed: Record<string, string>): Record<string, string> {
  const headers = {
    host: "hooks.example.com",
    "user-agent": "BeepClock-Webhooks/1.0",
    "content-length": String(body.length),
    ...signed,
  };
  return JSON.parse(JSON.stringify(headers));
}

function contenders(text: string, body: string | Buffer): Record<string, () => unknown> {
  const newSecret = (): string => `whsec_${randomBytes(32).toString("base64")}`;
  const [secret, otherSecret] = [newSecret(), newSecret()];
  const hmac = asReceived(text, sign(body, secret));
  const otherHmac = asReceived(text, sign(body, otherSecret));
  const standard = asReceived(text, sign(body, secret, { signing: "standard" }));
  const webhook = new Webhook(secret);

  const webhookId = randomUUID();
  const privateKey = randomBytes(32);
  const ed25519 = asReceived(
    text,
    sign(body, secret, { signing: "ed25519", privateKey, webhookId }),
  );
  const publicKey = new WebhookAsymmetricSigner(
    `whsk_${privateKey.toString("base64")}`,
  ).publicKey();
  const asymmetric = new WebhookAsymmetric(webhookId, [publicKey]);

  let turn = 0;
  return {
    hookpost: () => verify(body, hmac, secret),
    "hookpost, changing secret": () =>
      turn++ % 2 ? verify(body, hmac, secret) : verify(body, otherHmac, otherSecret),
    stripe: () => Stripe.webhooks.constructEvent(body, hmac["x-beepclock-signature"]!, secret),
    standardwebhooks: () => webhook.verify(body, standard),
    "hookpost, ed25519": () => verify(body, ed25519, publicKey),
    "standardwebhooks, ed25519": () => asymmetric.verify(body, ed25519),
  };
}

function microsecondsPerCall(call: () => unknown, calls: number): number {
  const start = performance.now();
  for (let done = 0; done < calls; done++) call();
  return ((performance.now() - start) * 1000) / calls;
}

/** Contenders take turns, so that a slow spell of the machine falls on all alike. */
function medians(text: string, body: string | Buffer): Record<string, number> {
  const runs = Object.entries(contenders(text, body)).map(([name, call]) => {
    assert.deepEqual(call(), JSON.parse(text), name);
    let calls = 1;
    while (microsecondsPerCall(call, calls) * calls < roundMilliseconds * 1000) calls *= 2;
    return { name, call, calls, samples: [] as number[] };
  });
  for (let round = 0; round < rounds; round++) {
    for (const run of runs) run.samples.push(microsecondsPerCall(run.call, run.calls));
  }
  const median = (samples: number[]): number => samples.sort((a, b) => a - b)[rounds >> 1]!;
  return Object.fromEntries(runs.map((run) => [run.name, median(run.samples)]));
}

function goal(what: string, value: number, met: boolean): void {
  console.log(`${met ? "met   " : "MISSED"} ${what}: ${value.toFixed(2)}`);
  if (!met) process.exitCode = 1;
}

const [small, large] = [envelope(1024), envelope(1024 * 1024)];
const results = {
  "1 KiB string": medians(small, small),
  "1 KiB Buffer": medians(small, Buffer.from(small)),
  "1 MiB Buffer": medians(large, Buffer.from(large)),
};

console.log(`Node ${process.version}, ${cpus()[0]?.model}; median microseconds a call`);
const table: Record<string, Record<string, number>> = {};
for (const [input, times] of Object.entries(results)) {
  for (const [name, time] of Object.entries(times)) {
    (table[name] ??= {})[input] = Number(time.toPrecision(3));
  }
}
console.table(table);

for (const input of ["1 KiB string", "1 KiB Buffer"] as const) {
  const speedup = results[input].standardwebhooks! / results[input].hookpost!;
  const slowdown = results[input].hookpost! / results[input].stripe!;
  goal(`${input}, speed over standardwebhooks' (at least 2)`, speedup, speedup >= 2);
  goal(`${input}, time over stripe's (at most 1.25)`, slowdown, slowdown <= 1.25);
}
const wasm = readFileSync(new URL("../generated/bindings_bg.wasm", import.meta.url));
const kibibytes = gzipSync(wasm).length / 1024;
goal("KiB of WebAssembly, gzipped (at most 40)", kibibytes, kibibytes <= 40);
