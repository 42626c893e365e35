//! What needs Hookpost's private tables and functions: moving time, and a worker driven by hand.
//! Tests assert through the public views, so a change to the private side ends in this file.

use uuid::Uuid;

use super::{Database, Role, Sql};

impl Database {
    /// Makes everything that is stored older by this interval, as if that time had passed.
    /// An event's `occurred_at` stays, since it is part of the body.
    pub async fn pass_time(&self, interval: &str) {
        self.run(&format!(
            "do $$
             declare
               statement text;
             begin
               -- The locks of clean-up and dispatch, whose rows must not move under them.
               perform pg_advisory_xact_lock(x'686f6f6b'::integer, x'636c6e73'::integer);
               perform pg_advisory_xact_lock(x'686f6f6b'::integer, x'64697370'::integer);
               for statement in
                 select format('update %s set %s', c.oid::regclass,
                   string_agg(format('%1$I = %1$I - %2$L::interval', a.attname, '{interval}'), ', '))
                 from pg_class c join pg_attribute a on a.attrelid = c.oid
                 where c.relnamespace = 'hookpost_private'::regnamespace and c.relkind = 'r'
                   and a.atttypid = 'timestamptz'::regtype and a.attname <> 'occurred_at'
                 group by c.oid
               loop
                 execute statement;
               end loop;
             end
             $$"
        ))
        .await;
    }

    /// The private tables that have a row, or with `text` a row that contains it.
    pub async fn tables_holding(&self, text: &str) -> Vec<String> {
        let tables = "select oid::regclass::text from pg_class
                      where relnamespace = 'hookpost_private'::regnamespace and relkind = 'r'
                      order by 1";
        let mut holding = Vec::new();
        for table in self.all::<String>(tables, &[]).await {
            let sql =
                format!("select exists (select from {table} t where strpos(t::text, $1) > 0)");
            if self.one(&sql, &[&text]).await {
                holding.push(table);
            }
        }
        holding
    }

    /// The Ed25519 public key that the portal would show.
    pub async fn public_key(&self, webhook: Uuid) -> String {
        let sql = "select private_key from hookpost_private.webhooks where id = $1";
        let key: Vec<u8> = self.one(sql, &[&webhook]).await;
        hookpost_verifier::public_key(&key.try_into().unwrap())
    }

    /// The list that a worker builds its address guard from.
    pub async fn networks_to_refuse(&self) -> String {
        self.one("select hookpost_private.networks_to_refuse()", &[])
            .await
    }

    /// A connection whose open transaction stops a worker's turn just before it queues the
    /// deliveries that it has made due. Dropping it lets the turn go on.
    pub async fn stall_queueing(&self) -> Sql {
        let blocker = self.connect(Role::Owner).await;
        blocker
            .run("begin; lock table hookpost_private.lanes in share mode")
            .await;
        blocker
    }

    /// Waits until a session of this database waits for a lock.
    pub async fn wait_for_blocked_session(&self) {
        let sql = "select exists (
                     select from pg_locks l join pg_stat_activity a using (pid)
                     where not l.granted and a.datname = current_database())";
        self.wait_for(sql, &[]).await;
    }

    pub async fn manual_worker(&self) -> ManualWorker {
        ManualWorker(self.connect(Role::Worker).await)
    }
}

impl Sql {
    pub async fn unsent_mails(&self) -> i64 {
        self.count("hookpost_private.mails").await
    }

    /// Ends the wait of every mail that is to be tried again.
    pub async fn hurry_mail(&self) {
        self.run("update hookpost_private.mails set due_at = now()")
            .await;
    }
}

/// A request that a [`ManualWorker`] has claimed.
#[derive(Clone, Debug)]
pub struct Claim {
    pub delivery: Uuid,
    pub attempt: i32,
    pub body: String,
    /// The same for the requests that the worker read together.
    pub lease: i64,
    webhook: i32,
    event: i64,
}

/// Makes a worker's calls one at a time and sends nothing, so a test decides what happens when.
pub struct ManualWorker(Sql);

impl ManualWorker {
    /// Claims all that is due.
    pub async fn claim(&self) -> Vec<Claim> {
        self.tend().await;
        self.claim_without_tending().await
    }

    /// Claims before leases, retries and pauses have been seen to.
    pub async fn claim_without_tending(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        loop {
            match self.exchange(100_000, &[]).await {
                (Some(lease), _) => claims.extend(self.requests(lease).await),
                (None, 0) => {}
                (None, _) => return claims,
            }
        }
    }

    /// Claims what one turn gives.
    pub async fn claim_once(&self) -> Vec<Claim> {
        let (lease, _) = self.exchange(100_000, &[]).await;
        self.requests(lease.expect("a lease")).await.collect()
    }

    /// Reports that these requests have just been answered, in this order.
    pub async fn report(&self, answers: &[(Claim, u16)]) {
        self.exchange(0, answers).await;
    }

    /// Claims all that is due, and reports this status for each.
    pub async fn answer_all(&self, status: u16) -> Vec<Claim> {
        let claims = self.claim().await;
        let answers: Vec<_> = claims.iter().map(|claim| (claim.clone(), status)).collect();
        self.report(&answers).await;
        claims
    }

    /// Queues new events' deliveries, and claims none.
    pub async fn take_in(&self) {
        while self.exchange(0, &[]).await.1 == 0 {}
    }

    /// Expires leases, queues due retries and carries pauses through.
    pub async fn tend(&self) {
        let sql = "select wait_ms from hookpost_private.tend(null)";
        while self.0.one::<i32>(sql, &[]).await == 0 {}
    }

    /// Removes what is past the retention or belongs to a deleted account.
    pub async fn clean_up(&self) {
        let sql = "select hookpost_private.clean_up(gen_random_uuid(), 'manual', null)";
        while self.0.one::<i32>(sql, &[]).await == 0 {}
    }

    /// Returns the lease, if any, and the milliseconds until the next turn.
    async fn exchange(&self, free_slots: i32, answers: &[(Claim, u16)]) -> (Option<i64>, i32) {
        let sql = "select lease, wait_ms from hookpost_private.exchange(
                     environment => null, slots => 100000, free_slots => $1,
                     bytes => 1000000000, free_bytes => 1000000000,
                     leases => $2, webhooks => $3, events => $4, status_codes => $5,
                     started_ago_us => $6, durations_ms => $7, errors => '{}', responses => '{}')";
        let (leases, webhooks, events, statuses): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = answers
            .iter()
            .map(|(claim, status)| {
                (
                    claim.lease,
                    claim.webhook,
                    claim.event,
                    status.cast_signed(),
                )
            })
            .collect();
        let (ago, durations) = (vec![0_i64; answers.len()], vec![0_i32; answers.len()]);
        let row = self
            .0
            .row(
                sql,
                &[
                    &free_slots,
                    &leases,
                    &webhooks,
                    &events,
                    &statuses,
                    &ago,
                    &durations,
                ],
            )
            .await;
        (row.get("lease"), row.get("wait_ms"))
    }

    async fn requests(&self, lease: i64) -> impl Iterator<Item = Claim> {
        let sql = "select * from hookpost_private.leased_requests($1)";
        let rows = self.0.rows(sql, &[&lease]).await;
        rows.into_iter().map(move |row| Claim {
            delivery: row.get("delivery"),
            attempt: row.get("attempt"),
            body: row.get("body"),
            lease,
            webhook: row.get("webhook"),
            event: row.get("event"),
        })
    }
}

/// Whether these bytes from a worker to PostgreSQL ask for its next turn.
pub fn is_turn(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains("hookpost_private.exchange")
}
