//! The event reference.

use askama::Template;
use axum::Json;
use axum::http::header::CONTENT_DISPOSITION;
use axum::response::{IntoResponse, Response};

use super::format::indented;
use super::page::{Page, Visit, render};
use crate::error::Result;
use crate::model::EventType;

#[derive(Template)]
#[template(path = "reference.html")]
struct Reference<'a> {
    p: &'a Page,
    types: Vec<EventType>,
}

pub async fn show(p: Visit) -> Result<Response> {
    let types = p.access.event_types().await?;
    render(&Reference { p: &p, types })
}

pub async fn download(p: Visit) -> Result<Response> {
    let document = p.access.event_document().await?;
    let disposition = (CONTENT_DISPOSITION, r#"attachment; filename="events.json""#);
    Ok(([disposition], Json(document)).into_response())
}
