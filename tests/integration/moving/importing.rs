//! What comes over, what does not, and what a second run does.

use serde_json::{Value, json};

use super::stand_in::{StandIn, TOKEN, Trouble};
use crate::support::{
    App, Finished, Identity, KEY, PgBouncer, Role, assert_contains, finish, node,
};

async fn import(app: &App, svix: &StandIn, flags: &[&str]) -> Finished {
    let mut command = app.hookpost(Role::App, &["import", "svix", "--url", &svix.url]);
    command.args(flags).env("HOOKPOST_SVIX_TOKEN", TOKEN);
    let finished = finish(command).await;
    for output in [&finished.stdout, &finished.stderr] {
        assert!(
            !output.contains(&TOKEN[7..]) && !output.contains("whsec_Z"),
            "{output}"
        );
    }
    finished
}

/// The endpoints `ep_0` and up have the outcomes and reasons of these cases.
fn assert_reported(report: &str, cases: &[(Value, &str, &str)]) {
    for (n, (_, outcome, reason)) in cases.iter().enumerate() {
        let start = format!("{outcome}: webhook \"ep_{n}\"");
        let line = report.lines().find(|line| line.starts_with(&start));
        assert_contains(line.expect(report), reason);
    }
}

/// Five applications with three endpoints each.
async fn several_pages() -> StandIn {
    let svix = StandIn::start().await;
    for app in 1..=5 {
        svix.add_app(&format!("app_{app}"), json!({}));
        svix.add_event_type(
            json!({"name": format!("type.{app}"), "schemas": {"1": {"type": "object"}}}),
        );
        for endpoint in 1..=3 {
            svix.add_endpoint(
                &format!("app_{app}"),
                &format!("ep_{app}{endpoint}"),
                json!({}),
            );
        }
    }
    svix
}

#[tokio::test]
async fn the_official_client_reads_the_stand_in() {
    let svix = several_pages().await;
    let script = "(async () => {
        const svix = new (require('svix').Svix)(process.argv[2], {serverUrl: process.argv[1]});
        const first = await svix.application.list({limit: 250});
        const second = await svix.application.list({iterator: first.iterator});
        const endpoints = await svix.endpoint.list('app_3');
        const refusal = await new (require('svix').Svix)('wrong', {serverUrl: process.argv[1]}).application.list().catch((error) => error.code);
        console.log(JSON.stringify([
          first.done, second.data[0].id, endpoints.data[1].url, (await svix.endpoint.getSecret('app_3', 'ep_32')).key,
          await svix.endpoint.getHeaders('app_3', 'ep_32'), (await svix.eventType.list({withContent: true})).data[0].schemas, refusal,
        ]));
    })()";

    let read: Value = serde_json::from_str(&node(script, &[&svix.url, TOKEN]).await).unwrap();

    let (headers, schemas) = (
        json!({"headers": {}, "sensitive": []}),
        json!({"1": {"type": "object"}}),
    );
    assert_eq!(
        read,
        json!([
            false,
            "app_3",
            "https://hooks.example.com/in",
            StandIn::secret_of("ep_32"),
            headers,
            schemas,
            401
        ])
    );
}

