//! The log's pages, against the view `hookpost.deliveries`.

use jiff::Timestamp;
use serde_json::Value;
use uuid::Uuid;

use super::site::{Client, Site, column};
use crate::support::{ACCOUNT, Role};

async fn all_pages(api: &Client, query: &str) -> Vec<String> {
    let (mut ids, mut cursor) = (Vec::new(), String::new());
    loop {
        let path = format!("/v1/deliveries?cursor={cursor}&{query}");
        let page = api.get(&path).await.json(200);
        ids.extend(column(&page["data"], "id"));
        assert_eq!(page["hasMore"], page["nextCursor"].is_string());
        match page["nextCursor"].as_str() {
            Some(next) => cursor = next.to_owned(),
            None => return ids,
        }
    }
}

/// Three webhooks with deliveries in every state: reported, being sent, cut off by a pause and not
/// yet marked, and not yet seen by a worker.
async fn mixed_log(site: &Site, random: &mut fastrand::Rng) -> Vec<Uuid> {
    site.set("pause_after = 1000").await;
    let worker = site.manual_worker().await;
    let mut webhooks = Vec::new();
    for events in ["*", "a,b", "b,c"] {
        let arguments = format!("events => '{{{events}}}'");
        webhooks.push(site.webhook_with(ACCOUNT, 200, &arguments).await.id);
    }
    site.webhook_with("globex", 200, "").await;
    for round in 0..5 {
        for _ in 0..8 {
            site.emit(["a", "b", "c"][random.usize(..3)]).await;
        }
        site.emit_many("globex", "a", 1).await;
        let schedule = ["{}", "{1 day}"][round % 2];
        site.set(&format!("retry_schedule = '{schedule}'")).await;
        if round < 4 {
            let claims = worker.claim().await.into_iter().skip(2);
            let answers = claims.map(|claim| (claim, [200, 500][random.usize(..2)]));
            worker.report(&answers.collect::<Vec<_>>()).await;
        }
    }
    site.row("select hookpost.pause_webhook($1)", &[&webhooks[1]])
        .await;
    webhooks
}

#[tokio::test]
async fn under_any_filter_the_pages_hold_exactly_the_views_rows_newest_first() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let mut random = fastrand::Rng::with_seed(11);
    let webhooks = mixed_log(&site, &mut random).await;
    let sql = "select created_at from hookpost.events where account = 'acme' order by 1";
    let times: Vec<Timestamp> = site.all(sql, &[]).await;
    let expected = "
        select d.id::text from hookpost.deliveries d join hookpost.webhooks w on w.id = d.webhook_id
        where d.account = 'acme' and w.id = coalesce($1, w.id) and d.status = coalesce($2, d.status)
          and d.event = coalesce($3, d.event)
          and d.created_at >= coalesce($4, '-infinity'::timestamptz)
          and d.created_at < coalesce($5, 'infinity'::timestamptz)
        order by d.created_at desc, w.created_at desc";
    let mut rows = 0;

    for _ in 0..100 {
        let webhook = webhooks.get(random.usize(..5));
        let status = ["pending", "succeeded", "failed"].get(random.usize(..4));
        let event = ["a", "b", "c"].get(random.usize(..6));
        let since = times[..20].get(random.usize(..50));
        let until = times[20..].get(random.usize(..50));
        let query = [
            Some(format!("limit={}", random.u8(2..20))),
            webhook.map(|id| format!("webhookId={id}")),
            status.map(|status| format!("status={status}")),
            event.map(|event| format!("event={event}")),
            since.map(|since| format!("since={since}")),
            until.map(|until| format!("until={until}")),
        ];
        let query = query.into_iter().flatten().collect::<Vec<_>>().join("&");
        let expected: Vec<String> = site
            .all(expected, &[&webhook, &status, &event, &since, &until])
            .await;
        assert_eq!(all_pages(&api, &query).await, expected, "{query}");
        rows += expected.len();
    }
    assert!(rows > 500, "{rows}");
}

