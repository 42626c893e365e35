import { readFile } from "node:fs/promises";
import type { Knex } from "knex";

export async function up(knex: Knex): Promise<void> {
  const sql = await readFile(new URL("hookpost.sql", import.meta.url), "utf8");
  // knex.raw would take each ? for a binding, so this goes to the migration's own connection.
  const connection = await knex.client.acquireConnection();
  try {
    await connection.query(sql);
  } finally {
    await knex.client.releaseConnection(connection);
  }
}

export async function down(): Promise<void> {
  // Hookpost stays as it is.
}
