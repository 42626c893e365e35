import { setTimeout as sleep } from "node:timers/promises";

import type { Pool, PoolClient } from "pg";

/** Works through the inbox for ever. Any number of processes can do so at once. */
export async function processInbox(database: Pool): Promise<never> {
  for (;;) {
    const busy = await processNext(database).catch((error: Error) => {
      console.error(`cannot process the inbox: ${error.message}`);
      return false;
    });
    if (!busy) await sleep(250);
  }
}

/** One transaction holds both the work and the mark that it is done, so it happens once. */
async function processNext(database: Pool): Promise<boolean> {
  const client = await database.connect();
  let finished = false;
  try {
    await client.query("begin");
    const { rows } = await client.query<{ id: string; event: string }>(
      `select id, envelope ->> 'event' as event from inbox
       where processed_at is null and due_at <= now()
       order by due_at limit 1 for update skip locked`,
    );
    const next = rows[0];
    if (next) await settle(client, next.id, next.event);
    await client.query("commit");
    finished = true;
    return next !== undefined;
  } finally {
    client.release(!finished);
  }
}

/** An event that cannot be applied is put off, so that it holds up no other. */
async function settle(client: PoolClient, id: string, event: string): Promise<void> {
  await client.query("savepoint work");
  try {
    if (event.startsWith("timeEntry.")) await applyTimeEntry(client, id);
    await client.query("update inbox set processed_at = now(), error = null where id = $1", [id]);
  } catch (error) {
    await client.query("rollback to work");
    await client.query(
      "update inbox set due_at = now() + interval '1 minute', error = $2 where id = $1",
      [id, String(error)],
    );
  }
}

/** Deliveries come in any order. The last line ignores one that is older than what is stored. */
async function applyTimeEntry(client: PoolClient, id: string): Promise<void> {
  await client.query(
    `insert into time_entries (account, id, deleted, data, occurred_at)
     select envelope ->> 'accountId', envelope -> 'data' ->> 'id',
            envelope ->> 'event' = 'timeEntry.deleted', envelope -> 'data',
            (envelope ->> 'occurredAt')::timestamptz
     from inbox where id = $1
     on conflict (account, id) do update
     set deleted = excluded.deleted, data = excluded.data, occurred_at = excluded.occurred_at
     where excluded.occurred_at >= time_entries.occurred_at`,
    [id],
  );
}
