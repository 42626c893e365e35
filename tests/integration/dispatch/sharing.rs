//! One account against the rest. Nothing times out here, so whoever had to wait would wait for good.

use fastrand::Rng;
use serde_json::json;

use crate::support::{
    ACCOUNT, Answer, App, Claim, Gate, Room, Webhook, Wire, by_hand, number_from_env, until,
};

const MEGABYTE: &str = "to_jsonb(repeat('x', 1000000))";

/// Other accounts, whose receivers have answered at once, after two seconds, and never yet.
async fn app_with_probes() -> (App, [(&'static str, Webhook); 3]) {
    let app = App::without_worker().await;
    app.set("request_timeout = '10 minutes', retry_schedule = '{0}'")
        .await;
    let worker = app.manual_worker().await;
    let probe = async |account, duration_ms: Option<i32>| {
        let webhook = app.webhook_with(account, 200, "").await;
        if let Some(duration_ms) = duration_ms {
            app.emit_in(account, "a", json!({})).await;
            worker.end_all(Some(200), duration_ms).await;
        }
        (account, webhook)
    };
    let probes = [
        probe("quick", Some(0)).await,
        probe("slow", Some(2000)).await,
        probe("new", None).await,
    ];
    (app, probes)
}

/// With a small payload, and with one of the largest.
async fn assert_all_served(app: &App, probes: &[(&str, Webhook)]) {
    for (account, webhook) in probes {
        let sql = format!("select hookpost.emit($1, 'a', '1'), hookpost.emit($1, 'a', {MEGABYTE})");
        app.row(&sql, &[account]).await;
        webhook.wait_for_requests(2).await;
    }
}

async fn hanging_receiver() -> Wire {
    Wire::start(async |peer| {
        std::future::pending::<()>().await;
        drop(peer);
    })
    .await
}

async fn emit_to_each(app: &App, accounts: i32, events: i32, data: &str) {
    let sql = format!(
        "select count(hookpost.emit(account::text, 'a', {data}))
         from generate_series(1, {accounts}) account, generate_series(1, {events})"
    );
    app.run(&sql).await;
}

/// An account's 100 webhooks hang. `share` is how many of their requests a worker of 256 slots takes on.
async fn one_account_hangs(has_answered: bool, events: i32, data: &str, share: usize) {
    let (app, probes) = app_with_probes().await;
    let hanging = hanging_receiver().await;
    app.create_webhooks(&hanging.url(), 1, 100).await;
    if has_answered {
        emit_to_each(&app, 1, 1, "'1'").await;
        app.manual_worker().await.answer_all(200).await;
    }
    emit_to_each(&app, 1, events, data).await;
    let _worker = app.start_worker(&["--concurrency", "256"]).await;
    until("its share", async || hanging.connections() >= share).await;

    assert_all_served(&app, &probes).await;

    assert_eq!(hanging.connections(), share);
}

#[tokio::test]
async fn an_account_whose_receivers_begin_to_hang_gets_half_of_the_slots() {
    one_account_hangs(true, 10, "'1'", 128).await;
}

#[tokio::test]
async fn an_account_whose_receivers_begin_to_hang_gets_half_of_the_bytes() {
    one_account_hangs(true, 2, MEGABYTE, 17).await;
}

#[tokio::test]
async fn an_account_whose_new_webhooks_hang_gets_a_quarter_of_the_slots() {
    one_account_hangs(false, 10, "'1'", 64).await;
}

#[tokio::test]
async fn an_account_whose_new_webhooks_hang_gets_a_quarter_of_the_bytes() {
    one_account_hangs(false, 2, MEGABYTE, 9).await;
}

async fn beside_accounts_that_have_timed_out(accounts: i32, slots: usize) {
    let (app, probes) = app_with_probes().await;
    let hanging = hanging_receiver().await;
    app.create_webhooks(&hanging.url(), accounts, 1).await;
    emit_to_each(&app, accounts, 1, "'1'").await;
    app.manual_worker().await.end_all(None, 10_000).await;
    let concurrency = slots.to_string();
    let _worker = app.start_worker(&["--concurrency", &concurrency]).await;
    until("their share", async || hanging.connections() >= slots / 2).await;

    assert_all_served(&app, &probes).await;

    assert_eq!(hanging.connections(), slots / 2);
}

#[tokio::test]
async fn any_number_of_accounts_that_have_timed_out_get_half_of_the_slots() {
    beside_accounts_that_have_timed_out(200, 32).await;
}

#[tokio::test]
#[ignore = "full: creates 5,000 accounts"]
async fn five_thousand_accounts_that_have_timed_out_get_half_of_the_slots() {
    beside_accounts_that_have_timed_out(5000, 1024).await;
}

#[tokio::test]
async fn any_number_of_new_webhooks_that_hang_leave_half_of_the_slots_to_those_that_answer() {
    let (app, probes) = app_with_probes().await;
    let hanging = hanging_receiver().await;
    app.create_webhooks(&hanging.url(), 100, 1).await;
    emit_to_each(&app, 100, 1, "'1'").await;
    let _worker = app.start_worker(&["--concurrency", "32"]).await;
    until("their share", async || hanging.connections() >= 16).await;

    assert_all_served(&app, &probes[..2]).await;

    assert_eq!(hanging.connections(), 16);
}

#[tokio::test]
async fn a_body_that_takes_long_to_make_holds_up_no_other_account() {
    let app = App::start().await;
    let templated = app
        .webhook_with(ACCOUNT, 200, r#"template => '"{{data}}"'"#)
        .await;
    let other = app
        .webhook_with("other", 200, r#"template => '"{{data}}"'"#)
        .await;
    app.stall_large_bodies().await;
    app.run(&format!("select hookpost.emit('acme', 'a', {MEGABYTE})"))
        .await;
    let stalled = app.wait_for_sleeping_session().await;

    for count in 1..=3 {
        app.emit_in("other", "a", json!({})).await;
        other.wait_for_requests(count).await;
    }

    assert_eq!(app.sleeping_sessions().await, [stalled]);
    assert_eq!(templated.request_count(), 0);
}

#[tokio::test]
async fn large_payloads_are_leased_apart_from_other_accounts_and_one_at_a_time() {
    let (app, _, worker) = by_hand().await;
    for _ in 1..10 {
        app.webhook_answering(200).await;
    }
    app.webhook_with("other", 200, "").await;
    app.run(&format!("select hookpost.emit('acme', 'a', {MEGABYTE})"))
        .await;
    app.emit_in("other", "a", json!({})).await;

    let claims = worker.claim_once().await;

    let [first, second]: [Claim; 2] = claims.try_into().unwrap();
    assert_ne!(first.lease, second.lease);
    assert!(first.body.len().min(second.body.len()) < 1000);
}

/// One account has webhooks of all classes, whose requests never end.
#[tokio::test]
async fn whatever_one_account_holds_another_gets_a_request_of_each_class() {
    let app = App::without_worker().await;
    let mut random = Rng::with_seed(number_from_env("HOOKPOST_TEST_SEED", 1));

    for _ in 0..60 {
        let slots = random.i32(16..300);
        let mut room = Room {
            capacity: [slots, 32 << 20],
            held: Default::default(),
        };
        for _ in 0..random.u8(1..20) {
            let largest = random.choice([100, 100_000, 2 << 20]).unwrap();
            let class = random.usize(..3);
            let sizes = Vec::from_iter((0..random.u8(1..100)).map(|_| random.i32(1..=largest)));
            let taken = app.share_room(&room, 1, class, &sizes).await;
            room.held[0][class] += taken.len() as i32;
            room.held[1][class] += taken.iter().sum::<i32>();
        }

        let held: i32 = room.held[0].iter().sum();
        assert!((1..=(slots + 1) / 2).contains(&held), "{room:?}");
        for class in 0..3 {
            let taken = app.share_room(&room, 2, class, &[1 << 20]).await;
            assert_eq!(taken.len(), 1, "class {class} in {room:?}");
        }
    }
}

#[tokio::test]
async fn an_account_that_is_just_under_its_share_can_use_the_rest_for_any_of_its_webhooks() {
    let app = App::without_worker().await;
    let room = Room {
        capacity: [1024, 32 << 20],
        held: [[511, 0, 0], [511_000, 0, 0]],
    };

    for class in 0..3 {
        assert_eq!(app.share_room(&room, 1, class, &[1, 2]).await, [1]);
    }
}

#[tokio::test]
async fn an_accounts_new_webhook_does_not_wait_for_its_backlog() {
    let app = App::without_worker().await;
    app.set("request_timeout = '10 minutes'").await;
    let busy = app.webhook_with(ACCOUNT, 200, "events => '{busy}'").await;
    app.emit("busy").await;
    app.manual_worker().await.answer_all(200).await;
    let (first, others) = (Gate::default(), Gate::default());
    busy.answer_in_turn([&first, &first, &others].map(|gate| Answer::status(200).after(gate)));
    app.emit_many(ACCOUNT, "busy", 100).await;
    let _worker = app.start_worker(&["--concurrency", "32"]).await;
    busy.wait_for_requests(16).await;
    let new = app.webhook_with(ACCOUNT, 200, "events => '{new}'").await;
    app.emit("new").await;
    app.wait_for(
        "select not exists (select from hookpost_private.new_events)",
        &[],
    )
    .await;

    first.open();

    new.first_request().await;
}
