// Runs a statement on the caller's driver. Each is known by its shape, so none is imported.

import { EmitError } from "./errors.ts";

export type Method = (...args: never[]) => unknown;

/** A transaction of node-postgres, postgres.js, Prisma, Drizzle, Kysely or Knex, in that order. */
export type Transaction =
  | { query: Method; escapeLiteral: Method }
  | { unsafe: Method; savepoint: Method }
  | { $queryRawUnsafe: Method; $connect?: never }
  | { execute: Method; setTransaction: Method }
  | { executeQuery: Method; isTransaction: true }
  | { raw: Method; commit: Method };

/** A pool or client of one of them. */
export type Database =
  | { query: Method; connect: Method }
  | { unsafe: Method; typed: Method }
  | { $queryRawUnsafe: Method }
  | { execute: Method; selectDistinctOn: Method }
  | { executeQuery: Method; selectFrom: Method }
  | { raw: Method; queryBuilder: Method };

type Values = (string | null)[];
type Rows = object[];

/** Parameters are numbered from $1, each used once and in order, and there is no question mark. */
type Run = (sql: string, values: Values) => PromiseLike<Rows | { rows: Rows }>;

interface Connection {
  run: Run;
  isTransaction: boolean;
  /** What to pass, if it is none. */
  hint: string;
}

function has<Shape>(value: unknown, ...methods: (keyof Shape & string)[]): value is Shape {
  return methods.every((name) => typeof (value as Shape | undefined)?.[name] === "function");
}

interface NodePostgres {
  query: Run;
  connect: Method;
  escapeLiteral?: Method;
  getTransactionStatus?(): string | null;
}

function nodePostgres(db: unknown): Connection | undefined {
  if (!has<NodePostgres>(db, "query", "connect")) return undefined;
  // A pool has no escapeLiteral. Clients before 8.21 do not tell their status, and are trusted.
  const status = db.getTransactionStatus ? db.getTransactionStatus() : "T";
  return {
    run: (sql, values) => db.query(sql, values),
    isTransaction: db.escapeLiteral !== undefined && (status === "T" || status === "E"),
    hint: 'Pass the client of node-postgres on which you awaited "begin"',
  };
}

interface PostgresJs {
  unsafe(sql: string, values: unknown[], options: { prepare: boolean }): PromiseLike<Rows>;
  typed(value: unknown, type: number): unknown;
  savepoint?: Method;
}

const TEXT_OID = 25;

function postgresJs(db: unknown): Connection | undefined {
  if (!has<PostgresJs>(db, "unsafe", "typed")) return undefined;
  return {
    // It spends a round trip on asking for the parameters' types, unless the statement is prepared
    // or, from version 4, they are given. The connection's own `prepare: false` still wins.
    run(sql, values) {
      const typed = values.map((value) => db.typed(value, TEXT_OID));
      return db.unsafe(sql, typed, { prepare: true });
    },
    isTransaction: db.savepoint !== undefined,
    hint: "Pass the argument of sql.begin's callback",
  };
}

interface Prisma {
  $queryRawUnsafe(sql: string, ...values: Values): PromiseLike<Rows>;
  $connect?: Method;
}

function prisma(db: unknown): Connection | undefined {
  if (!has<Prisma>(db, "$queryRawUnsafe")) return undefined;
  return {
    run: (sql, values) => db.$queryRawUnsafe(sql, ...values),
    isTransaction: db.$connect === undefined,
    hint: "Pass the argument of prisma.$transaction's callback",
  };
}

interface Drizzle {
  execute(query: { getSQL(): object }): ReturnType<Run>;
  selectDistinctOn: Method;
  setTransaction?: Method;
  session?: { client?: unknown };
}

function drizzle(db: unknown): Connection | undefined {
  if (!has<Drizzle>(db, "execute", "selectDistinctOn")) return undefined;
  const execute: Run = (sql, params) =>
    db.execute({ getSQL: () => ({ toQuery: () => ({ sql, params }) }) });
  return {
    // Through Drizzle, postgres.js would take two round trips each time.
    run: postgresJs(db.session?.client)?.run ?? execute,
    isTransaction:
      db.setTransaction !== undefined && nodePostgres(db.session?.client)?.isTransaction !== false,
    hint: "Pass the argument of db.transaction's callback",
  };
}

interface Kysely {
  executeQuery(compiled: object): ReturnType<Run>;
  selectFrom: Method;
  isTransaction: boolean;
}

function kysely(db: unknown): Connection | undefined {
  if (!has<Kysely>(db, "executeQuery", "selectFrom")) return undefined;
  return {
    // What Kysely's CompiledQuery.raw makes.
    run: (sql, parameters) =>
      db.executeQuery({
        sql,
        parameters,
        query: { kind: "RawNode", sqlFragments: [sql], parameters: [] },
        queryId: { queryId: "hookpost" },
      }),
    isTransaction: db.isTransaction,
    hint: "Pass the argument of db.transaction().execute's callback",
  };
}

interface Knex {
  raw: Run;
  queryBuilder: Method;
  isTransaction?: boolean;
}

function knex(db: unknown): Connection | undefined {
  if (!has<Knex>(db, "raw", "queryBuilder")) return undefined;
  return {
    run: (sql, values) => db.raw(sql.replace(/\$\d+/g, "?"), values),
    isTransaction: db.isTransaction === true,
    hint: "Pass the argument of knex.transaction's callback",
  };
}

export function connectionOf(db: unknown): Connection {
  for (const driver of [prisma, drizzle, kysely, knex, postgresJs, nodePostgres]) {
    const connection = driver(db);
    if (connection) return connection;
  }
  throw new EmitError(
    "not_a_transaction",
    "tx: is not a transaction of node-postgres, postgres.js, Prisma, Drizzle, Kysely or Knex",
  );
}

export function transactionOf(tx: unknown): Connection {
  const connection = connectionOf(tx);
  if (connection.isTransaction) return connection;
  throw new EmitError(
    "not_a_transaction",
    `tx: is not a transaction, so the event would be sent even if your change rolled back. ${connection.hint}`,
  );
}

/** The statement's one value. It is read by position, since plugins rename columns. */
export async function selectValue(db: Connection, sql: string, values: Values): Promise<string> {
  // Most drivers send nothing until `then` is called, which `await` would put off.
  const result = await db.run(sql, values).then((answer) => answer);
  const [row = {}] = Array.isArray(result) ? result : result.rows;
  return String(Object.values(row)[0]);
}
