//! What a link or key cannot get by changing a webhook, and what it is not shown.

use serde_json::{Value, json};

use super::site::{Client, Site, column};
use crate::support::{ACCOUNT, App, KEY, Role};

const OWN_URL: &str = "https://own.example.com/";

#[tokio::test]
async fn a_new_url_needs_each_credential_given_again_or_removed() {
    for site in [
        Site::without_worker().await,
        Site::with_keys(App::without_worker().await, KEY.text).await,
    ] {
        let key = site.key().await;
        let oauth = json!({"tokenUrl": "https://login.example.com/", "clientId": "a"});
        let with_secret = |secret: &str| json!({"tokenUrl": oauth["tokenUrl"], "clientId": "a", "clientSecret": secret});
        let stored = json!({"url": "https://a.example.com/in", "headers": {"X-A": "a", "X-B": "b"}, "oauth": with_secret("c")});

        for (mut changes, outcome) in [
            (json!({}), Err("headers: X-A, X-B must be given again")),
            (
                json!({"headers": {"x-a": "new"}, "oauth": null}),
                Err("headers: X-B must"),
            ),
            (
                json!({"headers": null}),
                Err("oauth.clientSecret: must be given again"),
            ),
            (
                json!({"headers": null, "oauth": oauth}),
                Err("oauth.clientSecret: must"),
            ),
            (
                json!({"headers": null, "oauth": with_secret(" ")}),
                Err("oauth.clientSecret: must"),
            ),
            (
                json!({"url": "https://a.example.com/in?to=me"}),
                Err("headers: X-A, X-B must"),
            ),
            (
                json!({"url": " https://A.example.com/in "}),
                Ok(json!(["X-A", "X-B"])),
            ),
            (json!({"headers": null, "oauth": null}), Ok(json!([]))),
            (
                json!({"headers": {" x-a": "a", "X-B": null}, "oauth": with_secret("c")}),
                Ok(json!(["x-a"])),
            ),
        ] {
            let created = key.post("/v1/webhooks", stored.clone()).await.json(201);
            let path = format!("/v1/webhooks/{}", created["id"].as_str().unwrap());
            changes
                .as_object_mut()
                .unwrap()
                .entry("url")
                .or_insert(OWN_URL.into());

            let reply = key.patch(&path, changes).await;

            match outcome {
                Ok(names) => assert_eq!(reply.json(200)["headerNames"], names),
                Err(cause) => {
                    reply.expect(422).shows(cause);
                    assert_eq!(key.get(&path).await.json(200)["url"], stored["url"]);
                }
            }
        }
    }
}

