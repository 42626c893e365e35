// Each driver, with one connection and the plugins that rename or parse what comes back.

import { PrismaPg } from "@prisma/adapter-pg";
import { sql as drizzleSql } from "drizzle-orm";
import { drizzle as drizzleOnPg } from "drizzle-orm/node-postgres";
import { drizzle as drizzleOnPostgresJs } from "drizzle-orm/postgres-js";
import knex from "knex";
import { CamelCasePlugin, Kysely, ParseJSONResultsPlugin, PostgresDialect } from "kysely";
import pg from "pg";
import postgres4 from "postgres";
import postgres3 from "postgres-3";

import { PrismaClient } from "./prisma/generated/client.ts";

const newPool = (url) => new pg.Pool({ connectionString: url, max: 1 });

function nodePostgres(url) {
  const db = newPool(url);
  return {
    db,
    async transaction(work) {
      const client = await db.connect();
      try {
        await client.query("begin");
        const result = await work(client);
        await client.query("commit");
        return result;
      } catch (error) {
        await client.query("rollback");
        throw error;
      } finally {
        client.release();
      }
    },
    pay: (tx, account) => tx.query("insert into payments values ($1)", [account]),
    close: () => db.end(),
  };
}

const postgresJs = (postgres, options) => (url) => {
  const db = postgres(url, { max: 1, transform: postgres.pascal, ...options });
  return {
    db,
    transaction: (work) => db.begin(work),
    pay: (tx, account) => tx`insert into payments values (${account})`,
    close: () => db.end(),
  };
};

const prisma = (extend) => (url) => {
  const db = extend(new PrismaClient({ adapter: new PrismaPg({ connectionString: url, max: 1 }) }));
  return {
    db,
    transaction: (work) => db.$transaction(work, { maxWait: 120_000, timeout: 120_000 }),
    pay: (tx, account) => tx.payment.create({ data: { account } }),
    close: () => db.$disconnect(),
  };
};

const drizzle = (open) => (url) => {
  const db = open(url);
  return {
    db,
    transaction: (work) => db.transaction(work),
    pay: (tx, account) => tx.execute(drizzleSql`insert into payments values (${account})`),
    close: () => db.$client.end(),
  };
};

const drizzleOver = (postgres) => drizzle((url) => drizzleOnPostgresJs(postgres(url, { max: 1 })));

function kysely(url) {
  const plugins = [new CamelCasePlugin({ upperCase: true }), new ParseJSONResultsPlugin()];
  const db = new Kysely({ dialect: new PostgresDialect({ pool: newPool(url) }) });
  const withPlugins = plugins.reduce((all, plugin) => all.withPlugin(plugin), db);
  return {
    db: withPlugins,
    transaction: (work) => withPlugins.transaction().execute(work),
    pay: (tx, account) => tx.withoutPlugins().insertInto("payments").values({ account }).execute(),
    close: () => db.destroy(),
  };
}

function knexInCapitals(url) {
  const capitals = (row) =>
    Object.fromEntries(Object.entries(row).map(([key, value]) => [key.toUpperCase(), value]));
  const db = knex({
    client: "pg",
    connection: url,
    pool: { min: 0, max: 1 },
    postProcessResponse: (result) =>
      result?.rows ? { ...result, rows: result.rows.map(capitals) } : result,
  });
  return {
    db,
    transaction: (work) => db.transaction(work),
    pay: (tx, account) => tx("payments").insert({ account }),
    close: () => db.destroy(),
  };
}

/** With the round trips of a connection's first emit, and of each later one. */
export const drivers = [
  ["node-postgres", nodePostgres, 1, 1],
  ["postgres.js 4", postgresJs(postgres4), 1, 1],
  ["postgres.js 4 with prepare: false", postgresJs(postgres4, { prepare: false }), 1, 1],
  ["postgres.js 3", postgresJs(postgres3), 2, 1],
  ["postgres.js 3 with prepare: false", postgresJs(postgres3, { prepare: false }), 2, 2],
  ["Prisma", prisma((client) => client), 1, 1],
  ["Prisma with an extension", prisma((client) => client.$extends({ name: "empty" })), 1, 1],
  ["Drizzle on node-postgres", drizzle((url) => drizzleOnPg(newPool(url))), 1, 1],
  ["Drizzle on postgres.js 4", drizzleOver(postgres4), 1, 1],
  ["Drizzle on postgres.js 3", drizzleOver(postgres3), 2, 1],
  ["Kysely", kysely, 1, 1],
  ["Knex", knexInCapitals, 1, 1],
];
