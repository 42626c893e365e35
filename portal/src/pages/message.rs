//! The page that says why there is no other, and keeps what a form held.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::page::{Page, render};
use super::submission::Submission;
use super::text::Text;
use crate::error::{Error, Kind, Reason};
use crate::model::Standing;

#[derive(Template)]
#[template(path = "message.html")]
struct Message<'a> {
    p: &'a Page,
    title: &'a str,
    advice: &'a str,
    /// What was typed or ticked, by label.
    input: Vec<(&'static str, String)>,
    /// The form, if the same may succeed later.
    retry: Option<&'a Submission>,
}

pub fn draw(p: &Page, error: &Error, form: &Submission) -> Response {
    let t = p.t.forms;
    let (title, advice) = match error.kind {
        Kind::Unauthorized if p.session.standing == Standing::Expired => (t.expired, t.new_link),
        Kind::Unauthorized if p.session.standing == Standing::Orphaned => {
            (t.orphaned, t.orphaned_advice)
        }
        Kind::Unauthorized => (t.invalid_link, t.new_link),
        Kind::Forbidden => (t.forbidden, t.forbidden_advice),
        Kind::NotFound => (t.not_found, t.not_found_advice),
        Kind::NotPossibleNow if error.reason == Some(Reason::LostSecrets) => {
            (t.not_now, t.lost_secrets_advice)
        }
        Kind::NotPossibleNow => (t.not_now, t.not_now_advice),
        Kind::RateLimited => (t.not_now, t.too_many_tests),
        Kind::BodyTooLarge => (t.bad_request, t.too_large_advice),
        Kind::Internal | Kind::Unavailable => (t.outage, t.outage_advice),
        _ => (t.bad_request, t.bad_request_advice),
    };
    let status = match error.kind {
        // A 401 would have to name a way of signing in.
        Kind::Unauthorized => StatusCode::FORBIDDEN,
        kind => kind.status(),
    };
    let may_pass = matches!(
        error.kind,
        Kind::Internal | Kind::Unavailable | Kind::RateLimited
    );
    let message = Message {
        p,
        title,
        advice,
        input: input(form, p.t),
        retry: Some(form).filter(|form| may_pass && !form.fields.is_empty()),
    };
    (status, render(&message)).into_response()
}

fn input(form: &Submission, t: &Text) -> Vec<(&'static str, String)> {
    let labels = [
        ("url", t.forms.url),
        ("region", t.destinations.region),
        ("event_bus", t.destinations.event_bus),
        ("endpoint", t.destinations.endpoint),
        ("access_key_id", t.destinations.access_key_id),
        ("role_arn", t.destinations.role_arn),
        ("description", t.forms.description),
        ("event", t.forms.event_types),
        ("other_events", t.forms.other_events),
        ("filter", t.forms.filter),
        ("remove_header", t.forms.headers_to_remove),
        ("headers", t.forms.add_headers),
        ("signing", t.forms.scheme_name),
        ("rate_limit", t.forms.rate_limit),
        ("ready_template", t.options.ready_template),
        ("template", t.options.template),
        ("version", t.options.version),
        ("batch_size", t.destinations.batch_size),
        ("batch_wait", t.destinations.batch_wait),
        ("token_url", t.options.token_url),
        ("client_id", t.options.client_id),
        ("scope", t.options.scope),
        ("audience", t.options.audience),
        ("resource", t.options.resource),
        ("ca_certificate", t.options.ca_certificate),
        ("name", t.forms.name),
        ("since", t.from),
        ("until", t.until),
        ("events", t.forms.event_types),
    ];
    let values_of = |wanted| {
        let fields = form.fields.iter().filter(|(name, _)| name == wanted);
        let values: Vec<_> = fields.map(|(_, value)| value.as_str()).collect();
        values.join(", ")
    };
    let input = labels.map(|(name, label)| (label, values_of(name)));
    input
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .collect()
}
