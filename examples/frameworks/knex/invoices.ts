import { db } from "./db.ts";

export async function markPaid(id: number): Promise<void> {
  await db.transaction(async (tx) => {
    const update = tx("invoices").where({ id }).update({ paid: true });
    for (const invoice of await update.returning("account_id")) {
      await tx.raw("select hookpost.emit(?, 'invoice.paid', ?)", [
        invoice.account_id,
        JSON.stringify({ id }),
      ]);
    }
  });
}
