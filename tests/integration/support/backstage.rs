//! What needs Hookpost's private tables and functions: moving time, and a worker driven by hand.
//! Tests assert through the public views, so a change to the private side ends in this file.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Database, Key, Role, Sql, eventually, until};

impl Database {
    /// Makes everything that is stored older by this interval, as if that time had passed.
    /// An event's `occurred_at` stays, since it is part of the body.
    pub async fn pass_time(&self, interval: &str) {
        let sql = include_str!("pass_time.sql");
        self.run(&sql.replace("{interval}", interval)).await;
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

    /// In base64. It must be in the clear.
    pub async fn private_key(&self, webhook: Uuid) -> String {
        let sql = "select private_key #>> '{}' from hookpost_private.webhooks where id = $1";
        self.one(sql, &[&webhook]).await
    }

    /// The Ed25519 public key that the portal would show.
    pub async fn public_key(&self, webhook: Uuid) -> String {
        let key = BASE64_STANDARD.decode(self.private_key(webhook).await);
        hookpost_verifier::public_key(&key.unwrap().try_into().unwrap())
    }

    /// The ids of the keys that secrets are under, and `None` for those in the clear.
    pub async fn keys_in_use(&self) -> Vec<Option<String>> {
        let sql = "select distinct value ->> 'key' from hookpost_private.secret_values order by 1";
        self.all(sql, &[]).await
    }

    pub async fn wait_until_encrypted_with(&self, key: Key) {
        let wanted = [Some(key.id.to_owned())];
        until("encryption", async || self.keys_in_use().await == wanted).await;
    }

    pub async fn count_workers_with(&self, keys: &[Key]) -> i64 {
        let ids = Vec::from_iter(keys.iter().map(|key| key.id));
        self.one(
            "select count(*) from hookpost_private.live_workers where keys = $1",
            &[&ids],
        )
        .await
    }

    /// As someone could who may write the table.
    pub async fn copy_stored_headers(&self, from: Uuid, to: Uuid) {
        let sql = "update hookpost_private.webhooks
                   set headers = (select headers from hookpost_private.webhooks where id = $1) where id = $2";
        self.rows(sql, &[&from, &to]).await;
    }

    /// The word from which the portal tells how the webhook is doing.
    pub async fn webhook_state(&self, webhook: Uuid) -> String {
        let sql = "select hookpost_private.webhook_state(w) from hookpost_private.webhooks w where id = $1";
        self.one(sql, &[&webhook]).await
    }

    /// What the portal says that `recover` leaves out: by the filter, and by the event types.
    pub async fn left_out(&self, webhook: Uuid) -> (i32, i32) {
        let sql = "select filtered, not_subscribed
                   from hookpost_private.webhooks w, hookpost_private.count_missed(w, null, null)
                   where w.id = $1";
        let row = self.row(sql, &[&webhook]).await;
        (row.get(0), row.get(1))
    }

    pub async fn store_url_unchecked(&self, webhook: Uuid, url: &str) {
        let sql = "update hookpost_private.webhooks set url = $2 where id = $1 returning id";
        self.one::<Uuid>(sql, &[&webhook, &url]).await;
    }

    /// The list that a worker builds its address guard from.
    pub async fn networks_to_refuse(&self) -> String {
        self.one("select hookpost_private.networks_to_refuse()", &[])
            .await
    }

    /// A connection whose open transaction stops a worker's step just before it leaves its wake-ups.
    /// Dropping it lets the step go on.
    pub async fn stall_queueing(&self) -> Sql {
        let blocker = self.connect(Role::Owner).await;
        blocker
            .run("begin; lock table hookpost_private.wakeups in share mode")
            .await;
        blocker
    }

    /// The same, just before the step reads the leases of its reports.
    pub async fn stall_reporting(&self) -> Sql {
        let blocker = self.connect(Role::Owner).await;
        blocker
            .run("begin; lock table hookpost_private.leases")
            .await;
        blocker
    }

    /// Empties the table of hints, as a crash does.
    pub async fn lose_wakeups(&self) {
        self.run("delete from hookpost_private.wakeups").await;
    }

    /// Has all pending deliveries get their ids, as a worker would, and clears up after that.
    pub async fn store_delivery_ids(&self) {
        let sql = "select hookpost_private.store_delivery_ids(null) is not null
                     and not exists (select from hookpost_private.queue where id is null)";
        self.wait_for(sql, &[]).await;
        self.run("vacuum (index_cleanup on) hookpost_private.queue")
            .await;
    }

    /// Sets the sequences back, as they are in a copy by logical replication.
    pub async fn lose_sequences(&self) {
        let sql = "select format('alter sequence %s restart', oid::regclass) from pg_class
                   where relnamespace = 'hookpost_private'::regnamespace and relkind = 'S'";
        self.run(&self.all::<String>(sql, &[]).await.join(";"))
            .await;
    }

    /// From now on, making a templated body of over 100 kB sleeps for ten minutes.
    pub async fn stall_large_bodies(&self) {
        let sql = "select replace(pg_get_functiondef('hookpost_private.filled'::regproc), E'\\nbegin\\n',
                     E'\\nbegin\\nperform pg_sleep(600) where parts is not null and length(envelope) > 100000;')";
        self.run(&self.one::<String>(sql, &[]).await).await;
    }

