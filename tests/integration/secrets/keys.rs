//! Bringing in a key, rotating it, lacking it and losing it.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::portal::site::Site;
use crate::support::{
    ACCOUNT, App, Finished, KEY, Key, OTHER_KEY, Role, Webhook, assert_contains, finish, key_list,
};

const WITH_HEADER: &str = r#"headers => '{"X-Token": "hush"}'"#;

/// A webhook with an older secret and a header, all under [`KEY`]. No worker runs.
async fn encrypted() -> (App, Webhook) {
    let app = App::without_worker().await;
    let webhook = app.webhook_with(ACCOUNT, 200, WITH_HEADER).await;
    app.row("select hookpost.rotate_secret($1)", &[&webhook.id])
        .await;
    let worker = app.start_worker_with(&[KEY]).await;
    app.wait_until_encrypted_with(KEY).await;
    worker.stop().await;
    (app, webhook)
}

async fn assert_arrives_whole(app: &App, webhook: &Webhook, secret: &str) {
    assert_eq!(app.emit_and_settle("a").await.state(), ("succeeded", 1));
    let request = webhook.requests().pop().unwrap();
    assert_eq!(request.header("x-token"), "hush");
    request.assert_signed(secret);
}

async fn doctor(app: &App, keys: &[Key]) -> Finished {
    let mut command = app.hookpost(Role::App, &["doctor"]);
    command.env("HOOKPOST_ENCRYPTION_KEY", key_list(keys));
    finish(command).await
}

#[tokio::test]
async fn nothing_is_encrypted_or_saved_with_a_key_that_a_running_worker_lacks() {
    let site = Site::with_keys(App::without_worker().await, KEY.text).await;
    let webhook = site.webhook_with(ACCOUNT, 200, WITH_HEADER).await;
    let without = site.start_worker_with(&[]).await;
    let _with = site.start_worker_with(&[KEY]).await;
    let (api, path) = (
        site.key().await,
        format!("/v1/webhooks/{}/secret/rotate", webhook.id),
    );

    api.post(&path, json!({})).await.expect(503);
    api.post("/v1/webhooks", json!({"url": webhook.url}))
        .await
        .expect(503);
    assert_arrives_whole(&site, &webhook, &webhook.secret).await;
    let report = doctor(&site, &[]).await.success();
    assert_contains(&report, "Secrets in the clear: 3.");
    assert_contains(&report, "workers differ in their first encryption key");

    without.stop().await;
    site.wait_until_encrypted_with(KEY).await;
    api.post(&path, json!({})).await.expect(200);
}

#[tokio::test]
async fn secrets_move_to_a_new_key_once_all_workers_have_it_first() {
    let (app, webhook) = encrypted().await;
    let behind = app.start_worker_with(&[KEY, OTHER_KEY]).await;
    let ahead = app.start_worker_with(&[OTHER_KEY, KEY]).await;

    // Its encryption shows that workers have been at work since they came to differ.
    let probe = app.webhook_with("other", 200, "").await;
    crate::support::until("encryption", async || {
        !app.keys_in_use().await.contains(&None)
    })
    .await;
    app.call("delete_webhook", probe.id).await;
    assert_eq!(app.keys_in_use().await, [Some(KEY.id.to_owned())]);
    assert_arrives_whole(&app, &webhook, &webhook.secret).await;

    behind.stop().await;
    app.wait_until_encrypted_with(OTHER_KEY).await;
    ahead.stop().await;

    let _worker = app.start_worker_with(&[OTHER_KEY]).await;
    assert_arrives_whole(&app, &webhook, &webhook.secret).await;
    assert_eq!(
        app.count("hookpost.webhook_changes where account = 'acme'")
            .await,
        2
    );
}

#[tokio::test]
async fn a_process_with_a_wrong_short_or_missing_key_says_so_and_nothing_is_lost() {
    let (app, webhook) = encrypted().await;
    let delivery = app.emit_one().await;
    let lacking = format!("encrypted with the key {}, and this process has", KEY.id);

    for (role, command) in [
        (Role::Worker, &["worker"][..]),
        (Role::Portal, &["portal", "--listen", "127.0.0.1:0"]),
        (
            Role::App,
            &["import", "svix", "--url", &webhook.url, "--token", "a"],
        ),
    ] {
        for (key, cause) in [
            ("", format!("{lacking} none")),
            (OTHER_KEY.text, format!("{lacking} only {}", OTHER_KEY.id)),
            (
                &KEY.text[..24],
                "--encryption-key: key 1 has 18 bytes".into(),
            ),
        ] {
            let mut command = app.hookpost(role, command);
            command.env("HOOKPOST_ENCRYPTION_KEY", key);

            let error = finish(command).await.failure();

            assert_contains(&error, &cause);
            assert!(
                !error.contains("started") && !error.contains(&KEY.text[..8]),
                "{error}"
            );
        }
    }
    let report = doctor(&app, &[OTHER_KEY]).await.stdout;
    assert_contains(
        &report,
        &format!("PROBLEM  This --encryption-key lacks the key {}", KEY.id),
    );
    assert_contains(
        &report,
        &format!("warning  Secrets under the older key {}: 5.", KEY.id),
    );
    let report = doctor(
        &app,
        &[Key {
            text: "c2hvcnQ=",
            id: "",
        }],
    )
    .await
    .stdout;
    assert_contains(&report, "PROBLEM  --encryption-key: key 1 has 5 bytes");
    assert_contains(
        &report,
        &format!("ok       Secrets encrypted with the key {}: 5.", KEY.id),
    );

    assert_eq!(webhook.request_count(), 0);
    let _worker = app.start_worker_with(&[KEY]).await;
    assert_eq!(app.wait_for_end(delivery).await.state(), ("succeeded", 1));
}

