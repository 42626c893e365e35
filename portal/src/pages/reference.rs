//! The event reference.

use askama::Template;
use axum::Json;
use axum::http::header::CONTENT_DISPOSITION;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::Query;
use serde::Deserialize;
use url::form_urlencoded::Serializer;

use super::field_table::Table;
use super::page::{Page, Visit, render};
use super::{json, markdown};
use crate::error::Result;
use crate::model::{Declared, Described, ExampleRequest, Webhook};
use crate::typing::{is_blank, trimmed};

const TYPES_ON_A_PAGE: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    search: String,
    /// From 1.
    page: usize,
}

#[derive(Template)]
#[template(path = "reference.html")]
struct Reference<'a> {
    p: &'a Page,
    search: &'a str,
    has_types: bool,
    request: ExampleRequest,
    /// The types that match the search.
    found: Vec<&'a str>,
    /// From 0.
    page: usize,
    /// The versions of each type on this page.
    types: Vec<&'a [Described]>,
    /// Where an example can be sent.
    webhooks: Vec<Webhook>,
}

impl Reference<'_> {
    fn link_to_page(&self, page: usize) -> String {
        let query = Serializer::new(String::new())
            .extend_pairs([("search", self.search), ("page", &(page + 1).to_string())])
            .finish();
        format!("events?{query}")
    }

    /// To the page that has this one of `found`.
    fn link_to_type(&self, index: usize) -> String {
        let page = Some(index / TYPES_ON_A_PAGE).filter(|page| *page != self.page);
        let page = page.map(|page| self.link_to_page(page));
        format!("{}#event-{}", page.unwrap_or_default(), self.found[index])
    }

    fn has_next_page(&self) -> bool {
        (self.page + 1) * TYPES_ON_A_PAGE < self.found.len()
    }

    /// None for a schema without fields, and for one that is nested too deeply to be read.
    fn table(&self, described: &Described) -> Option<Table> {
        let components = serde_json::from_str(described.components.get()).ok()?;
        Some(Table::of(&components, &described.root)).filter(|table| !table.rows.is_empty())
    }
}

/// Whether each word is in the type's name or description.
fn matches(declared: &Declared, search: &str) -> bool {
    let description = declared.description.as_deref().unwrap_or_default();
    let text = format!("{} {description}", declared.event).to_lowercase();
    let mut words = search
        .split(is_blank)
        .map(|word| word.trim_matches(['*', '"', '\'']));
    words.all(|word| text.contains(&word.to_lowercase()))
}

pub async fn show(p: Visit, Query(wanted): Query<Wanted>) -> Result<Response> {
    let (declared, search) = (p.access.declared().await?, trimmed(&wanted.search));
    let matching = declared.iter().filter(|declared| matches(declared, search));
    let mut found = Vec::from_iter(matching.map(|declared| declared.event.as_str()));
    found.dedup();
    let page = wanted
        .page
        .min(found.len().div_ceil(TYPES_ON_A_PAGE))
        .saturating_sub(1);
    let shown = found.chunks(TYPES_ON_A_PAGE).nth(page).unwrap_or_default();
    let described = p.access.reference(shown).await?;
    render(&Reference {
        p: &p,
        search,
        has_types: !declared.is_empty(),
        request: p.access.example_request().await?,
        found,
        page,
        types: described
            .chunk_by(|a, b| a.declared.event == b.declared.event)
            .collect(),
        webhooks: match p.may_repair() {
            true => p.access.webhooks().await?,
            false => Vec::new(),
        },
    })
}

pub async fn download(p: Visit) -> Result<Response> {
    let document = p.access.event_document().await?;
    let disposition = (CONTENT_DISPOSITION, r#"attachment; filename="events.json""#);
    Ok(([disposition], Json(document)).into_response())
}
