//! What every page knows about its visitor.

use std::sync::Arc;

use askama::Template;
use askama::filters::Safe;
use axum::Extension;
use axum::extract::Query;
use axum::http::header;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde::Deserialize;
use uuid::Uuid;

use super::submission::ONCE;
use super::text::{ENGLISH, GERMAN, Text};
use crate::access::Access;
use crate::error::{Error, Result};
use crate::model::{Rights, Session, Standing};
use crate::state::Portal;

pub type Visit = Extension<Arc<Page>>;

pub struct Page {
    pub access: Access,
    pub session: Session,
    pub t: &'static Text,
    /// The way from this page to the portal's root. Links are relative, so any path prefix works.
    pub root: String,
    /// The way to the link's first page.
    pub home: String,
    notice: Notice,
}

/// What the form before this page has done.
#[derive(Default, Deserialize)]
struct Notice {
    done: Option<String>,
    count: Option<u64>,
}

impl Page {
    /// If the database does not answer, it comes with that error and can still show it.
    pub async fn open(portal: Portal, request: &Parts) -> (Self, Option<Error>) {
        let path = request.uri.path();
        let token = path.split('/').nth(2).unwrap_or_default();
        let mut access = Access::new(portal, token);
        let (session, outage) = match access.sign_in_with_link().await {
            Ok(session) => (session, None),
            Err(error) => {
                // Who may frame it cannot be read now, and the page shows nothing that is stored.
                let frame_origins = vec!["*".to_owned()];
                (
                    Session {
                        frame_origins,
                        ..Session::default()
                    },
                    Some(error),
                )
            }
        };
        let preferred = request.headers.get(header::ACCEPT_LANGUAGE);
        let preferred = preferred.and_then(|languages| languages.to_str().ok());
        let t = match session.language.as_deref().or(preferred) {
            Some(language) if language.starts_with("de") => &GERMAN,
            _ => &ENGLISH,
        };
        let root = "../".repeat(path.matches('/').count().saturating_sub(1));
        let notice = Query::try_from_uri(&request.uri).map(|Query(notice)| notice);
        let page = Self {
            access,
            session,
            t,
            home: format!("{root}p/{token}"),
            root,
            notice: notice.unwrap_or_default(),
        };
        (page, outage)
    }

    pub fn is_signed_in(&self) -> bool {
        self.session.standing == Standing::Valid
    }

    /// Like the two below, this only hides what SQL would refuse.
    pub fn may_repair(&self) -> bool {
        self.session.rights >= Rights::Repair
    }

    pub fn may_manage(&self) -> bool {
        self.session.rights >= Rights::Manage
    }

    pub fn may_create(&self) -> bool {
        self.may_manage() && self.session.webhook.is_none()
    }

    /// The hidden field that makes a form act once. Every form that posts has it.
    pub fn once(&self) -> Safe<String> {
        let value = self.unique();
        Safe(format!(
            r#"<input type="hidden" name="{ONCE}" value="{value}">"#
        ))
    }

    /// In a link's query it has the page loaded again, where a fragment alone would only scroll.
    pub fn unique(&self) -> Uuid {
        Uuid::new_v4()
    }

    /// Who has done something, in words.
    pub fn by(&self, actor: &str) -> String {
        let t = self.t.history;
        self.t.fill(
            t.by,
            match actor {
                "application" => &self.session.brand,
                "link" => t.a_link,
                "link or key" => t.a_link_or_key,
                named => named,
            },
        )
    }

    pub fn logo(&self) -> String {
        let own = self.session.logo_url.clone();
        own.unwrap_or_else(|| format!("{}assets/icon.svg", self.root))
    }

    pub fn assets_version(&self) -> &'static str {
        &super::assets::VERSION
    }

    pub fn notice(&self) -> Option<String> {
        let t = self.t;
        let text = match (self.notice.done.as_deref()?, self.notice.count) {
            ("created", _) => t.forms.done_created,
            ("ready", _) => t.destinations.done_ready,
            ("saved", _) => t.forms.done_saved,
            ("deleted", _) => t.forms.done_deleted,
            ("resumed", _) => t.forms.done_resumed,
            ("resumed_and_recovered", _) => t.forms.done_resumed_and_recovered,
            ("rotated", _) => t.forms.done_rotated,
            ("rotated_key", _) => t.forms.done_rotated_key,
            ("not_resent", _) => t.forms.done_not_resent,
            ("resent", _) => t.forms.done_resent,
            ("cancelled", _) => t.history.done_cancelled,
            ("cancelling", _) => t.history.done_cancelling,
            ("not_cancelled", _) => t.history.done_not_cancelled,
            ("recounted", _) => t.forms.done_recounted,
            ("revoked", _) => t.forms.done_revoked,
            ("recovered", Some(0)) => t.forms.done_recovered_none,
            ("replayed", Some(0)) => t.history.done_replayed_none,
            ("recovered" | "replayed" | "replaying", Some(1)) => t.forms.done_recovered_one,
            ("recovered" | "replayed" | "replaying", Some(count)) => {
                return Some(t.fill(t.forms.done_recovered, t.number(&count)));
            }
            _ => return None,
        };
        Some(text.to_owned())
    }

    /// Redirects to a path below the link.
    pub fn go_to(&self, path: &str) -> Result<Response> {
        Ok(Redirect::to(&format!("{}{path}", self.home)).into_response())
    }
}

/// Marks a response as a finished page, whatever its status.
#[derive(Clone)]
pub struct Drawn;

pub fn render(template: &impl Template) -> Result<Response> {
    let html = template.render().map_err(Error::internal)?;
    Ok((Extension(Drawn), Html(html)).into_response())
}

/// The `{id}` of a route.
#[derive(Deserialize)]
pub struct Id {
    pub id: Uuid,
}
