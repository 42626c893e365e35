//! A refusal in German names its cause, as one in English does.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::site::Site;
use crate::support::ACCOUNT;

#[tokio::test]
async fn each_cause_has_words_of_its_own() {
    let site = Site::without_worker().await;
    site.run("select hookpost.set_account('acme', language => 'de')")
        .await;
    let link = site.link_with(ACCOUNT, "actor => 'jo'").await;
    let (long, many) = (
        "x".repeat(9000),
        String::from_iter((0..21).map(|n| format!("H{n}: 1\n"))),
    );

    for (field, value, cause) in [
        ("url", "example.com", "muss mit https:// beginnen"),
        ("url", "https://example.com/a b", "enthält ein Leerzeichen"),
        ("url", "https://me:pw@example.com", "Benutzernamen"),
        ("url", "https://example.com:0", "Der Port"),
        (
            "url",
            "https://10.0.0.5",
            "10.0.0.5 ist nicht aus dem Internet",
        ),
        ("url", "https://a..b", "„a..b“ ist weder"),
        ("url", "https://xn--a.example", "kein gültiger Punycode"),
        ("url", "https://example.com/a\u{200e}b", "U+200E"),
        ("url", &long, "länger als 2048"),
        ("description", "a\0b", "Nullzeichen"),
        ("other_events", "größe", "„größe“ ist weder"),
        ("filter", "[1]", "muss ein JSON-Objekt"),
        ("filter", r#"{"a": [1]}"#, "Eine Liste kann nur"),
        (
            "filter",
            r#"{"a": {"$regex": "b"}}"#,
            "„$regex“ ist kein Operator",
        ),
        ("filter", r#"{"a": {"$in": 1}}"#, "$in braucht eine Liste"),
        ("batch_size", "501", "von 1 bis 500"),
        ("batch_size", "1.000", "nur mit Ziffern"),
        ("batch_wait", "301", "0 bis 300 Sekunden"),
        ("batch_wait", "1,5", "Zahl von Sekunden"),
        ("headers", "Host: a", "„Host“ setzt die Anfrage selbst"),
        ("headers", "X A: 1", "„X A“ ist kein gültiger"),
        ("headers", "X-A: ü", "Der Wert von „X-A“"),
        ("headers", "X-A: 1\nx-a: 2", "kommt zweimal vor"),
        ("headers", &many, "höchstens 20"),
        ("template", &format!("\"{long}\""), "größer als 8 KiB"),
        ("template", r#""{{event.type}}""#, "{{event.type}} kann nie"),
        ("template", r#""{{{data}}}""#, "ist kein Platzhalter"),
        ("scope", "write", "Token-URL:</strong> Sie muss"),
        ("ca_certificate", "MIIB", "Es fehlt die Zeile"),
    ] {
        let mut fields = vec![(field, value)];
        fields.extend((field != "url").then_some(("url", "https://example.com")));

        link.submit("/webhooks/new", &fields)
            .await
            .expect(422)
            .shows(cause);
    }
}

#[test]
fn every_reason_that_sql_gives_is_known_to_the_portal() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap();
    let known = read("portal/src/pages/text/refusals.rs") + &read("portal/src/error.rs");
    let files = read("sql/load_order.txt");
    let sql = String::from_iter(
        files
            .lines()
            .filter(|line| line.ends_with(".sql"))
            .map(|file| read(&format!("sql/{file}"))),
    );

    let calls = ["refuse_for('", "refuse_by_setting('"]
        .into_iter()
        .flat_map(|call| sql.split(call).skip(1));
    let reasons = BTreeSet::from_iter(calls.map(|rest| rest.split('\'').next().unwrap()));

    assert!(reasons.len() > 25);
    // One that ends with an underscore is the start of several.
    let is_known = |reason: &str| {
        known.contains(&format!(
            "\"{reason}{}",
            if reason.ends_with('_') { "" } else { "\"" }
        ))
    };
    assert_eq!(reasons.iter().find(|reason| !is_known(reason)), None);
}
