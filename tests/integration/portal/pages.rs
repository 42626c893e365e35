//! What the pages say, and the headers that they come with.

use super::site::{Client, Site};
use crate::support::{ACCOUNT, Answer, App, Gate, Role};

#[tokio::test]
async fn pages_allow_only_their_own_script_set_no_cookie_and_leak_no_link() {
    let site = Site::without_worker().await;
    let link = site.link().await;

    for path in ["", "/nothing", "x"] {
        let page = link.get(path).await;
        assert_eq!(
            page.header("content-security-policy"),
            "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self'; img-src 'self'; \
             form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
        );
        assert_eq!(page.header("referrer-policy"), "no-referrer");
        assert_eq!(page.header("cache-control"), "no-store");
        assert!(!page.headers.contains_key("set-cookie"));
    }
}

#[tokio::test]
async fn frame_origins_are_tidied_and_cannot_extend_the_policy() {
    let site = Site::without_worker().await;
    let sql = "update hookpost.settings set portal_frame_origins = $1";

    let typed = [" HTTPS://App.Example.com/", "https://*.example.org:8443"];
    site.rows(sql, &[&typed.as_slice()]).await;

    let page = site.link().await.get("").await;
    let wanted = "frame-ancestors https://app.example.com https://*.example.org:8443";
    assert!(page.header("content-security-policy").ends_with(wanted));
    for origin in [
        "*",
        "a.example",
        "https://a.example/path",
        "https://a; script-src *",
    ] {
        let refusal = site.refusal(sql, &[&vec![origin]]).await;
        assert_eq!(refusal.code().code(), "22023", "{origin}");
    }
}

#[tokio::test]
async fn an_expired_link_says_so_in_the_accounts_language_and_leads_to_the_application() {
    let site = Site::without_worker().await;
    let webhook = site.webhook_with("a/b", 200, "").await.id;
    let only = format!("webhook => '{webhook}'");
    let link = site.link_with("a/b", &only).await;
    site.pass_time("2 hours").await;
    site.manual_worker().await.clean_up().await;

    let page = link.get("/failed").await.expect(403);
    page.shows("This link has expired").hides("Continue to");

    site.set("webhook_page_url = 'https://app.example.com/{account}/hooks/{webhook}'")
        .await;
    site.run("select hookpost.set_account('a/b', language => 'de')")
        .await;
    let page = link.get("").await.shows("Dieser Link ist abgelaufen");
    page.shows(&format!("https://app.example.com/a%2Fb/hooks/{webhook}"));
    link.get("x").await.shows("This link is not valid");
}

#[tokio::test]
async fn the_account_sees_its_failures_across_webhooks() {
    let site = Site::without_worker().await;
    let worker = site.manual_worker().await;
    site.set("retry_schedule = '{}'").await;
    let first = site.webhook_answering(200).await;
    let second = site.webhook_answering(200).await;
    let delivered = site.emit("delivered").await;
    worker.answer_all(200).await;
    site.emit("lost").await;
    worker.answer_all(503).await;

    let page = site.link().await.get("/failed").await.expect(200);

    assert_eq!(page.text.matches("/deliveries/").count(), 2);
    page.shows(&first.url).shows(&second.url).hides(&delivered);
}

#[tokio::test]
async fn the_operator_sees_backlog_failing_and_paused_webhooks_of_all_accounts() {
    let site = Site::without_worker().await;
    let worker = site.manual_worker().await;
    for (account, status) in [("healthy", 200), ("failing", 500), ("gone", 410)] {
        let url = format!("https://{account}.example/in?token=hush");
        site.create_webhook(account, &url, "").await;
        site.emit_many(account, "a", 1).await;
        worker.answer_all(status).await;
    }
    worker.maintain().await;
    site.webhook_with(ACCOUNT, 200, "").await;
    site.emit_many(ACCOUNT, "a", 1200).await;
    worker.take_in().await;
    site.emit_many(ACCOUNT, "a", 34).await;
    let sql = "select hookpost.operator_link()";

    let page = Client::at(site.one::<String>(sql, &[]).await).get("").await;

    let page = page.expect(200).hides("healthy").hides("hush");
    let lists: Vec<_> = page.text.split("<section").skip(1).collect();
    assert!(lists[0].contains(">acme<") && lists[0].contains(">1,234<"));
    assert!(lists[1].contains("failing.example") && !lists[1].contains("gone.example"));
    assert!(lists[2].contains("gone.example") && lists[2].contains("410 Gone"));
    page.shows("No worker is running");
    let refusal = site.connect(Role::App).await.refusal(sql, &[]).await;
    assert_eq!(refusal.code().code(), "42501");
}

#[tokio::test]
async fn the_api_answers_under_the_path_of_portal_url() {
    let site = Site::without_worker().await;
    let url = format!("{}/settings/hooks", site.url);
    site.set(&format!("portal_url = '{url}/'")).await;
    let api = Client::at(&url).bearing(site.key().await.token());

    api.get("/v1/deliveries?limit=1").await.expect(200);
    api.get("/v1/deliveries?limit=0").await.expect(422);
    api.get("/settings/hooks/v1/webhooks").await.expect(404);
    let document = api.get("/v1/openapi.json").await.json(200);
    assert_eq!(document["servers"][0]["url"], url);
}

#[tokio::test]
#[ignore = "full: the page waits 12 seconds before it goes on"]
async fn the_page_of_a_test_goes_on_waiting_for_a_receiver_with_a_long_timeout() {
    let site = Site::of(App::start().await).await;
    let gate = Gate::default();
    let answer = Answer::status(202).after(&gate);
    let webhook = site
        .webhook_with(ACCOUNT, answer, "request_timeout => '60 seconds'")
        .await;
    let link = site.link().await;
    let sent = link
        .submit(&format!("/webhooks/{}/test", webhook.id), &[])
        .await;
    webhook.wait_for_requests(1).await;

    let first_round = sent.follow().await;
    gate.open();

    first_round.follow().await.expect(200).shows("HTTP 202");
}
