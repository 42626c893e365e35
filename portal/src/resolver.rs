//! Looking up a webhook's host when it is saved.

use std::net::{IpAddr, ToSocketAddrs};
use std::pin::Pin;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::error::{Error, Kind, Result};
use crate::shares::Share;

const PATIENCE: Duration = Duration::from_secs(5);

type Lookup = Pin<Box<dyn Future<Output = Vec<IpAddr>> + Send>>;

/// Gives a name's addresses, or none if the look-up fails.
#[derive(Clone)]
pub struct Resolver(Arc<dyn Fn(String) -> Lookup + Send + Sync>);

impl Default for Resolver {
    /// getaddrinfo cannot be cancelled, so each look-up has a thread of its own. In tokio's pool,
    /// those that hang would hold up all others, the database's name included.
    fn default() -> Self {
        Self::new(async |name| {
            let (sender, found) = oneshot::channel();
            let look_up = move || sender.send((name, 0).to_socket_addrs());
            if let Err(error) = thread::Builder::new().spawn(look_up) {
                tracing::warn!("cannot start a look-up: {error}");
            }
            let found = found.await.into_iter().flatten().flatten();
            found.map(|to| to.ip()).collect()
        })
    }
}

impl Resolver {
    pub fn new<F>(look_up: impl Fn(String) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Vec<IpAddr>> + Send + 'static,
    {
        Self(Arc::new(move |name| Box::pin(look_up(name))))
    }

    /// A look-up counts against its account until it has really ended.
    pub(crate) async fn addresses(&self, name: String, share: &Share) -> Result<Vec<IpAddr>> {
        let turn = timeout(PATIENCE, share.lookup()).await.map_err(|_| {
            let cause = "DNS has not yet answered for the hosts that the account gave before";
            Error::new(Kind::Unavailable, cause)
        })?;
        let lookup = self.0(name);
        let lookup = tokio::spawn(async move {
            let _turn = turn;
            lookup.await
        });
        let found = timeout(PATIENCE, lookup).await;
        found.unwrap_or(Ok(Vec::new())).map_err(Error::internal)
    }
}
