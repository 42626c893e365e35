//! The parts of the OpenAPI document that no single route gives.

use serde_json::{Value, json};
use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, ObjectBuilder, OpenApi, Ref, RefOr, Response, Type};

use super::idempotency;
use crate::error::{PROBLEM_JSON, Problem};

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "Webhooks API",
        version = "1",
        description = "Manage an account's webhooks, read their log and catch up on events. \
            Answers may gain fields, and enumerations values."
    ),
    components(schemas(Problem)),
    security(("apiKey" = []))
)]
struct Frame;

pub fn complete(generated: OpenApi) -> Value {
    let mut document = <Frame as utoipa::OpenApi>::openapi().merge_from(generated);
    // That would be the licence of this crate, not of the application's API.
    document.info.license = None;
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("apiKey", bearer.clone());
    components.add_security_scheme("appKey", bearer);
    for item in document.paths.paths.values_mut() {
        if let Some(operation) = &mut item.post {
            add_idempotency(operation);
        }
        let writes = [&mut item.post, &mut item.patch, &mut item.delete];
        for operation in writes.into_iter().flatten() {
            add_problems(operation, true);
        }
        if let Some(operation) = &mut item.get {
            add_problems(operation, false);
        }
    }
    let mut document = json!(document);
    note_what_may_be_empty(&mut document);
    document
}

/// utoipa has no attribute for either of these.
fn note_what_may_be_empty(document: &mut Value) {
    let whole = document.clone();
    let paths = document["paths"].as_object_mut().into_iter().flatten();
    let operations = paths.flat_map(|(_, item)| item.as_object_mut().into_iter().flatten());
    for (_, operation) in operations {
        // No body counts as `{}`.
        let body = operation.pointer("/requestBody/content/application~1json/schema/$ref");
        let schema = body.and_then(|to| whole.pointer(to.as_str()?.strip_prefix('#')?));
        if schema.is_some_and(|schema| schema.get("required").is_none()) {
            operation["requestBody"]["required"] = json!(false);
        }
        if operation["operationId"] == "catch_up" {
            let parameters = operation["parameters"].as_array_mut().into_iter().flatten();
            for parameter in parameters.filter(|parameter| parameter["in"] == "query") {
                parameter["allowEmptyValue"] = json!(true);
            }
        }
    }
}

fn add_idempotency(operation: &mut Operation) {
    let schema = ObjectBuilder::new()
        .schema_type(Type::String)
        .min_length(Some(1))
        .max_length(Some(idempotency::MAX_BYTES));
    let parameter = ParameterBuilder::new()
        .name(idempotency::HEADER)
        .parameter_in(ParameterIn::Header)
        .description(Some(
            "For 24 hours, the same request with this key does nothing and gets the first answer.",
        ))
        .schema(Some(schema));
    let parameters = operation.parameters.get_or_insert_default();
    parameters.push(parameter.build().into());
}

/// Adds the errors that follow from an operation's shape, and gives every error its body.
fn add_problems(operation: &mut Operation, writes: bool) {
    let takes = |place: ParameterIn| {
        let mut parameters = operation.parameters.iter().flatten();
        parameters.any(|given| matches!(given, RefOr::T(given) if given.parameter_in == place))
    };
    let (id, query) = (takes(ParameterIn::Path), takes(ParameterIn::Query));
    let (body, once) = (operation.request_body.is_some(), takes(ParameterIn::Header));
    let problems = [
        (
            "400",
            id || query || body || once,
            "The request cannot be read.",
        ),
        ("401", true, "The key is missing, unknown or revoked."),
        ("403", writes, "The key does not allow this."),
        ("404", id || query || body, "The key reaches no such id."),
        ("413", body || once, "The body is over 64 KiB."),
        ("422", query || body || once, "A value is refused."),
        (
            "429",
            once,
            "Too many answers are kept for idempotency keys.",
        ),
        ("503", true, "It cannot be done right now. Try again."),
    ];
    let responses = &mut operation.responses.responses;
    for (status, _, description) in problems.into_iter().filter(|problem| problem.1) {
        let response = responses.entry(status.to_owned());
        response.or_insert(Response::new(description).into());
    }
    for (_, response) in responses.range_mut("400".to_owned()..) {
        if let RefOr::T(response) = response {
            let content = Content::new(Some(Ref::from_schema_name("Problem")));
            response.content.insert(PROBLEM_JSON.into(), content.into());
        }
    }
}
