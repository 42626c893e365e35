//! Watching batches arrive in Hookpost's database, and holding them up.

use crate::support::Sql;

/// A repeated id is dropped without a trace, unless the first event has been discarded. A trigger
/// that runs before the insert sees it either way.
const TRIGGERS: &str = "
    create table offered_events (account_key integer, id text);
    create function note_event() returns trigger language plpgsql as $$
    begin
      insert into public.offered_events values (new.account_key, new.id);
      return new;
    end $$;
    create trigger note before insert on hookpost_private.events
    for each row execute function note_event();

    create table offered_batches (id uuid);
    create function note_batch() returns trigger language plpgsql set lock_timeout = 0 as $$
    begin
      perform pg_advisory_xact_lock_shared(1);
      insert into public.offered_batches values (new.batch);
      return new;
    end $$;
    create trigger note before insert on hookpost_private.receipts
    for each row execute function note_batch()";

pub async fn watch(owner: &Sql) {
    owner.run(TRIGGERS).await;
    // The check would pass for ever if a repeated id came to be dropped ahead of the trigger.
    let sql = "begin;
               select hookpost.create_webhook('twice', 'https://example.com');
               select hookpost.emit('twice', 'a', 'null', 'same') from generate_series(1, 2)";
    owner.run(sql).await;
    assert_eq!(stored_twice(owner).await, ["same"]);
    owner.run("rollback").await;
}

/// No event was stored twice, although batches came again after they had been stored.
pub async fn check(owner: &Sql) {
    let twice = stored_twice(owner).await;
    let sql = "select count(distinct id), count(*) - count(distinct id) from offered_batches";
    let row = owner.row(sql, &[]).await;
    let (batches, repeats): (i64, i64) = (row.get(0), row.get(1));
    println!(
        "{batches} batches, {repeats} repeats of one, {} events stored twice",
        twice.len()
    );
    assert_eq!(twice, [""; 0], "these were stored twice");
    assert!(repeats > 0, "no fault has hit a batch");
}

async fn stored_twice(owner: &Sql) -> Vec<String> {
    let sql = "select id from offered_events group by account_key, id having count(*) > 1";
    owner.all(sql, &[]).await
}

/// Until it is dropped, each batch waits just before it is stored.
pub struct Hold(Sql);

impl Hold {
    pub async fn begin(superuser: Sql) -> Self {
        superuser.run("select pg_advisory_lock(1)").await;
        Self(superuser)
    }

    /// The names of the workers whose batch is waiting.
    pub async fn workers(&self) -> Vec<String> {
        let sql = "select application_name from pg_stat_activity
                   where pg_backend_pid() = any (pg_blocking_pids(pid))";
        self.0.all(sql, &[]).await
    }
}
