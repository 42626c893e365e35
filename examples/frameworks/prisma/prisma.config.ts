// Migrates with Prisma's WebAssembly engine, so that this example downloads no native one.
// A project on the default engine needs nothing of this file.

import { PrismaPg } from "@prisma/adapter-pg";
import { ColumnTypeEnum } from "@prisma/driver-adapter-utils";
import type { FieldDef } from "pg";
import { parseIntoClientConfig } from "pg-connection-string";
import { defineConfig } from "prisma/config";

type Connection = Awaited<ReturnType<PrismaPg["connect"]>>;

const CHAR = 18;
/** The catalogue's types "char", name and name[], as text and text[]. */
const AS_TEXT: Record<number, number> = { [CHAR]: 25, 19: 25, 1003: 1009 };

/** The adapter cannot read those types, and cuts a migration at every semicolon. */
function mend(connection: Connection): Connection {
  const pool = connection.underlyingDriver();
  const charColumns = new Set<string>();
  pool.on("connect", (client) => {
    client.connection.prependListener("rowDescription", ({ fields }: { fields: FieldDef[] }) => {
      for (const field of fields) {
        if (field.dataTypeID === CHAR) charColumns.add(field.name);
        field.dataTypeID = AS_TEXT[field.dataTypeID] ?? field.dataTypeID;
      }
    });
  });
  // The engine panics if a constraint's kind comes as text. PostgreSQL 18 has a constraint for each NOT NULL.
  const queryRaw = connection.queryRaw.bind(connection);
  connection.queryRaw = async (query) => {
    const result = await queryRaw(query);
    result.columnNames.forEach((name, index) => {
      if (charColumns.has(name)) result.columnTypes[index] = ColumnTypeEnum.Character;
    });
    return result;
  };
  connection.executeScript = async (script) => {
    await pool.query(script);
  };
  return connection;
}

class Adapter extends PrismaPg {
  override async connect(): Promise<Connection> {
    return mend(await super.connect());
  }

  override async connectToShadowDb(): Promise<Connection> {
    return mend(await super.connectToShadowDb());
  }
}

// The engine never clears its timeouts, which would keep a finished command waiting for a minute.
const startTimer = globalThis.setTimeout;
Object.assign(globalThis, {
  setTimeout(callback: (...args: unknown[]) => void, delay = 0, ...args: unknown[]) {
    const timer = startTimer(callback, delay, ...args);
    return delay >= 5000 ? timer.unref() : timer;
  },
});

export default defineConfig({
  experimental: { adapter: true },
  engine: "js",
  adapter: async () =>
    new Adapter({
      // Given a connectionString, it would use the real database as its shadow database.
      ...parseIntoClientConfig(process.env.DATABASE_URL ?? ""),
      // It drops the shadow database before it closes its connections to that.
      idleTimeoutMillis: 200,
    }),
});
