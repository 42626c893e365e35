//! A worker's connections to the database, while that does not get on with its calls.

use futures_util::future::join_all;

use crate::support::{ACCOUNT, App, Metrics, Role, eventually};

/// As docs/guides/production.md has it.
const MOST_CONNECTIONS: i64 = 6;

async fn connections(app: &App) -> i64 {
    app.count("pg_stat_activity where datname = current_database() and usename = 'test_worker'")
        .await
}

#[tokio::test]
async fn while_a_table_is_locked_sending_waits_and_the_connections_stay_level() {
    let app = App::without_worker().await;
    app.set("request_timeout = '10 minutes'").await;
    let webhook = app.webhook_with(ACCOUNT, 200, "max_in_flight => 8").await;
    let workers = app.start_workers(2, &["--metrics-listen", "0"]).await;
    let metrics = join_all(workers.iter().map(Metrics::of)).await;
    let vacuum = app.connect(Role::Owner).await;
    app.set("hold_sending = true").await;
    app.emit_many(ACCOUNT, "a", 20).await;
    vacuum
        .run("begin; lock hookpost_private.deliveries, hookpost_private.queue")
        .await;
    app.set("hold_sending = false").await;

    for worker in &workers {
        eventually("a call to time out", async || {
            let scrapes = metrics.iter().flat_map(|each| [each; 4]);
            join_all(scrapes.map(Metrics::text)).await;
            assert!(connections(&app).await <= 2 * MOST_CONNECTIONS);
            worker.log().find("lock timeout")
        })
        .await;
    }
    vacuum.run("commit").await;

    app.drain().await;
    assert_eq!(webhook.request_count(), 20);
}

#[tokio::test]
async fn a_call_that_the_worker_gives_up_on_is_ended_in_the_server() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    app.set("request_timeout = '10 minutes'").await;
    app.run(
        "create sequence calls;
         create function stall() returns trigger language plpgsql as
           $$ begin perform pg_sleep(600) where nextval('public.calls') = 1; return null; end $$;
         create trigger stall after insert on hookpost_private.deliveries for each row execute function stall()",
    )
    .await;
    let id = app.emit_one().await;
    app.wait_for_sleeping_session().await;

    let delivery = app.wait_for_end(id).await;

    assert_eq!(app.sleeping_sessions().await, [0; 0]);
    assert_eq!(delivery.state(), ("succeeded", 1));
    assert_eq!(webhook.request_count(), 1);
}
