// Fills a database with a released binary, and stores its dump with what that release showed and sent.
// Usage: node --import tsx tests/formats/make.ts BINARY DIRECTORY

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { answers, authority, close, db, dump, one, passTime, requests, work } from "./release.ts";
import { fill } from "./story.ts";

const directory = process.argv[3];
if (!directory) throw new Error("give the binary, and the directory to write to");

if (await one("select now() > $1::timestamptz - interval '6 years'", new Date())) {
  throw new Error("the database's clock is not behind: install libfaketime");
}

const handedOut = await fill();

// `health` tells the time.
const { rows: views } = await db.query<{ name: string }>(
  `select format('%I.%I', schemaname, viewname) as name from pg_views
   where schemaname in ('hookpost', 'billing') and viewname <> 'health' order by 1`,
);
const shown: Record<string, unknown> = {};
for (const { name } of views) {
  shown[name] = await one(`select coalesce(jsonb_agg(v), '[]') from ${name} v`);
}
const dumpedAt = await one("select to_jsonb(now())");
const sql = dump();

// The release goes on from here, to show what it still owed.
const sentBefore = requests.splice(0);
answers.clear();
passTime(2 * 3600);
await work(() => one("select count(*) = 0 from hookpost.deliveries where status = 'pending'"));
const { id, cursor } = handedOut.reader;
const caughtUp = await one("select events from hookpost.catch_up($1, $2)", id, cursor);
await close();

const facts = { dumpedAt, ...handedOut, caughtUp, authority, shown, sentBefore, owed: requests };
mkdirSync(directory, { recursive: true });
writeFileSync(join(directory, "dump.sql"), sql);
writeFileSync(join(directory, "facts.json"), `${JSON.stringify(facts, null, 1)}\n`);
