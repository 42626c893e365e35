//! The OAuth tokens that a worker holds: one for each webhook, fetched once however many wait for it.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use lru::LruCache;
use reqwest::header::HeaderValue;
use tokio::sync::OnceCell;
use tokio::time::Instant;

use crate::failure::Failure;
use crate::oauth::{Credentials, Token};

const MOST_WEBHOOKS: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();

/// One request for a token. All who wait for it share its result, also a failure.
pub struct Grant {
    credentials: Credentials,
    pub result: OnceCell<Result<Token, Failure>>,
}

impl Grant {
    fn is_spent(&self) -> bool {
        match self.result.get() {
            Some(Ok(token)) => token.good_until.is_some_and(|time| time <= Instant::now()),
            failed_or_open => failed_or_open.is_some(),
        }
    }
}

/// By the webhook's id.
pub struct Tokens(Mutex<LruCache<HeaderValue, Arc<Grant>>>);

impl Default for Tokens {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MOST_WEBHOOKS)))
    }
}

impl Tokens {
    /// The webhook's grant, or a new one if that is spent, was `refused` or has other credentials.
    pub fn grant(
        &self,
        webhook: &HeaderValue,
        credentials: &Credentials,
        refused: Option<&Arc<Grant>>,
    ) -> Arc<Grant> {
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
        });
        grants.put(webhook.clone(), grant.clone());
        grant
    }
}
