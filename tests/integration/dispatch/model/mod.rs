//! Random calls, results and time steps go to the SQL functions and to a model of their rules.
//! After every step, the views must show what the model does.
//!
//! Time passes in whole hours, and each delay is ten minutes short of one. So neither jitter nor
//! the time that the test itself takes can change a result.

mod rules;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use fastrand::Rng;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::FromSqlOwned;
use uuid::Uuid;

use self::rules::{Key, LEASE, MAX_IN_FLIGHT, Model, PAUSE_AFTER, RETENTION, SCHEDULE};
use crate::support::{ACCOUNT, App, Claim, ManualWorker, Params, number_from_env};

const WEBHOOKS: usize = 2;
const STEPS: usize = 250;

/// The views, in the form of [`Model::picture`].
const PICTURE: &str = "
    select format('webhook %s: %s, %s failures',
      array_position($1, id) - 1, coalesce(pause_reason, status), consecutive_failures)
    from hookpost.webhooks
    union all
    select format('delivery (%s, %s): %s at %s [%s]',
      array_position($1, d.webhook_id) - 1, d.event_id, d.status, d.attempts, (
        select string_agg(a.number || ': ' || coalesce(a.status_code::text, a.error), ', '
          order by a.number, a.started_at)
        from hookpost.attempts a where a.delivery_id = d.id))
    from hookpost.deliveries d
    union all
    select 'event ' || id from hookpost.events";

struct Run {
    app: App,
    worker: ManualWorker,
    model: Model,
    random: Rng,
    successes_in_40: u8,
    webhooks: Vec<Uuid>,
    /// Every delivery that there could be.
    keys: HashMap<Uuid, Key>,
    events: usize,
    open: Vec<Claim>,
    /// Claims that were reported or have run out.
    stale: Vec<Claim>,
}

impl Run {
    async fn start(seed: u64) -> Self {
        let app = App::without_worker().await;
        let schedule = SCHEDULE.map(|delay| format!("{delay} min")).join(",");
        app.set(&format!(
            "retry_schedule = '{{{schedule}}}', pause_after = {PAUSE_AFTER},
             retention = '{RETENTION} min', request_timeout = '{LEASE} min', warn_after = '1 year'"
        ))
        .await;
        app.run("select hookpost.set_account('acme', contacts => '{ops@example.com}')")
            .await;
        let limit = format!("max_in_flight => {MAX_IN_FLIGHT}");
        let mut webhooks = Vec::new();
        for _ in 0..WEBHOOKS {
            webhooks.push(app.webhook_with(ACCOUNT, 200, &limit).await.id);
        }
        Self {
            worker: app.manual_worker().await,
            app,
            model: Model::with_webhooks(WEBHOOKS),
            random: Rng::with_seed(seed),
            successes_in_40: [0, 4, 16][seed as usize % 3],
            webhooks,
            keys: HashMap::new(),
            events: 0,
            open: Vec::new(),
            stale: Vec::new(),
        }
    }

    async fn step(&mut self, may_delete: bool) {
        let webhook = self.random.usize(..WEBHOOKS);
        match self.random.u8(..100) {
            0..14 => self.emit().await,
            14..34 => self.claim().await,
            34..54 => self.report().await,
            54..68 => self.pass_time().await,
            68..70 => self.worker.take_in().await,
            70..73 => self.clean_up().await,
            73..75 => {
                let expected = self.model.pause(webhook, "manual");
                self.change("pause_webhook", webhook, expected).await;
            }
            75..84 => {
                let expected = self.model.resume(webhook);
                self.change("resume_webhook", webhook, expected).await;
            }
            84..89 => self.recover(webhook).await,
            // The other webhook stays, since an account without any stores no events.
            89..92 if may_delete => {
                let expected = self.model.delete(0);
                self.change("delete_webhook", 0, expected).await;
            }
            _ => self.resend(webhook).await,
        }
    }

    async fn emit(&mut self) {
        let event = self.events;
        self.events += 1;
        println!("emit {event}");
        for webhook in 0..WEBHOOKS {
            let key = (webhook, event);
            self.keys.insert(self.id(key), key);
        }
        self.model.emit(event);
        let sql = "select hookpost.emit($1, 'a', '{}', event_id => $2)";
        self.app.row(sql, &[&ACCOUNT, &event.to_string()]).await;
    }

    async fn maintain(&mut self) {
        self.worker.maintain().await;
        self.model.expire_leases();
        let has_ended = |claim: &mut Claim| !self.model.is_being_sent(self.keys[&claim.delivery]);
        self.stale.extend(self.open.extract_if(.., has_ended));
    }

