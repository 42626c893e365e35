//! The portal reads a `caCertificate` before it saves one. SQL checks only the shape.

use rcgen::{CertificateParams, KeyPair, date_time_ymd};
use serde_json::json;

use super::site::Site;
use crate::support::{ACCOUNT, assert_contains};

const URL: &str = "https://hooks.example.com/in";

fn valid_until(year: i32) -> String {
    let mut params = CertificateParams::default();
    params.not_after = date_time_ymd(year, 12, 31);
    let key = KeyPair::generate().unwrap();
    params.self_signed(&key).unwrap().pem()
}

#[tokio::test]
async fn a_damaged_or_expired_certificate_is_refused_by_its_number() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let good = valid_until(2999);
    let lines = Vec::from_iter(good.lines());
    let last_full = lines.len() - 3;
    let line_lost = [&lines[..3], &lines[4..]].concat().join("\n");
    let line_repeated = [&lines[..=last_full], &lines[last_full..]]
        .concat()
        .join("\n");
    let damaged = "is cut off or damaged. Copy it again, from BEGIN to END.";

    for (bad, cause) in [
        (good[..200].to_owned(), damaged),
        (line_lost, damaged),
        (line_repeated, damaged),
        (valid_until(1999), "expired on 1999-12-31"),
        (valid_until(2020), "expired on 2020-12-31"),
    ] {
        let fields = json!({"url": URL, "caCertificate": format!("{good}{bad}")});
        let problem = api.post("/v1/webhooks", fields).await.json(422);

        assert_eq!(problem["field"], "caCertificate");
        assert_eq!(
            problem["detail"],
            format!("caCertificate: certificate 2 {cause}")
        );
    }
    assert_eq!(site.count("hookpost.webhooks").await, 0);
}

#[tokio::test]
async fn a_certificate_is_taken_however_it_was_pasted_and_however_long_it_lasts() {
    let site = Site::without_worker().await;
    let api = site.key().await;

    for (year, line_end) in [(2049, "\r\n"), (2050, " "), (9999, "\\n")] {
        let pem = valid_until(year);
        let fields = json!({"url": URL, "caCertificate": pem.replace('\n', line_end)});

        assert_eq!(
            api.post("/v1/webhooks", fields).await.json(201)["caCertificate"],
            pem
        );
    }
}

#[tokio::test]
async fn the_form_says_why_in_each_language() {
    let site = Site::without_worker().await;
    let (link, expired) = (site.link().await, valid_until(2020));
    let fields = [("url", URL), ("ca_certificate", &expired)];

    for (language, text) in [
        ("en", "expired on 2020-12-31."),
        ("de", "am 2020-12-31 abgelaufen"),
    ] {
        let sql = "select hookpost.set_account($1, language => $2)";
        site.row(sql, &[&ACCOUNT, &language]).await;

        link.submit("/webhooks/new", &fields)
            .await
            .expect(422)
            .shows(text);
    }
}

#[tokio::test]
async fn a_stored_certificate_that_has_expired_stays_while_another_is_added() {
    let site = Site::without_worker().await;
    let api = site.key().await;
    let (webhook, _) = site.create_webhook(ACCOUNT, URL, "").await;
    let expired = valid_until(2020);
    site.update_webhook(webhook, json!({"ca_certificate": expired}))
        .await;
    let path = format!("/v1/webhooks/{webhook}");
    let adding = |year| json!({"caCertificate": format!("{expired}{}", valid_until(year))});

    let refused = api.patch(&path, adding(2021)).await.expect(422);

    assert_contains(&refused.text, "certificate 2 expired on 2021-12-31");
    api.patch(&path, adding(2999)).await.expect(200);
}