    /// The process ids of this database's sessions that are in `pg_sleep`.
    pub async fn sleeping_sessions(&self) -> Vec<i32> {
        let sql = "select pid from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
        self.connect(Role::Worker).await.all(sql, &[]).await
    }

    pub async fn wait_for_sleeping_session(&self) -> i32 {
        eventually("a call to stall", async || {
            self.sleeping_sessions().await.pop()
        })
        .await
    }

    /// The sizes of those of an account's candidates of one class that a claim would take. The room has
    /// one account that holds anything, which is number 1.
    pub async fn share_room(
        &self,
        room: &Room,
        account: i32,
        class: usize,
        sizes: &[i32],
    ) -> Vec<i32> {
        let candidate = |size| json!({"account": account, "class": class + 1, "size": size});
        let candidates = Value::from_iter(sizes.iter().map(candidate));
        let sql = "select c.size from hookpost_private.share_room(
                     array(select c from jsonb_populate_recordset(null::hookpost_private.candidate, $1) c),
                     $2::text::hookpost_private.room
                   ) s, unnest(s.candidates) c where c.is_taken";
        self.all(sql, &[&candidates, &room.text()]).await
    }

    /// Waits until a session of this database waits for a lock.
    pub async fn wait_for_blocked_session(&self) {
        let sql = "select exists (
                     select from pg_locks l join pg_stat_activity a using (pid)
                     where not l.granted and a.datname = current_database())";
        self.wait_for(sql, &[]).await;
    }

    pub async fn manual_worker(&self) -> ManualWorker {
        ManualWorker {
            sql: self.connect(Role::Worker).await,
            owner: self.connect(Role::Owner).await,
        }
    }
}

impl Sql {
    /// Rises, within a transaction, by each row and index entry of Hookpost's that it reads.
    pub async fn rows_read(&self) -> i64 {
        let sql = "select sum(pg_stat_get_xact_tuples_returned(oid))::bigint from pg_class
                   where relnamespace::regnamespace::text ~ '^hookpost_' and relkind in ('r', 'i')";
        self.one(sql, &[]).await
    }

    /// For work on this connection, which is made one transaction.
    pub async fn rows_read_by(&self, work: impl Future<Output = ()>) -> i64 {
        self.run("begin").await;
        let before = self.rows_read().await;
        work.await;
        let rows = self.rows_read().await - before;
        self.run("commit").await;
        rows
    }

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
    pub batch: Option<Uuid>,
    batch_items: usize,
    webhook: i32,
    revision: Option<i32>,
    event: i64,
}

impl Claim {
    fn report(&self, status: u16) -> Value {
        json!({
            "lease": self.lease, "webhook": self.webhook, "event": self.event, "delivery": self.delivery,
            "revision": self.revision, "started_ago_us": 0, "duration_ms": 0, "status_code": status,
            "batch": self.batch, "batch_items": self.batch_items,
        })
    }
}

