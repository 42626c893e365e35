//! Declaring event types: the list, the strict setting, examples in tests and the OpenAPI export.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{App, Database, Role, Scratch, Sql, finish, tool};

async fn declare(db: &Sql, event: &str, version: &str, schema: Value, example: Value) -> bool {
    let sql = "select hookpost.declare_event_type($1, 'What happened.', $3, $4, version => $2)";
    db.one(sql, &[&event, &version, &schema, &example]).await
}

async fn declared(db: &Sql) -> Vec<String> {
    let sql = "select event || ' ' || version from hookpost.event_types order by 1";
    db.all(sql, &[]).await
}

#[tokio::test]
async fn types_are_declared_replaced_listed_and_deleted() {
    let db = Database::migrated().await;
    let app = db.connect(Role::App).await;

    assert!(declare(&app, " a.made\r\n", "1", json!({}), json!(1)).await);
    assert!(!declare(&app, "a.made", "1", json!({}), json!(1)).await);
    assert!(declare(&app, "a.made", "1", json!({}), json!(2)).await);
    for (event, version) in [("a.made", "2"), ("a.made", "3"), ("b.made", "1")] {
        declare(&app, event, version, Value::Null, Value::Null).await;
    }

    let examples = "select example from hookpost.event_types where example is not null";
    assert_eq!(app.all::<Value>(examples, &[]).await, [json!(2)]);
    app.run("select hookpost.delete_event_type('a.made', '2')")
        .await;
    assert_eq!(declared(&app).await, ["a.made 1", "a.made 3", "b.made 1"]);
    app.run("select hookpost.delete_event_type('a.made')").await;
    assert_eq!(declared(&app).await, ["b.made 1"]);
    let unknown = app
        .refusal("select hookpost.delete_event_type('a.made')", &[])
        .await;
    assert_eq!(unknown.code().code(), "P0002");
}

#[tokio::test]
async fn a_bad_declaration_is_refused_with_its_cause() {
    let db = Database::migrated().await;
    for (arguments, message) in [
        ("'größe.neu'", "event: \"größe.neu\" is not an event type"),
        ("'hookpost.mine'", "event: hookpost.mine is reserved"),
        ("'a', version => ' '", "version: must not be null or empty"),
        (
            "'a', repeat('x', 10001)",
            "description: is 10001 characters",
        ),
        (r#"'a', schema => '"{}"'"#, "schema: must be a JSON object"),
        (
            r#"'a', schema => '{"$ref": "https://example.com/a.json"}'"#,
            "schema: the $ref",
        ),
        (
            r##"'a', schema => '{"anyOf": [{"$ref": "#/$defs/Gone"}]}'"##,
            "schema: the $ref",
        ),
        (
            r#"'a', schema => '{"properties": {"type": {"items": {"anyOf": [{"type": ["null", "String"]}]}}}}'"#,
            "schema: \"String\" is not a type",
        ),
        (
            "'a', example => to_jsonb(repeat('x', 65536))",
            "example: is over its limit",
        ),
    ] {
        let sql = format!("select hookpost.declare_event_type({arguments})");
        let refusal = db.refusal(&sql, &[]).await;
        assert_eq!(refusal.code().code(), "22023", "{refusal}");
        assert!(refusal.message().starts_with(message), "{refusal}");
    }
}

#[tokio::test]
async fn the_strict_setting_reaches_open_sessions_and_accounts_without_webhooks() {
    let db = Database::migrated().await;
    let app = db.connect(Role::App).await;
    let emit = "select hookpost.emit('acme', $1, '{}', version => $2)";
    declare(&app, "a.made", "1", Value::Null, Value::Null).await;
    app.row(emit, &[&"a.typo", &"1"]).await;

    db.run("update hookpost.settings set strict_event_types = true")
        .await;

    app.row(emit, &[&"a.made", &"1"]).await;
    let refusal = app.refusal(emit, &[&"a.typo", &"1"]).await;
    assert_eq!(
        (refusal.code().code(), refusal.message()),
        ("22023", "event: a.typo is not declared")
    );
    let refusal = app.refusal(emit, &[&"a.made", &"2"]).await;
    assert_eq!(
        refusal.message(),
        "version: \"2\" is not a declared version of a.made"
    );
    assert!(refusal.hint().unwrap().starts_with("Its versions are 1. "));
    let delete = "select hookpost.delete_event_type('a.made', '2')";
    assert_eq!(
        app.refusal(delete, &[]).await.message(),
        "event: \"a.made\" is not declared in version \"2\". It is in 1"
    );

    db.run("update hookpost.settings set brand = 'Other'").await;
    app.refusal(emit, &[&"a.typo", &"1"]).await;
    db.run("update hookpost.settings set strict_event_types = null")
        .await;
    app.row(emit, &[&"a.typo", &"1"]).await;
}

#[tokio::test]
async fn a_test_event_carries_a_declared_example() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    declare(&app, "a.made", "1", Value::Null, Value::Null).await;
    declare(&app, "a.made", "2", Value::Null, json!({"note": null})).await;
    let send = "select hookpost.send_test($1, example_of => $2, version => $3)";

    app.row(send, &[&webhook.id, &"a.made", &None::<&str>])
        .await;

    let body = webhook.first_request().await.json();
    assert_eq!(body["event"], "webhook.test");
    assert_eq!(
        body["data"],
        json!({"message": "This is a test event.", "event": "a.made", "version": "2", "example": {"note": null}})
    );
    for (event, code) in [("a.made", "55000"), ("a.typo", "P0002")] {
        let refusal = app.refusal(send, &[&webhook.id, &event, &"1"]).await;
        assert_eq!(refusal.code().code(), code);
    }
}

