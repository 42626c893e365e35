//! Declared JSON Schemas in the OpenAPI document, as a validator and a code generator read them.

use boon::{Compiler, Draft, Schemas};
use serde_json::{Value, json};

use super::reference::check_typescript;
use crate::portal::site::Site;
use crate::support::{App, Database, Role, warnings_of};

/// Declares the schema, and returns the warnings.
async fn declare(db: &Database, event: &str, schema: &Value) -> Vec<String> {
    let sql = "select hookpost.declare_event_type($1, schema => $2)";
    let warnings = warnings_of(db, sql, &[&event, schema]).await;
    warnings.iter().map(|w| w.message().to_owned()).collect()
}

/// Whether the schema at `fragment` of the document accepts each value.
fn verdicts(document: &Value, fragment: &str, values: &[Value]) -> Vec<bool> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.set_default_draft(Draft::V2020_12);
    compiler
        .add_resource("urn:document", document.clone())
        .unwrap();
    let schema = compiler.compile(&format!("urn:document#{fragment}"), &mut schemas);
    let schema = schema.unwrap_or_else(|error| panic!("{error:#}"));
    values
        .iter()
        .map(|value| schemas.validate(value, schema).is_ok())
        .collect()
}

/// The document, once each component has been found to be a valid schema with a valid name.
async fn valid_document(db: &Database) -> Value {
    let document: Value = db.one("select hookpost.openapi()", &[]).await;
    let rules = json!({
        "propertyNames": {"pattern": "^[a-zA-Z0-9._-]+$"},
        "additionalProperties": {"$ref": "https://json-schema.org/draft/2020-12/schema"},
    });
    let components = &document["components"]["schemas"];
    assert_eq!(
        verdicts(&rules, "", std::slice::from_ref(components)),
        [true],
        "{components:#}"
    );
    document
}

fn data_of(event: &str) -> String {
    format!("/components/schemas/{event}.v1.data")
}

#[tokio::test]
async fn a_valid_schema_means_the_same_in_the_document() {
    let db = Database::migrated().await;
    // Each has a name, a schema, a value that fits it and one that does not.
    let cases: Vec<(String, Value, Value, Value)> =
        serde_json::from_str(include_str!("schemas.json")).unwrap();

    for (name, schema, ..) in &cases {
        assert_eq!(declare(&db, name, schema).await, [""; 0], "{name}");
    }

    let document = valid_document(&db).await;
    for (name, schema, good, bad) in cases {
        let values = [good, bad];
        assert_eq!(verdicts(&schema, "", &values), [true, false], "{name}");
        assert_eq!(
            verdicts(&document, &data_of(&name), &values),
            [true, false],
            "{name}"
        );
    }
    let usage = r#"
        import type { components } from "./events.js";
        type Schemas = components["schemas"];
        export const encoded: Schemas["encoded.v1.data"]["c"] = 1;
        export const nested: Schemas["nested.v1.data.A"] = { b: 1 };
        // @ts-expect-error The anchor names a number.
        export const anchor: Schemas["anchor.v1.data"] = { a: "1" };
        // @ts-expect-error So does the pointer.
        export const intoArrays: Schemas["intoArrays.v1.data"] = { b: "1" };
    "#;
    check_typescript(&document, usage).await;
}

#[tokio::test]
async fn data_in_a_schema_is_kept_whatever_keys_it_has() {
    let db = Database::migrated().await;
    let data =
        json!({"$ref": "#/$defs/A", "a": {"$ref": "elsewhere.json", "$id": "x", "required": 1}});
    let schema = json!({
        "const": data, "enum": [data, "#/$defs/A"], "default": data, "examples": [data], "example": data,
        "description": "#/$defs/A", "x-note": "#/$defs/A",
        "properties": {"$ref": {"type": "string"}, "$id": true, "$defs": {}},
    });

    assert_eq!(declare(&db, "a", &schema).await, [""; 0]);

    let document = valid_document(&db).await;
    assert_eq!(document.pointer(&data_of("a")), Some(&schema));
}