#[tokio::test]
async fn search_finds_a_delivery_by_its_id_or_its_events() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let webhook = site.webhook_answering(200).await;
    site.webhook_with(ACCOUNT, 200, "events => '{other}'").await;
    let others = site.webhook_with("globex", 200, "").await;
    site.run(
        "select hookpost.emit(account, 'a', '{}', event_id => id)
         from unnest('{acme,globex}'::text[]) account, unnest('{inv-7,inv-70}'::text[]) id",
    )
    .await;
    let id = Uuid::new_v5(&webhook.id, b"inv-7").to_string();
    let foreign = Uuid::new_v5(&others.id, b"inv-7");

    for _before_and_after_notice in 0..2 {
        for typed in ["inv-7", "%20inv-7%0A", &id, &id.to_uppercase()] {
            assert_eq!(all_pages(&api, &format!("search={typed}")).await, [&*id]);
        }
        for query in [&format!("search={foreign}"), "search=inv-7&status=failed"] {
            assert_eq!(all_pages(&api, query).await, [""; 0]);
        }
        site.manual_worker().await.take_in().await;
    }
}

#[tokio::test]
async fn the_chart_counts_each_delivery_once_under_its_status() {
    let site = Site::without_worker().await;
    let (api, worker) = (site.key().await, site.manual_worker().await);
    site.set("retry_schedule = '{}'").await;
    let webhook = site.webhook_answering(200).await;
    site.emit_many(ACCOUNT, "a", 3).await;
    worker.answer_all(200).await;
    site.pass_time("20 hours").await;
    site.emit_many(ACCOUNT, "a", 2).await;
    worker.answer_all(500).await;
    site.emit("a").await;
    worker.take_in().await;

    let stats = format!("/v1/webhooks/{}/stats", webhook.id);
    let stats = api.get(&stats).await.json(200);

    let buckets = stats["buckets"].as_array().unwrap();
    let counts = |buckets: &[Value]| {
        ["succeeded", "failed", "pending"].map(|status| {
            let each = buckets.iter().map(|b| b[status].as_u64().unwrap());
            each.sum::<u64>()
        })
    };
    assert_eq!(stats["bucketSeconds"], 3600);
    assert_eq!(counts(&buckets[..16]), [3, 0, 0]);
    assert_eq!(counts(&buckets[16..]), [0, 2, 1]);
}

#[tokio::test]
async fn the_chart_counts_what_the_list_shows() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let webhooks = mixed_log(&site, &mut fastrand::Rng::with_seed(12)).await;

    for status in ["succeeded", "failed", "pending"] {
        let mut total = 0;
        for webhook in &webhooks {
            let stats = api.get(&format!("/v1/webhooks/{webhook}/stats")).await;
            let stats = stats.json(200);
            let buckets = stats["buckets"].as_array().unwrap().iter();
            let charted: u64 = buckets.map(|b| b[status].as_u64().unwrap()).sum();
            let listed = all_pages(&api, &format!("webhookId={webhook}&status={status}")).await;
            assert_eq!(charted, listed.len() as u64, "{status}");
            total += charted;
        }
        assert!(total > 0, "no delivery is {status}");
    }
}

#[tokio::test]
async fn a_webhooks_log_page_reads_no_other_webhooks_backlog() {
    let site = Site::without_worker().await;
    let webhook = site.webhook_with(ACCOUNT, 200, "events => '{a}'").await.id;
    site.webhook_with(ACCOUNT, 200, "events => '{b}'").await;
    site.webhook_with("globex", 200, "").await;
    site.emit_many(ACCOUNT, "a", 3).await;
    for account in [ACCOUNT, "globex"] {
        site.emit_many(account, "b", 2000).await;
    }
    site.store_delivery_ids().await;
    let token: Vec<u8> = site
        .one("select sha256(hookpost.create_api_key('acme')::bytea)", &[])
        .await;
    let portal = site.connect(Role::Portal).await;
    let list = |status: &str, search: &str, cursor: &str| {
        format!("portal_deliveries($1, $2, {status}, null, null, null, {search}, {cursor}, 2)")
    };
    let second_page = format!(
        "hookpost_private.{} ->> 'nextCursor'",
        list("null", "null", "null")
    );

    portal.run("begin").await;
    for call in [
        list("null", "null", "null"),
        list("'failed'", "null", "null"),
        list("'pending'", "null", &second_page),
        list("null", "gen_random_uuid()::text", "null"),
        "portal_stats($1, $2, null)".into(),
        "portal_troubles($1, $2)".into(),
        "portal_logged_types($1, $2)".into(),
        "portal_webhook($1, $2)".into(),
    ] {
        let before = portal.rows_read().await;
        let sql = format!("select hookpost_private.{call}");
        portal.row(&sql, &[&token, &webhook]).await;
        let rows = portal.rows_read().await - before;
        assert!((1..200).contains(&rows), "{rows} rows for {call}");
    }
}
