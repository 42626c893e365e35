// What a deployment talks to: a database and a receiver, both on loopback.

import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { createServer as createTlsServer, type ServerOptions } from "node:https";
import type { AddressInfo } from "node:net";
import { after } from "node:test";

import pg from "pg";

import { startSender } from "../../verifier-wasm/tests/node/sender.ts";

export { eventually, start } from "../../verifier-wasm/tests/node/sender.ts";

export interface Database {
  /** The host, the port and the database's name. */
  address: string;
  password: string;
  url(role: string): string;
  /** As `app_owner`, who is a superuser. */
  sql(text: string, ...values: unknown[]): Promise<pg.QueryResultRow[]>;
}

/** An empty database, in a server that lasts as long as the test, or else the file, that starts it. */
export async function startDatabase(password: string = crypto.randomUUID()): Promise<Database> {
  const server = await startSender();
  await server.row(`create role app_owner superuser login password '${password}'`);
  await server.row("create database app owner app_owner");
  const address = `${new URL(server.url).host}/app`;
  const url = (role: string) => `postgres://${role}:${password}@${address}`;
  const client = new pg.Client(url("app_owner"));
  await client.connect();
  after(async () => {
    await client.end();
    await server.stop();
  });
  const sql: Database["sql"] = async (text, ...values) => (await client.query(text, values)).rows;
  return { address, password, url, sql };
}

/** Emits an event for a new webhook at that URL, whose host may be on loopback. */
export async function emitTo(
  database: Database,
  url: string,
  application: Database = database,
): Promise<void> {
  const account = crypto.randomUUID();
  await database.sql("update hookpost.settings set allowed_networks = '{127.0.0.1/32}'");
  await database.sql("select hookpost.create_webhook($1, $2)", account, url);
  await application.sql("select hookpost.emit($1, 'invoice.paid', '{}')", account);
}

export interface Receiver {
  port: number;
  url: string;
  requests: IncomingHttpHeaders[];
}

export async function startReceiver(tls?: ServerOptions): Promise<Receiver> {
  const requests: IncomingHttpHeaders[] = [];
  const server = tls ? createTlsServer(tls) : createServer();
  server.on("request", (request, response) => {
    requests.push(request.headers);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}/`, requests };
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The answer's status, or 0 while nothing listens. */
export const status = (url: string): Promise<number> =>
  fetch(url).then(
    async (response) => (await response.arrayBuffer(), response.status),
    () => 0,
  );
