// A receiver that loses nothing and does nothing twice. From the repository's root:
//
//   DATABASE_URL=postgres://… WEBHOOK_SECRET=whsec_… npm run example:express
//
// WEBHOOK_SECRET may list several secrets, with commas. PORT and WEBHOOK_BRAND are optional.

import { readFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";

import pg from "pg";

import { processInbox } from "./process.ts";
import { receiver } from "./receive.ts";

const { DATABASE_URL, WEBHOOK_SECRET, WEBHOOK_BRAND, PORT = "3000" } = process.env;
if (!DATABASE_URL || !WEBHOOK_SECRET) {
  console.error("Set DATABASE_URL and WEBHOOK_SECRET.");
  process.exit(2);
}

const database = new pg.Pool({ connectionString: DATABASE_URL, connectionTimeoutMillis: 5000 });
// Without listeners, a lost connection would end the process. A query on it fails by itself.
database.on("error", (error) => console.error(`lost a database connection: ${error.message}`));
database.on("connect", (client) => client.on("error", () => {}));
await database.query(await readFile(new URL("schema.sql", import.meta.url), "utf8"));

const app = receiver(database, WEBHOOK_SECRET.split(","), WEBHOOK_BRAND);
const server = app.listen(Number(PORT), "127.0.0.1", (error) => {
  if (error) throw error;
  console.error(`Receiving at http://127.0.0.1:${(server.address() as AddressInfo).port}/hooks`);
});
await processInbox(database);
