//! Users' calls that race with each other and with busy workers.

use std::cell::Cell;
use std::time::Duration;

use fastrand::Rng;
use futures_util::future::join_all;
use tokio::time::sleep;
use tokio_postgres::error::SqlState;
use uuid::Uuid;

use crate::support::{App, Process, Role, Sql, Tally, number_from_env, until};

const ACCOUNTS: usize = 3;

/// One call about an event shortly before one of `fronts`, in a transaction that stays open for a
/// moment and may roll back.
async fn meddle(caller: &Sql, random: &mut Rng, webhooks: &[Uuid], fronts: [usize; 2]) {
    let front = random.choice(fronts).unwrap();
    let event = front.saturating_sub(random.usize(..100));
    let webhook = webhooks[event % ACCOUNTS];
    let delivery = Uuid::new_v5(&webhook, event.to_string().as_bytes());
    let call = match random.u8(..16) {
        0 => format!("pause_webhook('{webhook}')"),
        1..5 => format!("resume_webhook('{webhook}')"),
        5..8 => format!("recover('{webhook}', now() - interval '2 seconds')"),
        8 => format!("rotate_secret('{webhook}')"),
        9 => format!("replay('{webhook}', now() - interval '200 milliseconds')"),
        10 => format!(
            "cancel_deliveries(account => '{}', batch_size => 20)",
            event % ACCOUNTS
        ),
        11..13 => format!("cancel_delivery('{delivery}')"),
        _ => format!("resend('{delivery}')"),
    };
    let sql = format!("begin; select hookpost.{call}");
    if let Err(error) = caller.batch_execute(&sql).await {
        let refusals = [
            Some(&SqlState::NO_DATA_FOUND),
            Some(&SqlState::OBJECT_NOT_IN_PREREQUISITE_STATE),
        ];
        assert!(refusals.contains(&error.code()), "{call}: {error:?}");
    }
    sleep(Duration::from_millis(random.u64(..30))).await;
    let end = ["rollback", "commit", "commit", "commit"];
    caller.run(random.choice(end).unwrap()).await;
}

async fn meddle_with(events: u64) {
    let events = number_from_env("HOOKPOST_TEST_EVENTS", events) as usize;
    let mut random = Rng::with_seed(number_from_env("HOOKPOST_TEST_SEED", 1));
    let app = App::without_worker().await;
    app.set("request_timeout = '10 minutes', retry_schedule = array_fill(interval '0', '{100}')")
        .await;
    let tally = Tally::unsteady(random.fork()).await;
    let mut webhooks = Vec::new();
    for account in (0..ACCOUNTS).map(|number| number.to_string()) {
        let created = app
            .create_webhook(&account, &tally.url(), "max_in_flight => 8")
            .await;
        webhooks.push(created.0);
    }
    let workers = app.start_workers(3, &[]).await;

    let emitted = Cell::new(0);
    let write = async {
        while let first = emitted.get()
            && first < events
        {
            let end = events.min(first + 10);
            app.run(&format!(
                "select hookpost.emit((n % {ACCOUNTS})::text, 'a', to_jsonb(n), event_id => n::text)
                 from generate_series({first}, {end} - 1) n"
            ))
            .await;
            emitted.set(end);
            sleep(Duration::from_millis(15)).await;
        }
    };
    let meddlers = [random.fork(), random.fork()].map(async |mut random| {
        let caller = app.connect(Role::App).await;
        // Workers that lag are far from the newest events, and none of those can be resent yet.
        let fronts = || [emitted.get(), tally.distinct()];
        while emitted.get() < events {
            meddle(&caller, &mut random, &webhooks, fronts()).await;
        }
        until("an event to arrive again", async || {
            meddle(&caller, &mut random, &webhooks, fronts()).await;
            tally.requests() > tally.distinct()
        })
        .await;
    });
    tokio::join!(write, join_all(meddlers));
    app.drain().await;
    app.run(
        "select hookpost.resume_webhook(id) from hookpost.webhooks;
         select hookpost.recover(id, '-infinity') from hookpost.webhooks;
         select hookpost.resend(id) from hookpost.deliveries where error = 'Cancelled.'",
    )
    .await;
    tally.wait_for(events).await;
    app.drain().await;
    join_all(workers.iter().map(Process::stop)).await;

    let sql = "select count(*) filter (where a.status_code = 200)
               from hookpost.deliveries d join hookpost.attempts a on a.delivery_id = d.id
               group by d.event_id, d.attempts
               having count(*) = d.attempts and count(distinct a.number) = d.attempts and bool_or(a.status_code = 200)
               order by d.event_id::integer";
    let logged: Vec<i64> = app.all(sql, &[]).await;
    let arrived = tally.counts();
    assert_eq!(
        logged.len(),
        events,
        "some never arrived or are misnumbered"
    );
    let differs = |&event: &usize| logged[event] != i64::from(arrived[event]);
    assert_eq!((0..events).find(differs), None);
    for worker in &workers {
        let log = worker.log();
        assert!(
            !log.contains("deadlock") && !log.contains("violates"),
            "{log}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn calls_under_load_lose_nothing_and_the_log_has_every_request() {
    meddle_with(800).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "full: more events, for rarer races"]
async fn a_longer_load_loses_nothing_either() {
    meddle_with(3000).await;
}