/// Makes a worker's calls one at a time and sends nothing, so a test decides what happens when.
pub struct ManualWorker {
    sql: Sql,
    owner: Sql,
}

impl ManualWorker {
    /// Claims all that is due.
    pub async fn claim(&self) -> Vec<Claim> {
        self.maintain().await;
        self.claim_without_maintenance().await
    }

    /// Claims before leases, lost hints and pauses have been seen to.
    pub async fn claim_without_maintenance(&self) -> Vec<Claim> {
        // A webhook that had to wait is looked at again now, and not in a moment.
        let hurry = "update hookpost_private.wakeups set wake_at = now() where wake_at > now() and due_from <= now()";
        self.owner.run(hurry).await;
        let mut claims = Vec::new();
        loop {
            let answer = self.poll(100_000, json!(null)).await;
            claims.extend(self.requests(&answer).await);
            if answer["wait_ms"] != 0 {
                return claims;
            }
        }
    }

    /// Claims what one poll gives.
    pub async fn claim_once(&self) -> Vec<Claim> {
        let answer = self.poll(100_000, json!(null)).await;
        self.requests(&answer).await
    }

    /// Reports that these requests have just been answered, in this order.
    pub async fn report(&self, answers: &[(Claim, u16)]) {
        assert_eq!(self.try_report(answers).await, 0, "reports were deferred");
    }

    /// The same, returning how many of the reports were deferred.
    pub async fn try_report(&self, answers: &[(Claim, u16)]) -> usize {
        let reports = answers.iter().map(|(claim, status)| claim.report(*status));
        let answer = self.poll(0, reports.collect()).await;
        let deferred = answer["deferred"].as_array().unwrap();
        let is_deferred = |claim: &Claim| deferred.contains(&claim.webhook.into());
        answers.iter().filter(|(c, _)| is_deferred(c)).count()
    }

    /// Claims all that is due, and reports this status for each.
    pub async fn answer_all(&self, status: u16) -> Vec<Claim> {
        let claims = self.claim().await;
        let answers: Vec<_> = claims.iter().map(|claim| (claim.clone(), status)).collect();
        self.report(&answers).await;
        claims
    }

    /// Claims all that is due, and reports that each took so long, with this status or with none.
    pub async fn end_all(&self, status: Option<u16>, duration_ms: i32) {
        let claims = self.claim().await;
        let reports = claims.iter().map(|claim| {
            let mut report = claim.report(200);
            report["status_code"] = json!(status);
            report["error"] = json!(status.is_none().then_some("timeout"));
            report["duration_ms"] = duration_ms.into();
            report["started_ago_us"] = (duration_ms * 1000).into();
            report
        });
        self.poll(0, reports.collect()).await;
    }

    /// Gives new events their place in the feed, and claims nothing.
    pub async fn take_in(&self) {
        while self.poll(0, json!(null)).await["is_behind"] == true {}
    }

    /// Expires leases, makes lost hints again and carries pauses through.
    pub async fn maintain(&self) {
        self.sweep().await;
        self.sql
            .run("select hookpost_private.maintain_queue(null)")
            .await;
        self.sweep().await;
    }

    pub async fn count_rows_of_a_sweep(&self) -> i64 {
        self.sql.rows_read_by(self.sweep()).await
    }

    pub async fn count_rows_of_a_clean_up(&self) -> i64 {
        self.sql.rows_read_by(self.clean_up()).await
    }

    async fn sweep(&self) {
        let sql = "select hookpost_private.sweep(null, 0)";
        while self.sql.one::<Value>(sql, &[]).await["wait_ms"] == 0 {}
    }

    /// Removes what is past the retention or belongs to a deleted account.
    pub async fn clean_up(&self) {
        let sql = "select hookpost_private.clean_up(null, gen_random_uuid(), 'manual', '{}')";
        while self.sql.one(sql, &[]).await {}
    }

