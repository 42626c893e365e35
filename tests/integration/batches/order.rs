//! Order within a batch and between batches.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use serde_json::json;
use uuid::Uuid;

use super::{answer, by_batch, requests, with_fields};
use crate::support::{App, Claim, emit_named, number_from_env};

#[tokio::test]
async fn a_key_is_in_one_open_batch_at_most_and_other_keys_go_beside_it() {
    let (app, _, worker) = with_fields(json!({"batch_size": 3, "ordered": true})).await;
    emit_named(&app, &["a1", "b1", "a2", "a3", "a4", "a5", "b2"]).await;

    let open = worker.claim().await;
    assert_eq!(requests(&open), ["a1 a2 a3", "b1 b2"]);
    emit_named(&app, &["b3", "c1"]).await;
    assert_eq!(requests(&worker.claim().await), ["c1"]);

    answer(&worker, &open, 200).await;
    assert_eq!(requests(&worker.claim().await), ["a4 a5 b3"]);
}

#[tokio::test]
async fn those_behind_a_failing_batch_use_up_no_attempt() {
    let (app, _, worker) =
        with_fields(json!({"batch_size": 9, "ordered": true, "retry_schedule": [60]})).await;
    emit_named(&app, &["a1", "a2"]).await;
    worker.answer_all(500).await;
    emit_named(&app, &["a3", "a4"]).await;
    assert!(worker.claim().await.is_empty());
    app.pass_time("2 minutes").await;

    assert_eq!(requests(&worker.answer_all(500).await), ["a1 a2"]);

    let next = worker.claim().await;
    assert_eq!(
        (requests(&next), next[0].attempt),
        (vec!["a3 a4".into()], 1)
    );
}

#[tokio::test]
async fn only_those_behind_a_batch_wait_for_it_and_count_as_blocked() {
    let (app, _, worker) = with_fields(json!({"batch_size": 9, "ordered": true})).await;
    let waiting = "select event_id from hookpost.deliveries where waits_for is not null order by 1";
    emit_named(&app, &["a1", "a2", "a3"]).await;
    let open = worker.claim().await;
    emit_named(&app, &["a4", "a5"]).await;
    assert_eq!(app.all::<String>(waiting, &[]).await, ["a4", "a5"]);

    answer(&worker, &open, 500).await;

    assert_eq!(app.all::<String>(waiting, &[]).await, ["a4", "a5"]);
    assert_eq!(
        app.one::<i64>("select blocked from hookpost.health", &[])
            .await,
        2
    );
}

#[tokio::test]
async fn so_many_items_are_open_at_most() {
    let (app, _, worker) = with_fields(json!({"batch_size": 500, "ordered": true})).await;
    app.run("select hookpost.emit('acme', 'a', 'null', ordering_key => n::text) from generate_series(1, 4000) n").await;

    assert_eq!(worker.claim().await.len(), 3000);
}