#[tokio::test]
async fn the_openapi_export_gives_types_that_fit_a_real_request() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    let entry = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": "https://example.com/entry",
        "type": "object",
        "required": ["minutes"],
        "properties": {
            "minutes": {"type": "integer"},
            "type": {"type": ["object", "null"], "examples": [{"type": "billable"}]},
            "user": {"$ref": "#/$defs/User"},
            "parts": {"type": "array", "items": {"$ref": "#"}},
        },
        "$defs": {"User": {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}}},
    });
    let older_draft =
        json!({"$ref": "#/definitions/User", "definitions": {"User": {"type": "boolean"}}});
    declare(&app, "entry.made", "1", entry, json!({"minutes": 5})).await;
    declare(&app, "entry.made", "2 (beta)", older_draft, Value::Null).await;
    // As Pydantic writes a tagged union.
    let union = json!({
        "oneOf": [{"$ref": "#/$defs/Card"}, {"$ref": "#/$defs/Cash"}],
        "discriminator": {"propertyName": "by", "mapping": {"card": "#/$defs/Card", "cash": "#/$defs/Cash"}},
        "$defs": {
            "Card": {"type": "object", "required": ["by"], "properties": {"by": {"const": "card"}, "last4": {"type": "string"}}},
            "Cash": {"type": "object", "required": ["by"], "properties": {"by": {"const": "cash"}}},
        },
    });
    declare(&app, "paid", "1", union, Value::Null).await;
    for (event, kind) in [("a/b", "string"), ("a:b", "number"), ("a_b", "null")] {
        declare(&app, event, "1", json!({"type": kind}), Value::Null).await;
    }
    app.run("select hookpost.declare_event_type('bare', 'Ends */ a comment.')")
        .await;
    app.emit("entry.made").await;
    let request = webhook.first_request().await;

    let reader = app.connect(Role::App).await;
    let document: Value = reader.one("select hookpost.openapi()", &[]).await;

    let post = &document["webhooks"]["entry.made"]["post"];
    for header in post["parameters"].as_array().unwrap() {
        request.header(header["name"].as_str().unwrap());
    }
    let examples = &post["requestBody"]["content"]["application/json"]["examples"];
    assert_eq!(
        examples["entry.made.v1"]["value"]["data"],
        json!({"minutes": 5})
    );

    let usage = r#"
        import type { webhooks } from "./events.js";
        type Body<T extends keyof webhooks> = webhooks[T]["post"]["requestBody"]["content"]["application/json"];
        export function read(body: Body<keyof webhooks>): string | undefined {
          if (body.event === "a/b") return body.data;
          if (body.event === "a:b") return body.data.toFixed();
          if (body.event === "paid" && body.data.by === "card") return body.data.last4;
          if (body.event === "webhook.test") return body.data.message;
          if (body.event !== "entry.made") return;
          if (body.version === "1") return body.data.parts?.[0]?.user?.name;
          // @ts-expect-error The other version's data is a boolean.
          return body.data;
        }
    "#;
    check_typescript(&document, &format!("{usage}read({});", request.text())).await;
}

#[tokio::test]
async fn the_guides_command_gives_python_models_that_read_a_real_request() {
    let app = App::start().await;
    let webhook = app.webhook_answering(200).await;
    let schema = json!({"properties": {"minutes": {"type": "integer"}, "user": {"$ref": "#/$defs/User"}}, "$defs": {"User": {"type": "object"}}});
    for event in ["invoice.paid", "a:b/c"] {
        declare(&app, event, "1", schema.clone(), Value::Null).await;
    }
    app.emit("invoice.paid").await;
    let (directory, tools) = (
        Scratch::default(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join(".tools/python/bin"),
    );
    let document: Value = app.one("select hookpost.openapi()", &[]).await;
    fs::write(directory.join("openapi.json"), document.to_string()).unwrap();
    let guide = include_str!("../../../docs/guides/event-reference.md");
    let arguments = guide
        .lines()
        .find_map(|line| line.strip_prefix("datamodel-codegen "))
        .unwrap();

    let mut generate = Command::new(tools.join("datamodel-codegen"));
    generate.args(arguments.split(' ')).current_dir(&*directory);
    finish(generate).await.success();

    let read = "import sys, models; print(models.InvoicePaidV1.model_validate_json(sys.argv[1]).data.minutes)";
    let mut python = Command::new(tools.join("python"));
    python
        .args(["-c", read, webhook.first_request().await.text()])
        .current_dir(&*directory);
    assert_eq!(finish(python).await.success().trim(), "90");
}

/// Generates `events.ts` from the document, and compiles a program that uses it.
pub async fn check_typescript(document: &Value, program: &str) {
    let directory = Scratch::default();
    fs::write(directory.join("openapi.json"), document.to_string()).unwrap();
    fs::write(directory.join("use.ts"), program).unwrap();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    finish(Command::new(root.join("scripts/node-setup")))
        .await
        .success();
    for (program, arguments) in [
        ("openapi-typescript", "openapi.json --output events.ts"),
        (
            "tsc",
            "--noEmit --strict --lib es5 --module nodenext use.ts",
        ),
    ] {
        let mut node = Command::new(tool("node"));
        node.arg(root.join("node_modules/.bin").join(program))
            .args(arguments.split(' '))
            .current_dir(&*directory);
        finish(node).await.success();
    }
}

#[tokio::test]
async fn declaring_again_after_an_upgrade_makes_the_documents_parts_and_reports_no_change() {
    let app = App::without_worker().await;
    let declare = r#"select hookpost.declare_event_type('a', schema => '{"type": "object"}')"#;
    app.run(declare).await;
    app.run("update hookpost_private.event_types set components = null")
        .await;

    assert!(!app.one::<bool>(declare, &[]).await);

    assert_eq!(
        app.count("hookpost_private.event_types where components is null")
            .await,
        0
    );
}
