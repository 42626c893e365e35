//! The check of a webhook's URL on saving. No worker runs, so nothing is dialled.

use serde_json::json;

use super::site::Site;
use crate::support::ACCOUNT;

#[tokio::test]
async fn a_url_is_saved_clean_however_it_was_typed() {
    let site = Site::without_worker().await;
    let api = site.key().await;

    for (typed, saved, name) in [
        (
            " HTTPS://Hooks.Example.com/In\n",
            "https://hooks.example.com/In",
            "hooks.example.com",
        ),
        (
            "\u{a0}https://BÜCHER.example:8443/in",
            "https://xn--bcher-kva.example:8443/in",
            "xn--bcher-kva.example",
        ),
        (
            "https://xn--bcher-kva.example/in",
            "https://xn--bcher-kva.example/in",
            "xn--bcher-kva.example",
        ),
        (
            "https://hooks.example.com./in",
            "https://hooks.example.com./in",
            "hooks.example.com.",
        ),
    ] {
        let created = api.post("/v1/webhooks", json!({"url": typed})).await;
        assert_eq!(created.json(201)["url"], saved);
        assert_eq!(site.names_looked_up().last().unwrap(), name);
    }
}

#[tokio::test]
async fn addresses_and_local_names_are_refused_without_a_look_up() {
    let site = Site::without_worker().await;
    site.set("allowed_networks = null").await;
    let (api, link) = (site.key().await, site.link().await);

    for url in [
        "https://127.1/",
        "https://2130706433/",
        "https://[::1]/",
        "https://[::ffff:7f00:1]/",
        "https://100.64.0.1/",
        "https://[2001:db8::1]/",
        "https://LOCALHOST./",
        "https://１２７.０.０.１/",
        "http://hooks.example.com/",
        "javascript:alert(1)",
    ] {
        let problem = api.post("/v1/webhooks", json!({"url": url})).await;
        assert_eq!(problem.hides("hookpost.").json(422)["field"], "url");
        let form = link.submit("/webhooks/new", &[("url", url)]).await;
        form.expect(422).shows("<strong>URL:</strong>");
    }
    let with_password = json!({"url": "https://user:pw@example.com/"});
    let reply = api.post("/v1/webhooks", with_password).await;
    reply.expect(422).shows("Authorization");
    assert_eq!(site.names_looked_up(), [""; 0]);
    assert_eq!(site.count("hookpost.webhooks").await, 0);
}

#[tokio::test]
async fn a_name_needs_one_address_that_a_worker_would_dial() {
    let site = Site::without_worker().await;
    site.set("allowed_networks = '{10.1.0.0/16}'").await;
    let api = site.key().await;
    let webhook = api.post("/v1/webhooks", json!({"url": "https://first.example"}));
    let webhook = webhook.await.json(201);
    let path = format!("/v1/webhooks/{}", webhook["id"].as_str().unwrap());
    let mut refusals = Vec::new();

    for (addresses, is_allowed) in [
        (&[][..], false),
        (&["127.0.0.1"], false),
        (&["10.2.0.1", "fd00::1", "::ffff:10.2.0.1"], false),
        (&["10.1.0.1"], true),
        (&["127.0.0.1", "8.0.0.1"], true),
    ] {
        site.resolve("hooks.example.com", addresses);
        let wanted = json!({"url": format!("https://hooks.example.com/{}", addresses.len())});
        let changed = api.patch(&path, wanted.clone()).await;
        let created = api.post("/v1/webhooks", wanted).await;
        if is_allowed {
            assert_eq!((changed.status, created.status), (200, 201));
        } else {
            refusals.extend([changed.expect(422).text, created.expect(422).text]);
        }
    }

    // The answer does not tell which names exist in the operator's network.
    refusals.dedup();
    assert_eq!(refusals.len(), 1, "{refusals:?}");
    assert_eq!(site.count("hookpost.webhooks").await, 3);
}

#[tokio::test]
async fn only_a_new_url_from_someone_who_may_save_is_looked_up() {
    let site = Site::without_worker().await;
    let url = "https://gone.example/in";
    let (id, _) = site.create_webhook(ACCOUNT, url, "").await;
    site.resolve("gone.example", &[]);
    let reader = site.key_with(ACCOUNT, "read_only => true").await;
    let path = format!("/v1/webhooks/{id}");

    let unchanged = json!({"url": url, "description": "Its DNS is down"});
    site.key().await.patch(&path, unchanged).await.expect(200);
    let new = json!({"url": "https://new.example"});
    reader.patch(&path, new).await.expect(403);

    assert_eq!(site.names_looked_up(), [""; 0]);
}

fn encoded(label: &str) -> String {
    format!("xn--{}", idna::punycode::encode_str(label).unwrap())
}

#[tokio::test]
async fn a_host_with_invalid_punycode_is_refused_without_a_look_up() {
    let site = Site::without_worker().await;
    let (api, link) = (site.key().await, site.link().await);
    let invalid = "xn-- xn--a xn--0 xn--abc- xn---a xn--bcher-kv xn--bcher_kva xn--99999999999999";
    let forbidden = ["bÜcher", "u\u{308}", "\u{308}u", "a\u{ad}b", "aא", "ａ"].map(encoded);

    for label in invalid.split(' ').map(str::to_owned).chain(forbidden) {
        let url = format!("https://www.{label}.example/");
        let oauth = json!({"tokenUrl": url, "clientId": "a", "clientSecret": "b"});
        for (field, fields) in [
            ("url", json!({"url": url})),
            (
                "oauth.tokenUrl",
                json!({"url": "https://8.0.0.1/", "oauth": oauth}),
            ),
        ] {
            let problem = api.post("/v1/webhooks", fields).await.json(422);
            let detail = format!(
                "{field}: \"www.{label}.example\" is not valid punycode. A part that starts with \
                 xn-- must encode an international name. Convert the name again."
            );
            assert_eq!(problem["detail"], detail);
        }
        let form = link.submit("/webhooks/new", &[("url", &url)]).await;
        form.expect(422).shows("is not valid punycode");
    }
    assert_eq!(site.names_looked_up(), [""; 0]);
}

#[tokio::test]
async fn a_host_in_any_script_is_saved() {
    let site = Site::without_worker().await;
    let api = site.key().await;

    for name in "straße пример 例え مثال हिन्दी 💩 نامه\u{200c}ای".split(' ')
    {
        let url = format!("https://{}.example/", encoded(name));
        let created = api.post("/v1/webhooks", json!({"url": url})).await;
        assert_eq!(created.json(201)["url"], url);
    }
}
