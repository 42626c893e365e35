//! Comparing what was committed, what arrived and what the log says.

use super::outbox::Commits;
use super::source::Source;
use super::writers::Answers;
use crate::support::Sql;

/// Requests beyond the first for an event. An item counts as its share of a full batch.
pub struct Duplicates {
    all: usize,
    unlogged: usize,
}

/// The source's events that arrived are those in the ledger of its `own` database.
pub async fn judge_events(
    source: &Source,
    [hookpost, own]: [&Sql; 2],
    commits: Commits,
    answers: &Answers,
) -> Duplicates {
    let Source { name, tally, .. } = source;
    let sql = "select generate_series(first, last) n from ledger order by n";
    let committed: Vec<i32> = own.all(sql, &[]).await;
    let is_committed = |number: usize| committed.binary_search(&(number as i32)).is_ok();
    let told_committed = answers.committed.iter().cloned().flatten();
    let rolled_back = answers.rolled_back.iter().cloned().flatten();
    let undone = told_committed.clone().filter(|&n| !is_committed(n)).count();
    assert!(
        (undone == 0 || commits == Commits::Asynchronous) && !rolled_back.clone().any(is_committed),
        "PostgreSQL itself has not kept its word"
    );

    let of_source = format!("hookpost.deliveries where account like '{name} %'");
    let stored = hookpost.count(&of_source).await as usize;
    assert_eq!(stored, committed.len(), "{name}: stored, and committed");
    tally.wait_for(committed.len()).await;
    let sql = format!("select not exists (select from {of_source} and status = 'pending')");
    hookpost.wait_for(&sql, &[]).await;
    let counts = tally.counts();
    let arrived = (0..counts.len()).filter(|&number| counts[number] > 0);
    let uncommitted: Vec<_> = arrived.clone().filter(|&n| !is_committed(n)).collect();
    assert_eq!(uncommitted, [0; 0], "these arrived without a commit");
    let logged = hookpost
        .count(&format!("{of_source} and status = 'succeeded'"))
        .await;
    assert_eq!([arrived.count(), logged as usize], [committed.len(); 2]);

    let items = tally.requests() - committed.len();
    let duplicates = count_duplicates(hookpost, name, &counts).await;
    println!(
        "{name}: {} committed ({} without an answer to COMMIT), {} rolled back, {undone} undone \
         by a crash, {items} duplicates",
        committed.len(),
        committed.len() + undone - told_committed.count(),
        rolled_back.count(),
    );
    duplicates
}

/// `of_workers` is the most requests that can have been open at the faults of workers, and
/// `of_servers` at those of Hookpost's database. The faults of an outbox excuse none.
pub async fn judge_duplicates(
    db: &Sql,
    duplicates: &[Duplicates],
    [of_workers, of_servers]: [usize; 2],
) {
    let all: usize = duplicates.iter().map(|of_source| of_source.all).sum();
    let unlogged: usize = duplicates.iter().map(|of_source| of_source.unlogged).sum();
    let interrupted = db
        .count("hookpost.attempts where error = 'interrupted'")
        .await;
    let timed_out = db
        .count("hookpost.attempts where error like 'timeout%'")
        .await;
    println!(
        "{all} repeated requests ({unlogged} not in the log), {interrupted} interrupted, {timed_out} timed out"
    );
    assert!(interrupted > 0, "no fault has hit a request");
    // A request that times out on a loaded machine is rightly repeated too.
    assert!(all <= of_workers + of_servers + timed_out as usize);
    // Only a crash of the database can lose a claim, and with it the trace of its request.
    assert!(unlogged <= of_servers);
}

/// Those are unlogged that the attempts of their events do not account for.
async fn count_duplicates(db: &Sql, source: &str, counts: &[u32]) -> Duplicates {
    let (repeated, times): (Vec<_>, Vec<_>) = (0..)
        .zip(counts)
        .filter(|(_, count)| **count > 1)
        .map(|(number, count): (u32, _)| (number.to_string(), i64::from(*count)))
        .unzip();
    let sql = "select coalesce(ceil(sum((r.times - 1) / l.batch_size)), 0)::bigint,
                 coalesce(ceil(sum(greatest(r.times - l.attempts, 0) / l.batch_size)), 0)::bigint
               from unnest($1::text[], $2::bigint[]) r (event_id, times)
               join (
                 select d.event_id, count(*) as attempts, min(w.batch_size)::numeric as batch_size
                 from hookpost.deliveries d join hookpost.attempts a on a.delivery_id = d.id
                 join hookpost.webhooks w on w.id = d.webhook_id
                 where d.event_id = any ($1) and d.account like $3 || ' %' and a.status_code is distinct from 503
                 group by d.event_id
               ) l using (event_id)";
    let row = db.row(sql, &[&repeated, &times, &source]).await;
    let [all, unlogged] = [0, 1].map(|column| row.get::<_, i64>(column) as usize);
    Duplicates { all, unlogged }
}
