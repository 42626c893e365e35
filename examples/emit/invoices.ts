import type { ClientBase } from "pg";

/** Call it between `begin` and `commit`, on the client that runs them and not on the pool. */
export async function markPaid(client: ClientBase, account: string, id: number): Promise<void> {
  await client.query("update invoices set paid = true where id = $1", [id]);
  await client.query("select hookpost.emit($1, 'invoice.paid', $2, event_id => $3)", [
    account,
    // Left to itself, the driver would turn an array into a PostgreSQL array.
    JSON.stringify({ id }),
    `invoice-${String(id)}-paid`,
  ]);
}
