import knex from "knex";
import config from "./knexfile.ts";

interface Invoice {
  id: number;
  account_id: number;
  paid: boolean;
}

declare module "knex/types/tables.js" {
  interface Tables {
    invoices: Invoice;
  }
}

export const db = knex(config);
