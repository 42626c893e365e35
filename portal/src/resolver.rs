//! Looking up a webhook's host when it is saved.

use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(5);

type Lookup = Pin<Box<dyn Future<Output = Vec<IpAddr>> + Send>>;

/// Gives a name's addresses, or none if the look-up fails.
#[derive(Clone)]
pub struct Resolver(Arc<dyn Fn(String) -> Lookup + Send + Sync>);

impl Resolver {
    pub fn new<F>(look_up: impl Fn(String) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Vec<IpAddr>> + Send + 'static,
    {
        Self(Arc::new(move |name| Box::pin(look_up(name))))
    }

    pub fn system() -> Self {
        Self::new(async |name| {
            let found = tokio::net::lookup_host((name, 0)).await;
            found.into_iter().flatten().map(|to| to.ip()).collect()
        })
    }

    pub(crate) async fn addresses(&self, name: String) -> Vec<IpAddr> {
        let found = tokio::time::timeout(PATIENCE, self.0(name)).await;
        found.unwrap_or_default()
    }
}
