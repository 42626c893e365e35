//! The OAuth tokens, or the sessions of AWS roles, that a worker holds: one for each webhook, fetched
//! once however many wait for it.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use lru::LruCache;
use reqwest::StatusCode;
use reqwest::header::HeaderValue;
use tokio::sync::OnceCell;
use tokio::time::Instant;

use crate::failure::Failure;

const MOST_WEBHOOKS: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();
/// After a renewal that did not help. Token servers charge by the token.
const REST: Duration = Duration::from_mins(20);
/// For a role that cannot be used. Each try spends the operator's quota at STS, which all customers share.
const REFUSAL_LASTS: Duration = Duration::from_secs(10);

pub trait Expiring {
    fn good_until(&self) -> Instant;
}

/// One request for a token. All who wait for it share its result, also a failure.
pub struct Grant<Credentials, Token> {
    credentials: Credentials,
    pub result: OnceCell<Result<Token, Failure>>,
    asked_at: Instant,
    /// Whether it took the place of a refused one.
    is_renewal: bool,
    /// Whether the receiver has accepted any request with it, and one that it had just refused.
    has_worked: AtomicBool,
    has_helped: AtomicBool,
}

impl<Credentials, Token: Expiring> Grant<Credentials, Token> {
    /// Notes the receiver's answer, and says whether to repeat the request with a new token.
    /// A 401 is about the token alone, whereas a 403 may be about the request.
    pub fn is_worth_renewing(&self, status: StatusCode, is_repeat: bool, is_test: bool) -> bool {
        let was_needed = match status {
            StatusCode::UNAUTHORIZED => &self.has_worked,
            StatusCode::FORBIDDEN => &self.has_helped,
            _ => {
                self.has_worked.fetch_or(status.is_success(), Relaxed);
                self.has_helped.fetch_or(is_repeat, Relaxed);
                return false;
            }
        };
        let is_resting = self.is_renewal && self.asked_at.elapsed() < REST;
        !is_repeat && (is_test || !is_resting || was_needed.load(Relaxed))
    }

    fn is_spent(&self) -> bool {
        match self.result.get() {
            Some(Ok(token)) => token.good_until() <= Instant::now(),
            Some(Err(Failure::NoSession(_))) => self.asked_at.elapsed() >= REFUSAL_LASTS,
            failed_or_open => failed_or_open.is_some(),
        }
    }
}

/// By the webhook's id.
pub struct Tokens<Credentials, Token>(Mutex<LruCache<HeaderValue, Arc<Grant<Credentials, Token>>>>);

impl<Credentials, Token> Default for Tokens<Credentials, Token> {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MOST_WEBHOOKS)))
    }
}

impl<Credentials: Clone + PartialEq, Token: Expiring> Tokens<Credentials, Token> {
    pub fn forget(&self, webhook: &HeaderValue) {
        self.0.lock().expect("no holder panics").pop(webhook);
    }

    /// The webhook's grant, or a new one if that is spent, was `refused` or has other credentials.
    pub fn grant(
        &self,
        webhook: &HeaderValue,
        credentials: &Credentials,
        refused: Option<&Arc<Grant<Credentials, Token>>>,
    ) -> Arc<Grant<Credentials, Token>> {
        let mut grants = self.0.lock().expect("no holder panics");
        if let Some(grant) = grants.get(webhook)
            && grant.credentials == *credentials
            && !grant.is_spent()
            && !refused.is_some_and(|refused| Arc::ptr_eq(refused, grant))
        {
            return grant.clone();
        }
        let grant = Arc::new(Grant {
            credentials: credentials.clone(),
            result: OnceCell::new(),
            asked_at: Instant::now(),
            is_renewal: refused.is_some(),
            has_worked: AtomicBool::new(false),
            has_helped: AtomicBool::new(false),
        });
        grants.put(webhook.clone(), grant.clone());
        grant
    }
}