#[tokio::test]
async fn a_malformed_part_is_named_in_a_warning_and_left_out() {
    let db = Database::migrated().await;
    let cases = [
        (json!({"required": "id"}), "/required must be a list"),
        (json!({"required": true}), "/required must be a list"),
        (
            json!({"required": ["a", "a"]}),
            "/required must be a list of different",
        ),
        (json!({"properties": []}), "/properties must be an object"),
        (
            json!({"properties": {"a/b": "string"}}),
            "/properties/a~1b must be a schema",
        ),
        (json!({"$defs": {"A": 1}}), "/$defs/A must be a schema"),
        (json!({"items": null}), "/items must be a schema"),
        (json!({"anyOf": []}), "/anyOf must be a list"),
        (
            json!({"oneOf": {"type": "string"}}),
            "/oneOf must be a list",
        ),
        (
            json!({"not": {"type": "String"}}),
            "/not/type must be a type",
        ),
        (json!({"type": []}), "/type must be a type"),
        (json!({"enum": "a"}), "/enum must be a list"),
        (
            json!({"minLength": "1"}),
            "/minLength must be a whole number",
        ),
        (json!({"maximum": "9"}), "/maximum must be a number"),
        (
            json!({"multipleOf": 0}),
            "/multipleOf must be a number above",
        ),
        (
            json!({"description": null}),
            "/description must be a string",
        ),
        (
            json!({"dependentRequired": {"a": "b"}}),
            "/dependentRequired must be",
        ),
        (json!({"discriminator": "by"}), "/discriminator must be"),
        (
            json!({"externalDocs": {"url": "/", "title": "x"}}),
            "/externalDocs must be",
        ),
        (json!({"$ref": 1}), "/$ref must be a string"),
        (
            json!({"$ref": "#/type"}),
            "/$ref points to something that is not",
        ),
        (
            json!({"$ref": "#/properties/p"}),
            "/$ref leads into a circle",
        ),
    ];

    for (n, (part, cause)) in cases.iter().enumerate() {
        let schema = json!({"type": "object", "properties": {"p": part}});
        let warnings = declare(&db, &format!("e{n}"), &schema).await;
        let start = format!("schema: #/properties/p{cause}");
        assert!(
            matches!(&warnings[..], [one] if one.starts_with(&start)),
            "{part}: {warnings:?}"
        );
    }
    let deep = (0..600).fold("{}".to_owned(), |inner, _| format!(r#"{{"not": {inner}}}"#));
    let sql = "select hookpost.declare_event_type('deep', schema => $1::text::jsonb)";
    let warnings = warnings_of(&db, sql, &[&deep]).await;
    assert!(warnings[0].message().ends_with("is nested too deeply"));
    db.run("select hookpost.openapi(); select hookpost.delete_event_type('deep')")
        .await;

    let document = valid_document(&db).await;
    for n in 0..cases.len() {
        let data = data_of(&format!("e{n}"));
        assert_eq!(
            verdicts(&document, &data, &[json!({}), json!(1)]),
            [true, false]
        );
    }
    check_typescript(&document, r#"export type { webhooks } from "./events.js";"#).await;
}

#[tokio::test]
async fn nullable_allows_null_in_the_document_and_nothing_else() {
    let db = Database::migrated().await;
    let text = json!({"$ref": "#/$defs/Text"});
    let parts = [
        json!({"type": "string"}),
        json!({"type": ["string", "null"]}),
        json!({"type": "string", "enum": ["a"]}),
        json!({"const": "a"}),
        json!({"type": "string", "allOf": [text]}),
        json!({"anyOf": [text], "description": "Either."}),
        text,
    ];

    for (n, mut part) in parts.into_iter().enumerate() {
        part["nullable"] = json!(true);
        let schema = json!({"properties": {"p": part, "nullable": {"type": "string", "nullable": false}}, "$defs": {"Text": {"type": "string"}}});
        declare(&db, &format!("e{n}"), &schema).await;

        let values = [
            json!({"p": null}),
            json!({"p": "a"}),
            json!({"p": 1}),
            json!({"nullable": null}),
        ];
        let document = valid_document(&db).await;
        assert_eq!(
            verdicts(&document, &data_of(&format!("e{n}")), &values),
            [true, true, false, false],
            "{part}"
        );
    }
}

#[tokio::test]
async fn a_schema_is_rewritten_once_for_each_change() {
    let db = Database::migrated().await;
    let rewritten = async || {
        let superuser = db.connect(Role::Superuser).await;
        superuser
            .run("begin; set track_functions = 'pl'; select hookpost.openapi()")
            .await;
        let calls =
            "select pg_stat_get_xact_function_calls('hookpost_private.data_components'::regproc)";
        // That of `webhook.test` is not stored.
        superuser.one::<i64>(calls, &[]).await - 1
    };

    for kind in ["string", "number"] {
        declare(&db, "a", &json!({"type": kind})).await;

        assert_eq!(
            valid_document(&db).await.pointer(&data_of("a")).unwrap()["type"],
            kind
        );
        assert_eq!(rewritten().await, 0);
    }
    db.run("update hookpost_private.event_types set components = null")
        .await;
    assert_eq!(rewritten().await, 1);
    let site = Site::of(App::on(db).await).await;
    let served = site
        .key()
        .await
        .get("/v1/event-types/openapi.json")
        .await
        .json(200);
    assert_eq!(served, valid_document(&site).await);
    assert_eq!(
        site.count("hookpost_private.event_types where components is null")
            .await,
        0
    );
}