#[tokio::test]
async fn a_worker_that_meets_a_key_which_it_lacks_sends_nothing_and_uses_up_no_attempt() {
    let app = App::without_worker().await;
    let webhook = app.webhook_with(ACCOUNT, 200, WITH_HEADER).await;
    let frozen = app.start_worker_with(&[]).await;
    frozen.signal(Signal::SIGSTOP);
    app.pass_time("1 minute").await;
    let with = app.start_worker_with(&[KEY]).await;
    app.wait_until_encrypted_with(KEY).await;
    with.stop().await;

    let delivery = app.emit_one().await;
    frozen.signal(Signal::SIGCONT);

    let warning = frozen.wait_for_log("no attempt is used up").await;
    assert_contains(&warning, &format!("lacks the key {}", KEY.id));
    app.wait_for("select workers_alive = 1 from hookpost.health", &[])
        .await;
    assert_contains(
        &doctor(&app, &[]).await.stdout,
        "PROBLEM  A running worker lacks the key",
    );
    frozen.stop().await;
    assert_eq!(webhook.request_count(), 0);
    let _worker = app.start_worker_with(&[KEY]).await;
    assert_eq!(app.wait_for_end(delivery).await.state(), ("succeeded", 1));
}

#[tokio::test]
async fn after_a_key_is_lost_its_webhooks_wait_for_new_secrets_and_then_miss_nothing() {
    let (app, webhook) = encrypted().await;
    let site = Site::with_keys(app, OTHER_KEY.text).await;
    let untouched = site.webhook_with("other", 200, "").await;
    site.emit("pending").await;
    let forget = "select hookpost.forget_key($1)";
    let code = async |sql, id: &str| site.refusal(sql, &[&id]).await.code().code().to_owned();
    assert_eq!(code(forget, OTHER_KEY.id).await, "P0002");
    assert_eq!(code(forget, KEY.text).await, "22023");
    let as_app = site
        .connect(Role::App)
        .await
        .refusal(forget, &[&KEY.id])
        .await;
    assert_eq!(as_app.code().code(), "42501");

    assert_eq!(site.one::<i32>(forget, &[&KEY.id]).await, 1);

    let _worker = site.start_worker_with(&[OTHER_KEY]).await;
    assert_eq!(code(forget, OTHER_KEY.id).await, "55000");
    assert_eq!(
        webhook.pause_reason().await.as_deref(),
        Some("lost_secrets")
    );
    assert_eq!(untouched.status().await, "active");
    site.emit("skipped").await;
    let (api, path) = (site.key().await, format!("/v1/webhooks/{}", webhook.id));
    let resume = async || {
        api.post(&format!("{path}/resume"), json!({"recover": true}))
            .await
    };
    resume().await.expect(409).shows("header x-token, secret");
    api.post(&format!("{path}/tests"), json!({}))
        .await
        .expect(409);
    api.get(&format!("{path}/secret")).await.expect(409);
    let (link, page) = (site.link().await, format!("/webhooks/{}", webhook.id));
    link.get(&page).await.shows("Its secrets were lost");
    link.submit(&format!("{page}/resume"), &[])
        .await
        .expect(409)
        .shows("Replace its secret");

    let rotated = api
        .post(&format!("{path}/secret/rotate"), json!({}))
        .await
        .json(200);
    resume().await.expect(409).shows("key: header x-token.");
    api.patch(&path, json!({"headers": {"X-Token": "hush"}}))
        .await
        .expect(200);
    assert_eq!(webhook.request_count(), 0);
    resume().await.expect(200);

    webhook.wait_for_requests(2).await;
    assert_arrives_whole(&site, &webhook, rotated["secret"].as_str().unwrap()).await;
}

#[tokio::test]
async fn doctor_names_who_can_read_the_secrets_until_they_are_encrypted() {
    let app = App::without_worker().await;
    app.webhook_answering(200).await;
    // Roles belong to the whole server, so this one has a name of its own and lasts only a moment.
    let analyst = format!("analyst_of_{}", app.name);
    let admin = app.connect(Role::Superuser).await;
    admin.run(&format!(
        "create role {analyst} in role pg_read_all_data; grant select (oauth) on hookpost_private.webhooks to test_app"
    )).await;

    let before = doctor(&app, &[]).await.stdout;
    let _worker = app.start_worker_with(&[KEY]).await;
    app.wait_until_encrypted_with(KEY).await;
    let after = doctor(&app, &[KEY]).await.stdout;

    admin.run(&format!("drop role {analyst}")).await;
    assert_contains(
        &before,
        &format!("The role {analyst} can read the webhooks' secrets"),
    );
    assert_contains(&before, &format!("revoke pg_read_all_data from {analyst}"));
    assert_contains(&before, "The role test_app can read");
    assert!(
        !before.contains("test_owner") && !before.contains("test_portal"),
        "{before}"
    );
    assert!(
        !after.contains("can read") && !after.contains("in the clear"),
        "{after}"
    );
    assert_contains(
        &after,
        &format!("--encryption-key has, by their ids: {}.", KEY.id),
    );
}
