// Checked by tsc, and never run. It fails on an expected error that does not come.

import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import type { PostgresJsDatabase } from "drizzle-orm/postgres-js";
import { defineEvents, type Transaction } from "hookpost/emit";
import type { Knex } from "knex";
import type { Kysely } from "kysely";
import type pg from "pg";
import type postgres4 from "postgres";
import type postgres3 from "postgres-3";
import * as v from "valibot";
import { z } from "zod";

import type { PrismaClient } from "./prisma/generated/client.ts";

const invoice = z.object({ id: z.number(), state: z.enum(["paid"]), tags: z.array(z.string()) });
const events = defineEvents({
  zod: z.object({ id: z.number() }),
  valibot: v.object({ id: v.number() }),
  converted: toStandardJsonSchema(v.object({ id: v.number() })),
  arktype: type({ id: "number" }),
  arktypeInDetail: {
    schema: type({ id: "number" }),
    example: { id: 1 },
    otherVersions: { "2": type("string") },
  },
  detailed: {
    schema: invoice,
    example: { id: 1, state: "paid", tags: [] },
    version: "3",
    otherVersions: { "1": z.string().transform(Number), "2": { schema: z.number(), example: 1 } },
  },
});

export async function payloads(tx: Transaction): Promise<string> {
  const paid = { id: 1, state: "paid" as const, tags: [] };
  await events.emit(tx, "acme", "valibot", { id: 1 });
  await events.emit(tx, "acme", "converted", { id: 1 });
  await events.emit(tx, "acme", "arktype", { id: 1 });
  await events.emit(tx, "acme", "detailed", paid, { otherVersions: { "1": "1", "2": 1 } });
  await events.emit(tx, "acme", "arktypeInDetail", { id: 1 }, { otherVersions: { "2": "1" } });

  // @ts-expect-error: no such event
  await events.emit(tx, "acme", "zodd", { id: 1 });
  // @ts-expect-error: a wrong payload
  await events.emit(tx, "acme", "zod", { id: "1" });
  // @ts-expect-error: a wrong payload
  await events.emit(tx, "acme", "valibot", { id: "1" });
  // @ts-expect-error: a wrong payload
  await events.emit(tx, "acme", "converted", { id: "1" });
  // @ts-expect-error: a wrong payload
  await events.emit(tx, "acme", "arktype", { id: "1" });
  // @ts-expect-error: the payload of another event
  await events.emit(tx, "acme", "detailed", { id: 1 });
  // @ts-expect-error: the output of a transform, where its input belongs
  await events.emit(tx, "acme", "detailed", paid, { otherVersions: { "1": 1 } });
  // @ts-expect-error: no such version
  await events.emit(tx, "acme", "detailed", paid, { otherVersions: { "4": 1 } });
  // @ts-expect-error: no other versions
  await events.emit(tx, "acme", "zod", { id: 1 }, { otherVersions: { "2": 1 } });
  // @ts-expect-error: no such option
  await events.emit(tx, "acme", "zod", { id: 1 }, { event_id: "a" });

  return events.emit(tx, "acme", "zod", { id: 1 }, { eventId: "a", occurredAt: new Date() });
}

// @ts-expect-error: a wrong example
defineEvents({ a: { schema: z.number(), example: "1" } });
// @ts-expect-error: a wrong example of another version
defineEvents({ a: { schema: invoice, otherVersions: { 2: { schema: z.null(), example: 1 } } } });
// @ts-expect-error: no schema
defineEvents({ a: { type: "object" } });

export async function transactions(
  pool: pg.Pool,
  client: pg.Client,
  sql3: postgres3.Sql,
  sql4: postgres4.Sql,
  prisma: PrismaClient,
  drizzle: NodePgDatabase,
  drizzleJs: PostgresJsDatabase,
  kysely: Kysely<{ payments: { account: string } }>,
  knex: Knex,
): Promise<void> {
  const emit = (tx: Parameters<typeof events.emit>[0]) => events.emit(tx, "a", "zod", { id: 1 });

  await emit(client);
  await emit(await pool.connect());
  await sql3.begin((tx) => emit(tx));
  await sql4.begin((tx) => emit(tx));
  await prisma.$transaction((tx) => emit(tx));
  await prisma.$extends({ name: "empty" }).$transaction((tx) => emit(tx));
  await drizzle.transaction((tx) => emit(tx));
  await drizzleJs.transaction((tx) => emit(tx));
  await kysely.transaction().execute((tx) => emit(tx));
  await emit(await kysely.startTransaction().execute());
  await knex.transaction((tx) => emit(tx));

  for (const db of [pool, client, sql3, sql4, prisma, drizzle, drizzleJs, kysely, knex] as const) {
    await events.declare(db);
  }

  // @ts-expect-error: not a transaction
  await emit(pool);
  // @ts-expect-error: not a transaction
  await emit(sql3);
  // @ts-expect-error: not a transaction
  await emit(sql4);
  // @ts-expect-error: not a transaction
  await emit(prisma);
  // @ts-expect-error: not a transaction
  await emit(drizzle);
  // @ts-expect-error: not a transaction
  await emit(kysely);
  // @ts-expect-error: not a transaction
  await emit(knex);
}