#[tokio::test]
async fn the_form_asks_for_credentials_again_and_saves_none_for_a_url_that_it_did_not_show() {
    let site = Site::without_worker().await;
    let url = "https://a.example.com/in";
    let (id, _) = site
        .create_webhook(ACCOUNT, url, r#"headers => '{"X-A": "a"}'"#)
        .await;
    let (link, page) = (site.link().await, format!("/webhooks/{id}/settings"));
    let seen = json!({"url": url, "events": ["*"]}).to_string();

    let reply = link
        .submit(
            &page,
            &[("seen", &seen), ("url", OWN_URL), ("headers", "X-A:")],
        )
        .await;
    reply
        .expect(422)
        .shows("Enter these headers again, or tick Remove: X-A");

    // SQL is trusted.
    site.update_webhook(id, json!({"url": OWN_URL})).await;
    let reply = link
        .submit(
            &page,
            &[("seen", &seen), ("url", url), ("headers", "X-A: new")],
        )
        .await;
    reply.expect(422).shows("changed elsewhere");
    assert_eq!(site.count("hookpost.webhook_changes").await, 2);
}

#[tokio::test]
async fn a_token_for_one_webhook_can_only_narrow_its_subscription() {
    let site = Site::without_worker().await;
    let stored = r#"events => '{invoice.*, user_made}', filter => '{"project": {"id": 7}}'"#;

    for (changes, status) in [
        (
            json!({"events": ["invoice.paid", "invoice.line.*", "user_made"]}),
            200,
        ),
        (
            json!({"filter": {"project": {"id": 7, "open": true}, "big": true}}),
            200,
        ),
        (json!({"description": "Billing", "url": OWN_URL}), 200),
        (json!({"events": ["*"], "url": OWN_URL}), 403),
        (json!({"events": null}), 403),
        (json!({"events": ["invoice.*", "salary.paid"]}), 403),
        (json!({"events": ["userXmade"]}), 403),
        (json!({"events": ["user_made.*"]}), 403),
        (json!({"version": "2"}), 403),
        (json!({"filter": null}), 403),
        (json!({"filter": {}}), 403),
        (json!({"filter": {"project": {}}}), 403),
        (json!({"filter": {"project": {"id": 8}}}), 403),
    ] {
        let (id, _) = site
            .create_webhook(ACCOUNT, "https://a.example.com/", stored)
            .await;
        let key = site.key_with(ACCOUNT, &format!("webhook => '{id}'")).await;
        let path = format!("/v1/webhooks/{id}");

        key.patch(&path, changes.clone()).await.expect(status);

        site.key().await.patch(&path, changes).await.expect(200);
    }
    let (id, _) = site.create_webhook(ACCOUNT, OWN_URL, stored).await;
    let link = site.link_with(ACCOUNT, &format!("webhook => '{id}'")).await;
    let form = [("url", OWN_URL), ("description", "Typed text")];
    let reply = link
        .submit(&format!("/webhooks/{id}/settings"), &form)
        .await;
    reply
        .expect(422)
        .shows("can drop event types but not add any")
        .shows("Typed text");
}

#[tokio::test]
async fn a_key_says_what_made_it_and_ends_with_a_key_that_did() {
    let site = Site::without_worker().await;
    let make = async |maker: &Client, name: &str| {
        let made = maker
            .post("/v1/api-keys", json!({"name": name}))
            .await
            .json(201);
        Client::at(&site.url).bearing(made["key"].as_str().unwrap())
    };
    let first = site.key_with(ACCOUNT, "name => 'first'").await;
    let second = make(&first, "second").await;
    let third = make(&second, "third").await;
    let link = site.link_with(ACCOUNT, "actor => 'Jo'").await;
    link.submit("/keys", &[("name", "by link")])
        .await
        .shows("by Jo")
        .hides("test_owner");

    let keys = third.get("/v1/api-keys").await.json(200)["data"].take();
    assert_eq!(
        column(&keys, "createdBy"),
        ["application", "first", "second", "Jo"]
    );
    assert_eq!(
        [&keys[2]["createdByKey"], &keys[3]["createdByKey"]],
        [&keys[1]["id"], &Value::Null]
    );
    let sql = "select created_by from hookpost.api_keys order by created_at";
    assert_eq!(
        site.all::<String>(sql, &[]).await,
        ["test_owner", "first", "second", "Jo"]
    );

    site.run("select hookpost.revoke_portal_links('acme'), hookpost.revoke_api_key(id) from hookpost.api_keys where name = 'first'").await;

    third.get("/v1/webhooks").await.expect(401);
    assert_eq!(
        site.all::<String>("select name from hookpost.api_keys", &[])
            .await,
        ["by link"]
    );
}

#[tokio::test]
async fn the_history_names_no_database_role_to_a_customer() {
    let site = Site::without_worker().await;
    let id = site.webhook_answering(200).await.id;
    let (key, link) = (
        site.key_with(ACCOUNT, "name => null").await,
        site.link().await,
    );
    key.post(&format!("/v1/webhooks/{id}/pause"), json!({}))
        .await
        .expect(200);
    link.submit(&format!("/webhooks/{id}/resume"), &[])
        .await
        .expect(303);
    let ending = format!("hpk_…{}", &key.token()[key.token().len() - 4..]);

    let changes = key
        .get(&format!("/v1/webhooks/{id}/changes"))
        .await
        .json(200);
    let page = link.get(&format!("/webhooks/{id}/history")).await;

    assert_eq!(
        column(&changes["data"], "actor"),
        ["link", &ending, "application"]
    );
    page.shows("by someone with a link")
        .shows("by BeepClock")
        .hides("test_");
    let sql = "select actor from hookpost.webhook_changes order by at desc";
    assert_eq!(
        site.all::<String>(sql, &[]).await,
        ["link", &ending, Role::Owner.name()]
    );
}

#[tokio::test]
async fn a_portal_answers_nothing_from_a_database_of_another_environment() {
    let site = Site::without_worker().await;
    let key = site.key().await;

    site.set("environment = 'production'").await;

    key.get("/v1/webhooks").await.expect(503);
}

#[tokio::test]
async fn whoever_cannot_edit_sees_only_the_start_of_a_url() {
    let site = Site::without_worker().await;
    let reader = site.key_with(ACCOUNT, "read_only => true").await;

    for (path, shown) in [
        ("", ""),
        ("/", "/"),
        ("/in", "/in"),
        ("/in/", "/in/"),
        ("/in?token=hush", "/in"),
        ("?token=hush", ""),
        ("#hush/a", ""),
        ("/services/T0/B0/hush", "/services/…"),
        ("/fifteen-letters/hush", "/fifteen-letters/…"),
        ("/sixteen--letters", "/…"),
        ("//hush", "/…"),
        ("/a\\hush", "/a/…"),
    ] {
        let (id, _) = site
            .create_webhook(ACCOUNT, &format!("https://a.example.com:8443{path}"), "")
            .await;

        let webhook = reader.get(&format!("/v1/webhooks/{id}")).await.json(200);

        assert_eq!(webhook["url"], format!("https://a.example.com:8443{shown}"));
    }
}

#[tokio::test]
async fn a_token_for_one_webhook_can_tighten_an_operator_but_not_loosen_it() {
    let site = Site::without_worker().await;
    let stored = r#"filter => '{"total": {"$gte": 100}, "state": {"$in": ["a", "b"]}}'"#;

    for (filter, status) in [
        (
            json!({"total": {"$gte": 200}, "state": {"$in": ["a"]}}),
            200,
        ),
        (
            json!({"total": {"$gte": 99}, "state": {"$in": ["a", "b"]}}),
            403,
        ),
        // As JSON, this contains the stored one.
        (
            json!({"total": {"$gte": 100}, "state": {"$in": ["a", "b", "c"]}}),
            403,
        ),
    ] {
        let (id, _) = site.create_webhook(ACCOUNT, OWN_URL, stored).await;
        let key = site.key_with(ACCOUNT, &format!("webhook => '{id}'")).await;

        let reply = key
            .patch(&format!("/v1/webhooks/{id}"), json!({"filter": filter}))
            .await;

        reply.expect(status);
    }
}
