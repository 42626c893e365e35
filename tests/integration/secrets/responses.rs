//! A receiver's response that repeats a credential.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use uuid::Uuid;

use crate::portal::site::Site;
use crate::schema::formats::FORMATS;
use crate::support::{ACCOUNT, Answer, App, KEY, Role, eventually};

#[tokio::test]
async fn what_a_response_repeats_is_never_stored() {
    let app = App::start().await;
    app.run("select hookpost.grant_access('test_reader', 'reader')")
        .await;
    let endpoint = app.receiver.endpoint(401);
    let url = format!("{}?token=hush2/query", endpoint.url);
    let header = r#"secret => 'hush3-older-secret', headers => '{"Authorization": "Bearer hush4-of-a-header"}'"#;
    let (webhook, older) = app.create_webhook(ACCOUNT, &url, header).await;
    let secret: String = app
        .one("select hookpost.rotate_secret($1)", &[&webhook])
        .await;
    endpoint.answer_with(move |request| {
        let login = request.header("authorization");
        let encoded = BASE64_STANDARD.encode(&login[7..]);
        // The last one lies across the end of what is kept.
        let page = format!(
            "{} got {login} or {encoded} not {older} but {secret} ",
            request.target
        );
        Answer::status(401).body(format!("{page:.<1012}{login} and more"))
    });

    let delivery = app.emit_and_settle("a").await.id;
    let test: Uuid = app.one("select hookpost.send_test($1)", &[&webhook]).await;

    let sql = "select response from hookpost.attempts where delivery_id = $1";
    let logged: String = app.connect(Role::Reader).await.one(sql, &[&delivery]).await;
    let sql = "select response from hookpost.test_result($1)";
    let tested: String = eventually("the test", async || app.opt(sql, &[&test]).await).await;
    for response in [logged, tested] {
        let start = "/[hidden]?token=[hidden] got Bearer [hidden] or [hidden]= not [hidden] but whsec_[hidden]";
        assert!(
            response.starts_with(start) && response.ends_with("..Bearer [hidden]"),
            "{response}"
        );
    }
    assert_eq!(
        app.tables_holding("hush").await,
        ["history", "older_secrets", "webhooks"].map(|table| format!("hookpost_private.{table}"))
    );
}

#[tokio::test]
async fn a_worker_cleans_the_responses_of_an_earlier_release_and_read_only_keys_wait_for_that() {
    let format = &FORMATS[1];
    let db = format.restored().await;
    let webhook = format.id_of("failed");
    let earlier = format!(
        r#"select hookpost.update_webhook('{webhook}', '{{"url": "https://a.example.com/in?t=hush1-in-a-url", "headers": {{"X-A": "hush2-header"}}}}');
           select hookpost.update_webhook('{webhook}', '{{"url": "https://a.example.com/in"}}');
           update hookpost.settings set hold_sending = true;
           update hookpost_private.attempts set response = 'Bad: hush1-in-a-url and hush2-header'
           where webhook = (select key from hookpost_private.webhooks where id = '{webhook}');
           insert into hookpost_private.attempts (webhook, event, number, started_at, response)
           select key, n, 1, now(), 'hush2-header' from hookpost_private.webhooks, generate_series(1, 450) n where id = '{webhook}'"#
    );
    db.run(&earlier).await;
    db.run(&hookpost::schema::Schema::embedded().script()).await;
    let site = Site::of(App::on(db).await).await;
    let delivery: Uuid = site
        .one(
            "select id from hookpost.deliveries where webhook_id = $1",
            &[&webhook],
        )
        .await;
    let reader = site.key_with("failed", "read_only => true").await;
    let response = async || {
        reader
            .get(&format!("/v1/deliveries/{delivery}"))
            .await
            .json(200)["attempts"][0]["response"]
            .take()
    };
    assert_eq!(response().await, json!(null));

    let _worker = site.start_worker_with(&[KEY]).await;

    let cleaned = eventually("the cleaning", async || {
        response().await.as_str().map(str::to_owned)
    })
    .await;
    assert_eq!(cleaned, "Bad: [hidden] and [hidden]");
    assert!(
        !site
            .tables_holding("hush")
            .await
            .contains(&"hookpost_private.attempts".to_owned())
    );
}
