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
use crate::model::{Declared, Described, EventType, ExampleRequest, RawJson, Webhook};
use crate::typing::{is_blank, trimmed};

const TYPES_ON_A_PAGE: usize = 20;
/// How much is shown of a type among others, and of one that has the page to itself.
const IN_BRIEF: Room = Room {
    rows: 25,
    json_bytes: 4096,
};
const IN_FULL: Room = Room {
    rows: 300,
    json_bytes: json::MOST_COLOURED_BYTES,
};

struct Room {
    rows: usize,
    json_bytes: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    search: String,
    /// One type, in place of a search.
    event: Option<String>,
    /// From 1.
    page: usize,
}

#[derive(Template)]
#[template(path = "reference.html")]
struct Reference<'a> {
    p: &'a Page,
    search: &'a str,
    is_narrowed: bool,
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

    fn is_alone(&self) -> bool {
        self.types.len() == 1
    }

    fn room(&self) -> Room {
        if self.is_alone() { IN_FULL } else { IN_BRIEF }
    }

    fn fits(&self, json: &RawJson) -> bool {
        json.get().len() <= self.room().json_bytes
    }

    /// Whether more is to be seen of it on its own page.
    fn has_more(&self, declared: &EventType, table: &Option<Table>) -> bool {
        let mut parts = declared.schema.iter().chain(&declared.example);
        !self.is_alone()
            && (table.as_ref().is_some_and(|table| table.is_cut)
                || parts.any(|json| !self.fits(json)))
    }

    /// None for a schema without fields, and for one that is nested too deeply to be read.
    fn table(&self, described: &Described) -> Option<Table> {
        let components = serde_json::from_str(described.components.get()).ok()?;
        Some(Table::of(&components, &described.root, self.room().rows))
            .filter(|table| !table.rows.is_empty())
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
    let matching = declared.iter().filter(|declared| match &wanted.event {
        Some(event) => declared.event == *event,
        None => matches(declared, search),
    });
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
        is_narrowed: !search.is_empty() || wanted.event.is_some(),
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
