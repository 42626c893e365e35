import type { Knex } from "knex";

export default {
  client: "pg",
  connection: process.env.DATABASE_URL,
} satisfies Knex.Config;