#[tokio::test]
async fn an_imported_webhooks_request_verifies_with_svixs_package_and_the_old_secret() {
    let (app, svix) = (App::start().await, StandIn::start().await);
    let receiver = app.receiver.endpoint(200);
    let schema = json!({"type": "object", "examples": [{"id": 7}]});
    svix.add_event_type(
        json!({"name": "invoice.paid", "description": "Paid in full", "schemas": {"1": schema}}),
    );
    svix.add_app("app_1", json!({"uid": "acme", "name": "Acme"}));
    let headers = json!({"headers": {"X-Tenant": "7"}, "sensitive": []});
    let fields = json!({"url": receiver.url, "description": "Billing", "filterTypes": ["invoice.paid"], "rateLimit": 50, "headers": headers});
    svix.add_endpoint("app_1", "ep_1", fields);

    import(&app, &svix, &[]).await.success();
    app.emit("invoice.paid").await;

    let request = receiver.first_request().await;
    let script = "console.log(JSON.stringify(new (require('svix').Webhook)(process.argv[1]).verify(process.argv[2], JSON.parse(process.argv[3]))))";
    let verified = node(
        script,
        &[
            &StandIn::secret_of("ep_1"),
            request.text(),
            &request.headers_as_json("svix-"),
        ],
    )
    .await;
    assert_eq!(
        (verified.as_str(), request.header("x-tenant")),
        (r#"{"minutes":90}"#, "7")
    );
    let sql = "select jsonb_build_array(a.name, w.description, w.events, w.rate_limit, w.request_timeout, t.description, t.example, c.actor)
               from hookpost.accounts a, hookpost.webhooks w, hookpost.event_types t, hookpost.webhook_changes c";
    let expected = json!(["Acme", "Billing", ["invoice.paid"], 50, "00:00:30", "Paid in full", {"id": 7}, "import from Svix"]);
    assert_eq!(app.one::<Value>(sql, &[]).await, expected);
}

#[tokio::test]
async fn an_endpoints_uid_or_else_its_id_becomes_the_key_and_its_metadata_comes_along() {
    let (app, svix) = (App::without_worker().await, StandIn::start().await);
    app.create_webhook("acme", "https://own.example", "key => 'taken'")
        .await;
    svix.add_app("app_1", json!({"uid": "acme"}));
    svix.add_endpoint(
        "app_1",
        "ep_1",
        json!({"uid": "billing", "metadata": {"plan": "pro"}}),
    );
    svix.add_endpoint("app_1", "ep_2", json!({}));
    svix.add_endpoint("app_1", "ep_3", json!({"uid": "taken"}));

    let report = import(&app, &svix, &[]).await;

    let sql = "select jsonb_object_agg(key, metadata) from hookpost.webhooks";
    assert_eq!(
        app.one::<Value>(sql, &[]).await,
        json!({"billing": {"plan": "pro"}, "ep_2": null, "taken": null})
    );
    assert_contains(
        &report.stdout,
        "already has a webhook with the key \"taken\"",
    );
}

#[tokio::test]
async fn what_cannot_come_over_as_it_is_is_paused_or_skipped_and_listed_with_the_reason() {
    let (app, svix) = (App::without_worker().await, StandIn::start().await);
    svix.add_app("app_1", json!({"rateLimit": 5}));
    svix.add_event_type(json!({"name": "old", "archived": true}));
    svix.add_event_type(json!({"name": "odd", "schemas": {"2": {"type": "text"}}}));
    let cases = [
        (
            json!({"eventTypes": ["a"], "throttleRate": 3, "metadata": {"k": "v".repeat(5000)}}),
            "added",
            "without its metadata",
        ),
        (json!({"disabled": true}), "paused", "disabled in Svix"),
        (
            json!({"channels": ["project_1"]}),
            "paused",
            "would get more events",
        ),
        (
            json!({"headers": {"headers": {}, "sensitive": ["Authorization"]}}),
            "paused",
            "hides the value of its header \"Authorization\"",
        ),
        (
            json!({"headers": {"headers": {"Host": "a", "X-A": "1"}, "sensitive": []}}),
            "paused",
            "\"Host\" is reserved",
        ),
        (
            json!({"transformation": {"enabled": true, "code": "…"}}),
            "paused",
            "transformation",
        ),
        (
            json!({"url": "http://hooks.example.com"}),
            "skipped",
            "https",
        ),
        (
            json!({"url": "https://me:hunter2@hooks.example.com"}),
            "skipped",
            "password",
        ),
        (
            json!({"secret": {"key": "whsk_AAAA"}}),
            "skipped",
            "Ed25519",
        ),
    ];
    for (n, (fields, ..)) in cases.iter().enumerate() {
        svix.add_endpoint("app_1", &format!("ep_{n}"), fields.clone());
    }

    let report = import(&app, &svix, &[]).await.success();

    assert_reported(&report, &cases);
    for part in [
        "its rateLimit",
        "archived in Svix",
        "without its schema",
        "webhooks: 1 added, 5 added paused, 0 here already, 3 skipped",
    ] {
        assert_contains(&report, part);
    }
    assert!(!report.contains("hunter2"));
    for id in app
        .all::<String>("select id::text from hookpost.webhooks", &[])
        .await
    {
        assert_contains(&report, &id);
    }
    assert_eq!(
        app.count(
            "hookpost.webhooks where status = 'active' and events = '{a}' and rate_limit = 3"
        )
        .await,
        1
    );
    assert_eq!(
        app.count("hookpost.webhooks where status = 'paused'").await,
        5
    );
    assert_eq!(
        app.count("hookpost.webhooks where header_names = '{X-A}'")
            .await,
        1
    );
}

#[tokio::test]
async fn logins_and_destinations_that_cannot_come_over_pause_the_webhook_with_the_reason() {
    let svix = StandIn::start().await;
    svix.add_app("app_1", json!({}));
    svix.add_event_type(json!({"name": "long", "description": "é".repeat(10_001)}));
    let (pem, off) = (
        Identity::self_signed().await.pem(),
        json!({"enabled": false}),
    );
    let login =
        json!({"enabled": true, "config": {"clientId": "a", "extraParams": {"key": "hunter2"}}});
    let fifo = json!({"url": "https://fifo.example.com/in", "headers": {"headers": {"X-A": "1"}, "sensitive": []}});
    let cases = [
        (json!({"oauth-config": login}), "paused", "OAuth"),
        (
            json!({"mtls-config": {"enabled": true}}),
            "paused",
            "client certificate",
        ),
        (json!({"ca": {"cert": "nonsense"}}), "paused", "must be PEM"),
        (
            json!({"headers": {"headers": {"svix-id": "1"}, "sensitive": []}}),
            "paused",
            "is reserved",
        ),
        (
            json!({"type": "fifoEndpoint", "config": fifo}),
            "paused",
            "FIFO",
        ),
        (json!({"type": "pollingEndpoint"}), "paused", "catch-up"),
        (
            json!({"type": "rabbitMq", "config": {"uri": "amqp://me:hunter2@mq"}}),
            "paused",
            "\"rabbitMq\"",
        ),
        (
            json!({"description": "é".repeat(1200), "oauth-config": off, "mtls-config": off, "ca": {"cert": pem}}),
            "added",
            "shortened",
        ),
    ];
    for (n, (fields, ..)) in cases.iter().enumerate() {
        svix.add_endpoint("app_1", &format!("ep_{n}"), fields.clone());
    }

    for flags in [&[][..], &["--encryption-key", KEY.text]] {
        let app = App::without_worker().await;
        let report = import(&app, &svix, flags).await.success();

        assert_reported(&report, &cases);
        assert_contains(
            &report,
            "added: event type \"long\" in version \"1\": its description is shortened",
        );
        let active = "select ca_certificate from hookpost.webhooks where status = 'active' and length(description) = 1000";
        assert_eq!(app.one::<String>(active, &[]).await, pem);
        let fifo = "hookpost.webhooks where ordered and url like '%fifo%' and header_names = '{X-A}' and events = '{*}'";
        assert_eq!(app.count(fifo).await, 1);
        assert!(!report.contains("hunter2") && app.tables_holding("hunter2").await.is_empty());
        assert_eq!(app.keys_in_use().await.len(), 1);
    }
}

#[tokio::test]
async fn it_passes_through_pgbouncer() {
    let (app, svix) = (App::without_worker().await, several_pages().await);
    let bouncer = PgBouncer::start(&app).await;

    import(
        &app,
        &svix,
        &["--database-url", &app.url_through(Role::App, bouncer.port)],
    )
    .await
    .success();

    assert_eq!(app.count("hookpost.webhooks").await, 15);
}

#[tokio::test]
async fn a_dry_run_saves_nothing_and_a_second_run_adds_only_what_is_new() {
    let (app, svix) = (App::without_worker().await, several_pages().await);
    let dry = import(&app, &svix, &["--dry-run"]).await.success();
    assert_eq!(
        app.count("hookpost.accounts").await + app.count("hookpost.event_types").await,
        0
    );

    let first = import(&app, &svix, &[]).await;
    assert_contains(&first.stderr, "5 of 5 applications");
    assert!(dry.starts_with(&first.success()), "{dry}");
    app.run(
        "select hookpost.delete_webhook(id) from hookpost.webhooks where account = 'app_1';
         select hookpost.delete_account('app_3'), hookpost.delete_event_type('type.2');
         select hookpost.set_account('app_2', 'Renamed'), hookpost.declare_event_type('type.1', 'Ours')",
    )
    .await;
    svix.add_endpoint("app_5", "ep_new", json!({}));

    assert_contains(
        &import(&app, &svix, &[]).await.success(),
        "webhooks: 1 added, 0 added paused, 12 here already",
    );
    assert_eq!(app.count("hookpost.webhooks").await, 10);
    assert_eq!(
        (
            app.count("hookpost.accounts").await,
            app.count("hookpost.event_types").await
        ),
        (4, 4)
    );
    assert_eq!(app.count("hookpost.accounts, hookpost.event_types where name = 'Renamed' and description = 'Ours'").await, 1);
}

#[tokio::test]
async fn it_waits_out_a_429_and_goes_on_after_a_broken_connection() {
    let (app, svix) = (App::without_worker().await, several_pages().await);
    svix.trouble("/app", Some(Trouble::LimitedOnce));
    svix.trouble("/app/app_1/endpoint/ep_12/secret", Some(Trouble::CutOnce));
    svix.trouble("/app/app_4/endpoint/ep_42/headers", Some(Trouble::Cut));

    assert_contains(
        &import(&app, &svix, &[]).await.failure(),
        "Run it again to go on",
    );
    assert_eq!(app.count("hookpost.webhooks").await, 9);

    svix.trouble("/app/app_4/endpoint/ep_42/headers", None);
    import(&app, &svix, &[]).await.success();
    assert_eq!(app.count("hookpost.webhooks").await, 15);
}

#[tokio::test]
async fn a_wrong_token_is_named_as_the_cause_and_not_shown() {
    let (app, svix) = (App::without_worker().await, several_pages().await);

    let error = import(&app, &svix, &["--token", &format!("{TOKEN}x")])
        .await
        .failure();

    assert_contains(&error, "Svix refuses the token");
}
