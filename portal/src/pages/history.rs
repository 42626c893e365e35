//! A webhook's history.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use axum_extra::extract::Query;
use serde::Deserialize;

use super::changes::Value;
use super::page::{Id, Page, Visit, render};
use crate::error::Result;
use crate::model::{ChangePage, ChangeQuery, Webhook};

const PAGE_SIZE: i32 = 50;

#[derive(Deserialize)]
pub struct Paging {
    cursor: Option<String>,
}

#[derive(Template)]
#[template(path = "history.html")]
struct History<'a> {
    p: &'a Page,
    webhook: Webhook,
    is_first_page: bool,
    page: ChangePage,
}

pub async fn show(
    p: Visit,
    Path(Id { id }): Path<Id>,
    Query(Paging { cursor }): Query<Paging>,
) -> Result<Response> {
    let limit = Some(PAGE_SIZE);
    render(&History {
        p: &p,
        webhook: p.access.webhook(id).await?,
        is_first_page: cursor.is_none(),
        page: p.access.changes(id, ChangeQuery { cursor, limit }).await?,
    })
}