    /// Takes in, claims, reads and reports. Returns how many requests that was, and how many rows it read.
    pub async fn count_rows_of_a_round(&self, status: u16) -> (usize, i64) {
        self.sql.run("begin").await;
        let before = self.sql.rows_read().await;
        let sql = "select hookpost_private.dispatch(null, $1::text::hookpost_private.room, $2)";
        let answer = self.sql.one(sql, &[&room(1024), &None::<Value>]).await;
        let claims = self.requests(&answer).await;
        let reports: Value = claims.iter().map(|claim| claim.report(status)).collect();
        self.sql.row(sql, &[&room(0), &reports]).await;
        let rows = self.sql.rows_read().await - before;
        self.sql.run("commit").await;
        (claims.len(), rows)
    }

    /// Claims in a transaction that stays open until [`Self::commit`], as if the commit was slow.
    pub async fn claim_without_commit(&self) -> Vec<Claim> {
        self.sql.run("begin").await;
        let sql = "select hookpost_private.dispatch(null, $1::text::hookpost_private.room, null)";
        let answer = self.sql.one(sql, &[&room(1024)]).await;
        self.requests(&answer).await
    }

    pub async fn commit(&self) {
        self.sql.run("commit").await;
    }

    /// Keeps up the queue until floors could have passed all that was stored before the call.
    pub async fn let_floors_rise(&self) {
        tokio::time::sleep(std::time::Duration::from_millis(2100)).await;
        for _ in 0..2 {
            self.maintain().await;
        }
    }

    async fn poll(&self, slots: i32, reports: Value) -> Value {
        let reports = Some(reports).filter(|reports| !reports.is_null());
        let sql = "call hookpost_private.poll(null, $1::text::hookpost_private.room, $2, null)";
        self.sql.one(sql, &[&room(slots), &reports]).await
    }

    async fn requests(&self, answer: &Value) -> Vec<Claim> {
        let sql = "select * from hookpost_private.leased_requests(null, $1)";
        let mut claims = Vec::new();
        for lease in answer["leases"].as_array().unwrap() {
            let lease = lease["id"].as_i64().unwrap();
            let rows = self.sql.rows(sql, &[&lease]).await;
            let batches =
                Vec::from_iter(rows.iter().map(|row| row.get::<_, Option<Uuid>>("batch")));
            let items = |batch| {
                batches
                    .iter()
                    .filter(|&&other| other == Some(batch))
                    .count()
            };
            claims.extend(rows.iter().zip(&batches).map(|(row, &batch)| Claim {
                batch,
                batch_items: batch.map_or(1, items),
                delivery: row.get("delivery"),
                attempt: row.get("attempt"),
                body: row.get("body"),
                lease,
                webhook: row.get("webhook"),
                revision: row.get("revision"),
                event: row.get("event"),
            }));
        }
        claims
    }
}

/// A worker's slots and bytes, and how many of each one account holds in each class.
#[derive(Debug)]
pub struct Room {
    pub capacity: [i32; 2],
    pub held: [[i32; 3]; 2],
}

impl Room {
    fn text(&self) -> String {
        let [requests, bytes] = self.held.map(|held| held.iter().sum::<i32>());
        let [by_class, bytes_by_class] = self.held.map(|[a, b, c]| format!(r#""{{{a},{b},{c}}}""#));
        let (free, free_bytes) = (self.capacity[0] - requests, self.capacity[1] - bytes);
        let of_account = [
            requests,
            bytes,
            requests - self.held[0][0],
            bytes - self.held[1][0],
        ];
        let of_account = of_account.map(|held| format!("{{{held}}}")).join(",");
        format!("({free},{free_bytes},{by_class},{bytes_by_class},{{0}},{of_account},{{}})")
    }
}

/// Of a worker that has nothing open.
fn room(slots: i32) -> String {
    let room = Room {
        capacity: [slots, 1_000_000_000],
        held: Default::default(),
    };
    room.text()
}

/// Whether these bytes from a worker to PostgreSQL ask for its next poll.
pub fn is_poll(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains("hookpost_private.poll")
}
