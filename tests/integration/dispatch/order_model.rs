//! Random calls, results and time steps for an ordered webhook. A claim must give exactly the first
//! pending delivery of each key that has no open request, if that delivery is due.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use serde_json::json;
use uuid::Uuid;

use crate::support::{App, Claim, by_hand, number_from_env};

const KEYS: u8 = 3;
const STEPS: i32 = 250;

async fn should_go(app: &App, open: &[Claim]) -> BTreeSet<Uuid> {
    let sql = "
        with pending as (
          select d.id, d.next_attempt_at, e.ordering_key, e.id::integer as number
          from hookpost.deliveries d join hookpost.events e on e.id = d.event_id
          where d.status = 'pending'
        )
        select id from (select distinct on (ordering_key) * from pending order by ordering_key, number) first
        where (next_attempt_at > now()) is not true
          and ordering_key not in (select ordering_key from pending where id = any ($1))";
    let open = Vec::from_iter(open.iter().map(|claim| claim.delivery));
    app.all(sql, &[&open]).await.into_iter().collect()
}

/// Returns how many requests were claimed.
async fn run(seed: u64) -> usize {
    let (app, webhook, worker) = by_hand().await;
    app.set("retry_schedule = '{50 min, 50 min}', request_timeout = '5 min', pause_after = 4")
        .await;
    app.update_webhook(webhook.id, json!({"ordered": true}))
        .await;
    let mut random = Rng::with_seed(seed);
    let (mut open, mut claimed) = (Vec::<Claim>::new(), 0);

    for step in 0..STEPS {
        let is_active = webhook.status().await == "active";
        let mut any_that_is = async |wanted: fn(&str) -> bool| {
            let mut deliveries = webhook.deliveries().await;
            deliveries
                .retain(|d| wanted(&d.status) && open.iter().all(|claim| claim.delivery != d.id));
            random.choice(deliveries)
        };
        let (ended, waiting) = (
            any_that_is(|s| s != "pending").await,
            any_that_is(|s| s == "pending").await,
        );
        match random.u8(..40) {
            0..12 => {
                let sql = "select hookpost.emit('acme', 'a', jsonb_build_object('id', $1::text), $1, ordering_key => $2)";
                app.row(sql, &[&step.to_string(), &random.u8(..KEYS).to_string()])
                    .await;
            }
            12..22 if !open.is_empty() => {
                let claim = open.swap_remove(random.usize(..open.len()));
                worker
                    .report(&[(claim, if random.u8(..3) == 0 { 500 } else { 200 })])
                    .await;
            }
            22..24 => {
                app.pass_time("1 hour").await;
                open.clear();
            }
            24..30 if !is_active => drop(app.call("resume_webhook", webhook.id).await),
            24 => drop(app.call("pause_webhook", webhook.id).await),
            25..27 => drop(app.row("select hookpost.recover($1)", &[&webhook.id]).await),
            27..29 if let Some(ended) = ended => drop(app.call("resend", ended.id).await),
            29 if let Some(waiting) = waiting => {
                app.row(
                    "select hookpost.discard_events(containing => $1)",
                    &[&json!({"id": waiting.event_id})],
                )
                .await;
            }
            _ => {
                let claims = worker.claim().await;
                let got = BTreeSet::from_iter(claims.iter().map(|claim| claim.delivery));
                assert_eq!(
                    got,
                    should_go(&app, &open).await,
                    "seed {seed}, step {step}"
                );
                claimed += claims.len();
                open.extend(claims);
            }
        }
    }
    claimed
}

async fn check_seeds(seeds: Range<u64>) {
    for seed in seeds {
        assert!(run(seed).await > 20, "seed {seed} has tried too little");
    }
}

#[tokio::test]
async fn each_key_has_one_request_at_most_and_it_is_the_first() {
    check_seeds(0..number_from_env("HOOKPOST_TEST_SEEDS", 1)).await;
}

#[tokio::test]
#[ignore = "full: more random runs"]
async fn the_order_holds_for_further_seeds() {
    check_seeds(1..4).await;
}
