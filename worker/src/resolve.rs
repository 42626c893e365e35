//! From a name to the addresses that may be dialled. Nothing resolves it again after the guard.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::net::lookup_host;

use crate::failure::Failure;
use crate::guard::Guard;

pub trait Resolver: Send + Sync {
    fn resolve(&self, host: &str) -> BoxFuture<'static, io::Result<Vec<IpAddr>>>;
}

type Lookup = Shared<BoxFuture<'static, Result<Vec<IpAddr>, String>>>;

/// getaddrinfo cannot be cancelled and holds a thread. Requests for one name share a call, so that
/// a dead name server behind a busy webhook does not use up the threads.
#[derive(Default)]
pub struct SystemResolver {
    under_way: Arc<Mutex<HashMap<String, Lookup>>>,
}

impl Resolver for SystemResolver {
    fn resolve(&self, host: &str) -> BoxFuture<'static, io::Result<Vec<IpAddr>>> {
        let mut under_way = self.under_way.lock().expect("no holder panics");
        let lookup = under_way.entry(host.to_owned()).or_insert_with(|| {
            let (host, under_way) = (host.to_owned(), self.under_way.clone());
            let task = tokio::spawn(async move {
                let found = lookup_host((host.as_str(), 0)).await;
                under_way.lock().expect("no holder panics").remove(&host);
                io::Result::Ok(found?.map(|address| address.ip()).collect())
            });
            async { task.await? }
                .map(|found: io::Result<_>| found.map_err(|error| error.to_string()))
                .boxed()
                .shared()
        });
        let lookup = lookup.clone();
        Box::pin(async { lookup.await.map_err(io::Error::other) })
    }
}

pub struct GuardedResolver {
    pub resolver: Arc<dyn Resolver>,
    pub guard: Arc<Guard>,
}

impl Resolve for GuardedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (resolver, guard) = (self.resolver.clone(), self.guard.clone());
        Box::pin(async move {
            let host = name.as_str();
            // These names may use plain http, so no name server gets a say in where they lead.
            let found = if host.trim_end_matches('.').rsplit('.').next() == Some("localhost") {
                vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
            } else {
                let found = resolver.resolve(host).await;
                found.map_err(|error| Failure::Dns(error.to_string()))?
            };
            if found.is_empty() {
                return Err(Failure::Dns("the name has no address".into()).into());
            }
            let permitted: Vec<_> = found
                .into_iter()
                .filter(|address| guard.permits(*address))
                .map(|address| SocketAddr::new(address, 0))
                .collect();
            if permitted.is_empty() {
                return Err(Failure::NotPublic.into());
            }
            Ok(Box::new(permitted.into_iter()) as Addrs)
        })
    }
}
