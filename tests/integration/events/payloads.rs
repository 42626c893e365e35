//! `data` arrives compact, and with every value that `jsonb` holds.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{App, assert_contains, by_hand, samples};

const EMIT: &str = "select hookpost.emit('acme', 'a', $1::text::jsonb)";

fn data_of(body: &str) -> &str {
    &body[body.find(r#","data":"#).unwrap() + 8..body.len() - 1]
}

fn without_spaces_outside_strings(json: &str) -> String {
    let (mut in_string, mut is_escaped) = (false, false);
    let keep = |&c: &char| {
        in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        in_string || c != ' '
    };
    json.chars().filter(keep).collect()
}

#[tokio::test]
async fn every_value_arrives_exact() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    let nested = format!("{}null{}", r#"[{"a":"#.repeat(500), "}]".repeat(500));
    let cases = [
        r#"{"id":1152921506151679042,"note":null,"text":"a, b: \"c\" \\ ü 😀"}"#,
        "[1.10,-0.000000000000000000000000000001,123456789012345678901234567890123456789]",
        r#"{"":{},"a":[null,[]],"a: null":": null -0e0 \n\u0001"}"#,
        "null",
        r#""text""#,
        &nested,
    ];

    for (index, data) in cases.into_iter().enumerate() {
        app.row(EMIT, &[&data]).await;
        let request = &webhook.wait_for_requests(index + 1).await[index];
        assert_eq!(data_of(request.text()), data);
    }
}

#[tokio::test]
async fn any_document_is_sent_as_jsonb_prints_it_less_the_spaces() {
    let (app, ..) = by_hand().await;
    let text = r#"(: null|null|-0e0|-0e|[0-9]|, |: | |"|\\|[\x01-\x1f\x7f]|[{}\[\]]|\PC){0,6}"#;
    let quoted = text.prop_map(|text| json!(text).to_string()).boxed();
    let leaf = prop_oneof![
        "null|null|true|false",
        r"-?(0|[1-9][0-9]{0,40})(\.[0-9]{1,30})?([eE][+-]?[0-9]{1,2})?",
        quoted.clone(),
    ];
    let document = leaf.prop_recursive(5, 40, 6, move |inner| {
        let member = (quoted.clone(), inner.clone()).prop_map(|(k, v)| format!("{k} : {v}"));
        prop_oneof![
            prop::collection::vec(inner, 0..6).prop_map(|all| format!("[{}]", all.join(" ,\n"))),
            prop::collection::vec(member, 0..6).prop_map(|all| format!("{{{}}}", all.join(", "))),
        ]
    });
    let documents = samples(document, 1000);

    let sql = "select hookpost.emit('acme', 'a', data::jsonb, event_id => n::text)
               from unnest($1::text[]) with ordinality d (data, n)";
    app.rows(sql, &[&documents]).await;

    let sql = "select body, ($1::text[])[event_id::integer]::jsonb::text from hookpost.deliveries";
    let rows = app.rows(sql, &[&documents]).await;
    assert_eq!(rows.len(), documents.len());
    for row in rows {
        assert_eq!(
            data_of(row.get(0)),
            without_spaces_outside_strings(row.get(1))
        );
    }
}

#[tokio::test]
async fn data_of_one_mebibyte_as_sent_arrives_and_a_byte_more_is_refused() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    // With the spaces that `jsonb` prints, this is half as long again.
    let data = |last| format!("[{}{last}]", "1,".repeat((1 << 19) - 2));

    app.row(EMIT, &[&data("10")]).await;
    let refusal = app.refusal(EMIT, &[&data("100")]).await;

    assert_eq!(data_of(webhook.first_request().await.text()).len(), 1 << 20);
    assert_eq!(
        refusal.message(),
        "data: is over its limit of 1 MiB as sent"
    );
}

#[tokio::test]
async fn short_data_that_prints_long_is_refused() {
    let (app, ..) = by_hand().await;

    // Printed, the second would be past the 1 GB that a text can hold.
    for count in [100, 20_000] {
        let data = format!("[{}]", vec!["1e100000"; count].join(","));
        assert_contains(app.refusal(EMIT, &[&data]).await.message(), "1 MiB as sent");
    }
}

#[tokio::test]
async fn the_envelopes_own_fields_stay_text() {
    let app = App::start().await;
    let odd = "a\"b\\c, ü: 😀";
    let webhook = app.webhook_with(odd, 200, "").await;

    let sql =
        "select hookpost.emit($1, 'a', '{}', event_id => $1, version => $1, resource_url => $1)";
    app.row(sql, &[&odd]).await;

    let body = webhook.first_request().await.json();
    for field in ["accountId", "version", "resourceUrl"] {
        assert_eq!(body[field], Value::from(odd));
    }
}

#[tokio::test]
async fn a_claim_has_four_mebibytes_of_payloads_at_most() {
    let app = App::without_worker().await;
    for account in 1..=10 {
        app.webhook_with(&account.to_string(), 200, "").await;
    }
    app.run(
        "select hookpost.emit(account, 'a', to_jsonb(repeat('x', 1048570))) from hookpost.webhooks",
    )
    .await;
    let worker = app.manual_worker().await;

    for count in [4, 4, 2] {
        assert_eq!(worker.claim_once().await.len(), count);
    }
}
