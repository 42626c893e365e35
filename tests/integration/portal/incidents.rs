//! Cancelling and replaying, as a customer does.

use serde_json::json;

use super::site::{Site, column};
use crate::support::{ACCOUNT, CANCELLED, emit_named, names};

#[tokio::test]
async fn a_key_cancels_the_delivery_that_blocks_an_ordering_key() {
    let site = Site::without_worker().await;
    let webhook = site.webhook_with(ACCOUNT, 200, "ordered => true").await.id;
    let (api, worker) = (
        site.key_with(ACCOUNT, &format!("webhook => '{webhook}'"))
            .await,
        site.manual_worker().await,
    );
    emit_named(&site, &["a1", "a2"]).await;
    let blocker = worker.answer_all(503).await[0].delivery;
    let path = format!("/v1/deliveries/{blocker}/cancel");

    let cancelled = api.post(&path, json!({})).await.json(200);

    assert_eq!(
        [
            &cancelled["status"],
            &cancelled["error"],
            &cancelled["errorBeforePause"]
        ],
        ["failed", CANCELLED, "HTTP 503"]
    );
    assert_eq!(names(&worker.claim().await), ["a2"]);
    api.post(&path, json!({}))
        .await
        .expect(409)
        .shows("it was cancelled");
    assert_eq!(
        api.get(&format!("/v1/webhooks/{webhook}")).await.json(200)["recoverSince"],
        json!(null)
    );
    let link = site.link().await;
    link.get("/search?search=a1")
        .await
        .shows("It was cancelled");
    let again = link
        .submit(&format!("/deliveries/{blocker}/cancel"), &[])
        .await;
    again.follow().await.shows("had already ended");
}

#[tokio::test]
async fn a_key_for_the_account_replays_and_one_for_the_webhook_cannot() {
    let site = Site::without_worker().await;
    site.webhook_with(ACCOUNT, 200, "events => '{none}'").await;
    emit_named(&site, &["earlier"]).await;
    let webhook = site.webhook_answering(200).await.id;
    let (api, path) = (site.key().await, format!("/v1/webhooks/{webhook}/replay"));
    let narrow = format!("webhook => '{webhook}'");

    site.key_with(ACCOUNT, &narrow)
        .await
        .post(&path, json!({}))
        .await
        .expect(403)
        .shows("cannot replay");
    let link = site.link_with(ACCOUNT, &narrow).await;
    link.get(&format!("/webhooks/{webhook}/recover"))
        .await
        .expect(200)
        .hides("replay");
    link.submit(
        &format!("/webhooks/{webhook}/replay"),
        &[("since", "2001-01-01")],
    )
    .await
    .expect(403);
    for (body, status) in [
        (json!({"events": []}), 422),
        (json!({"events": ["a\u{0}"]}), 422),
        (
            json!({"since": "2026-01-02T00:00:00Z", "until": "2026-01-01T00:00:00Z"}),
            422,
        ),
        (json!({"since": "yesterday"}), 400),
    ] {
        api.post(&path, body).await.expect(status);
    }
    assert_eq!(site.count("hookpost.deliveries").await, 0);

    let wanted =
        json!({"since": "0001-01-01T00:00:00Z", "until": "9999-12-31T23:59:59Z", "events": ["a"]});
    assert_eq!(
        api.post(&path, wanted).await.json(202),
        json!({"queued": 1, "nextSince": null})
    );
    let changes = api
        .get(&format!("/v1/webhooks/{webhook}/changes"))
        .await
        .json(200);
    assert_eq!(column(&changes["data"], "action"), ["replayed", "created"]);

    let (link, page) = (site.link().await, format!("/webhooks/{webhook}"));
    let delivery = site.manual_worker().await.answer_all(200).await[0].delivery;
    api.post(&path, json!({})).await.expect(202);
    site.call("cancel_delivery", delivery).await;
    link.get(&page).await.shows("A resend was cancelled");

    site.call("pause_webhook", webhook).await;
    let refused = link
        .submit(&format!("{page}/replay"), &[("since", "2001-01-01")])
        .await;
    refused
        .expect(409)
        .shows("Resume the webhook first.")
        .shows("2001-01-01T00:00");
    api.post(&path, json!({}))
        .await
        .expect(409)
        .shows("is paused");
}

#[tokio::test]
async fn the_page_replays_batch_after_batch_and_says_how_far_it_got() {
    let site = Site::without_worker().await;
    site.webhook_with(ACCOUNT, 200, "events => '{none}'").await;
    // Two batches, by their bytes.
    site.run("select hookpost.emit('acme', 'a', to_jsonb(repeat('x', 1000000))) from generate_series(1, 70)").await;
    let webhook = site.webhook_answering(200).await.id;
    let (link, path) = (site.link().await, format!("/webhooks/{webhook}/replay"));
    let form = [("once", "1"), ("since", "2001-01-01T00:00")];
    site.run(
        "create function public.fail() returns trigger language plpgsql as 'begin raise query_canceled; end';
         create trigger fail before insert on hookpost_private.history
         for each row when (new.changes ->> 'since' > '2002') execute function public.fail()",
    )
    .await;

    let unfinished = link
        .submit(&path, &form)
        .await
        .follow()
        .await
        .shows("The replay has got as far as");
    let queued = site.count("hookpost.deliveries").await;
    assert!((60..70).contains(&queued), "{queued}");
    let page = unfinished
        .shows(&format!("{queued} deliveries were queued."))
        .text;
    let reached = page
        .split_once(r#"name="since" value=""#)
        .unwrap()
        .1
        .split('"')
        .next()
        .unwrap();

    site.run("drop function public.fail cascade").await;
    let rest = link
        .submit(&path, &[("once", "2"), ("since", reached)])
        .await
        .follow()
        .await;
    rest.shows(&format!("{} deliveries were queued.", 70 - queued));
    assert_eq!(site.count("hookpost.deliveries").await, 70);

    // A whole replay, sent twice.
    for _ in 0..2 {
        let form = [("once", "3"), form[1]];
        link.submit(&path, &form)
            .await
            .follow()
            .await
            .shows("70 deliveries were queued.");
    }
    assert_eq!(
        site.count("hookpost.webhook_changes where action = 'replayed'")
            .await,
        4
    );
}