    /// No order is promised, so the model checks the database's choice and then follows it.
    async fn claim(&mut self) {
        self.maintain().await;
        let mut claims = self.worker.claim().await;
        claims.sort_by_key(|claim| self.keys[&claim.delivery]);
        let keys: Vec<_> = claims.iter().map(|c| self.keys[&c.delivery]).collect();
        println!("claim {keys:?}");
        for webhook in 0..WEBHOOKS {
            let (due, count) = self.model.claimable(webhook);
            let got: Vec<_> = keys.iter().filter(|key| key.0 == webhook).collect();
            assert!(
                got.len() == count && got.iter().all(|key| due.contains(key)),
                "expected {count} of {due:?}"
            );
        }
        for (claim, key) in claims.iter().zip(keys) {
            assert_eq!(claim.attempt, self.model.claim(key), "{key:?}");
        }
        self.open.extend(claims);
    }

    async fn report(&mut self) {
        self.random.shuffle(&mut self.open);
        let kept = self.random.usize(..3).min(self.open.len());
        let late = self.random.choice(&self.stale).cloned();
        let mut answers = Vec::from_iter(late.map(|claim| (claim, 410)));
        for claim in self.open.split_off(kept) {
            let status = match self.random.u8(..40) {
                0 if self.random.bool() => 410,
                luck if luck < self.successes_in_40 => 200,
                _ => 500,
            };
            let key = self.keys[&claim.delivery];
            println!("report {status} for {key:?}");
            self.model.finish(key, Some(status));
            self.stale.push(claim.clone());
            answers.push((claim, status));
        }
        self.worker.report(&answers).await;
    }

    async fn pass_time(&mut self) {
        let hours = self.random.choice([1, 1, 1, 2, 3]).unwrap();
        println!("{hours} hours pass");
        self.model.now += 60 * hours;
        self.app.pass_time(&format!("{hours} hours")).await;
    }

    /// Passes of retention are spaced, so time goes first.
    async fn clean_up(&mut self) {
        self.pass_time().await;
        println!("clean up");
        self.worker.take_in().await;
        self.maintain().await;
        self.model.clean_up();
        self.worker.clean_up().await;
    }

    async fn resend(&mut self, webhook: usize) {
        let event = self.events.saturating_sub(self.random.usize(..8));
        println!("resend {:?}", (webhook, event));
        let id = self.id((webhook, event));
        let result = self.call("resend($1)", &[&id]).await;
        assert_eq!(result, self.model.resend((webhook, event)));
    }

    async fn recover(&mut self, webhook: usize) {
        let (minutes, skipped) = (self.random.i64(0..12) * 60 + 30, self.random.bool());
        println!("recover {minutes} minutes of {webhook}, with skipped ones: {skipped}");
        let call = format!("recover($1, now() - interval '{minutes} min', include_skipped => $2)");
        let result = self.call(&call, &[&self.webhooks[webhook], &skipped]).await;
        assert_eq!(result, self.model.recover(webhook, minutes, skipped));
    }

    async fn change(&self, function: &str, webhook: usize, expected: Option<bool>) {
        println!("{function} {webhook}");
        let call = format!("{function}($1)");
        assert_eq!(self.call(&call, &[&self.webhooks[webhook]]).await, expected);
    }

    /// `None` if the call is refused for an unknown id, or for the present state.
    async fn call<T: FromSqlOwned>(&self, call: &str, params: Params<'_>) -> Option<T> {
        let refusals = [
            Some(&SqlState::NO_DATA_FOUND),
            Some(&SqlState::OBJECT_NOT_IN_PREREQUISITE_STATE),
        ];
        let sql = format!("select hookpost.{call}");
        match self.app.query_one(&sql, params).await {
            Ok(row) => Some(row.get(0)),
            Err(error) if refusals.contains(&error.code()) => None,
            Err(error) => panic!("{call}: {error:?}"),
        }
    }

    async fn compare(&self) {
        let mut lines: Vec<String> = self.app.all(PICTURE, &[&self.webhooks]).await;
        lines.push(format!("{} mails", self.app.unsent_mails().await));
        let (found, expected) = (BTreeSet::from_iter(lines.clone()), self.model.picture());
        assert!(
            found == expected && found.len() == lines.len(),
            "only in the database: {:#?}\nonly in the model: {:#?}",
            &found - &expected,
            &expected - &found
        );
    }

    fn id(&self, (webhook, event): Key) -> Uuid {
        Uuid::new_v5(&self.webhooks[webhook], event.to_string().as_bytes())
    }
}

/// Together the runs must bring every rule into play.
async fn compare_runs(seeds: Range<u64>) {
    let mut used_rules = BTreeSet::new();
    for seed in seeds {
        println!("--- seed {seed}");
        let mut run = Run::start(seed).await;
        for step in 0..STEPS {
            run.step(step > STEPS - 40).await;
            run.compare().await;
        }
        used_rules.append(&mut run.model.used_rules);
    }

    assert_eq!(used_rules.len(), 16, "only {used_rules:?} came into play");
}

/// `HOOKPOST_TEST_SEEDS` asks for more runs.
#[tokio::test]
async fn the_database_follows_the_model() {
    compare_runs(0..number_from_env("HOOKPOST_TEST_SEEDS", 3)).await;
}

#[tokio::test]
#[ignore = "full: more random runs"]
async fn the_database_follows_the_model_for_further_seeds() {
    compare_runs(3..9).await;
}