#[tokio::test]
async fn a_queue_gets_ten_entries_and_one_of_each_key() {
    let aws = json!({"service": "sqs", "region": "us-east-1", "access_key_id": "AKIAEXAMPLE", "secret_access_key": "s"});
    let url = "https://127.0.0.1/123456789012/q";
    let (app, _, worker) =
        with_fields(json!({"batch_size": 500, "ordered": true, "aws": aws, "url": url})).await;
    emit_named(
        &app,
        &["a1", "a2", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"],
    )
    .await;

    assert_eq!(
        requests(&worker.claim().await),
        ["a1 b c d e f g h i j", "k"]
    );
}

#[tokio::test]
async fn a_change_of_a_primary_key_is_overtaken_under_neither_key() {
    let (app, _, worker) = with_fields(json!({"batch_size": 9, "ordered": true})).await;
    app.run(
        "create table entries (id integer primary key, account text, step text);
         select hookpost.watch('entries', 'entry', 'account', '{id, step}');
         insert into entries values (1, 'acme', 'a');
         update entries set id = 2, step = 'b';
         update entries set step = 'c';
         insert into entries values (1, 'acme', 'd')",
    )
    .await;

    let mut rounds = Vec::new();
    while let claims = worker.answer_all(200).await
        && !claims.is_empty()
    {
        let step = |claim: &Claim| {
            let body: serde_json::Value = serde_json::from_str(&claim.body).unwrap();
            body["data"]["record"]["step"].as_str().unwrap().to_owned()
        };
        rounds.push(String::from_iter(claims.iter().map(step)));
    }

    assert_eq!(rounds, ["a", "bc", "d"]);
}

/// The pending deliveries of each key, oldest first, and whether the first is due.
async fn lines(app: &App) -> Vec<(Vec<Uuid>, bool)> {
    let sql = "select array_agg(d.id order by e.id::integer),
                 (array_agg(d.next_attempt_at > now() order by e.id::integer))[1] is not true
               from hookpost.deliveries d join hookpost.events e on e.id = d.event_id
               where d.status = 'pending'
               group by e.ordering_key";
    let rows = app.rows(sql, &[]).await;
    rows.iter().map(|row| (row.get(0), row.get(1))).collect()
}

/// Each key that is due and has nothing open is in exactly one request, with the start of its line.
async fn check_claim(
    app: &App,
    due: &BTreeSet<Uuid>,
    open: &[Vec<Claim>],
    claimed: &[Vec<Claim>],
    size: usize,
) {
    assert!(claimed.iter().all(|request| request.len() <= size));
    for (line, _) in lines(app).await {
        let of_key = |requests: &[Vec<Claim>]| {
            let parts = requests.iter().map(|request| {
                Vec::from_iter(
                    request
                        .iter()
                        .map(|claim| claim.delivery)
                        .filter(|id| line.contains(id)),
                )
            });
            Vec::from_iter(parts.filter(|part| !part.is_empty()))
        };
        match (&of_key(open)[..], &of_key(claimed)[..]) {
            ([], [part]) => assert!(line.starts_with(part), "{part:?} of {line:?}"),
            ([], []) => assert!(!due.contains(&line[0]), "{line:?} was left"),
            ([_], []) => {}
            other => panic!("a key is in several requests: {other:?}"),
        }
    }
}

/// Returns how many requests had several items.
async fn run(seed: u64) -> usize {
    let (app, webhook, worker) = with_fields(json!({"ordered": true, "batch_size": 4})).await;
    app.set("retry_schedule = '{50 min, 50 min}', request_timeout = '5 min'")
        .await;
    let mut random = Rng::with_seed(seed);
    let (mut open, mut size, mut several) = (Vec::<Vec<Claim>>::new(), 4, 0);

    for step in 0..300 {
        println!("seed {seed}, step {step}");
        let any = random.choice(webhook.deliveries().await);
        match random.u8(..40) {
            0..18 => {
                let sql = "select hookpost.emit('acme', 'a', 'null', $1, ordering_key => $2)";
                app.row(sql, &[&step.to_string(), &random.u8(..3).to_string()])
                    .await;
            }
            18..26 if !open.is_empty() => {
                let request = open.swap_remove(random.usize(..open.len()));
                answer(
                    &worker,
                    &request,
                    random.choice([200, 200, 200, 500, 413]).unwrap(),
                )
                .await;
            }
            26..28 => {
                app.pass_time("1 hour").await;
                open.clear();
            }
            28 => {
                size = random.usize(1..6);
                app.update_webhook(webhook.id, json!({"batch_size": size}))
                    .await;
            }
            29 => drop(app.row("select hookpost.recover($1)", &[&webhook.id]).await),
            30..32 if let Some(any) = any => {
                let function = if any.status == "pending" {
                    "cancel_delivery"
                } else {
                    "resend"
                };
                app.call(function, any.id).await;
            }
            _ => {
                worker.maintain().await;
                let due = lines(&app).await.into_iter().filter(|(_, is_due)| *is_due);
                let due = due.map(|(line, _)| line[0]).collect();
                let claims = worker.claim().await;
                let claimed = match size {
                    1 => Vec::from_iter(claims.into_iter().map(|claim| vec![claim])),
                    _ => by_batch(&claims).into_iter().map(Vec::from).collect(),
                };
                check_claim(&app, &due, &open, &claimed, size).await;
                several += claimed.iter().filter(|request| request.len() > 1).count();
                open.extend(claimed);
            }
        }
    }
    several
}

async fn check_seeds(seeds: Range<u64>) {
    for seed in seeds {
        assert!(run(seed).await > 5, "seed {seed} has tried too little");
    }
}

#[tokio::test]
async fn random_calls_and_answers_keep_the_order() {
    check_seeds(0..number_from_env("HOOKPOST_TEST_SEEDS", 1)).await;
}

#[tokio::test]
#[ignore = "full: more random runs"]
async fn further_seeds_keep_it_too() {
    check_seeds(1..4).await;
}
