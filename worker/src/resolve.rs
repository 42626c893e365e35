//! From a URL to the addresses that may be dialled. The guard is reqwest's resolver.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::os::unix::net::UnixDatagram;
use std::sync::{Arc, Mutex};
use std::{io, thread};

use futures_util::FutureExt;
use futures_util::future::Shared;
use nix::errno::Errno;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::sync::oneshot;
use url::{Host, Url};

use crate::failure::Failure;
use crate::guard::Guard;

const MOST_LOOKUPS: usize = 4096;

type LookUp = dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync;
type Found = Shared<oneshot::Receiver<Result<Vec<IpAddr>, Failure>>>;

/// getaddrinfo cannot be cancelled and holds a thread. Each name gets one of its own, shared by its
/// requests, so that none waits behind names whose server is dead.
#[derive(Clone, Default)]
pub struct Resolver {
    /// In place of getaddrinfo.
    stand_in: Option<Arc<LookUp>>,
    under_way: Arc<Mutex<HashMap<String, Found>>>,
}

fn getaddrinfo(host: &str) -> io::Result<Vec<IpAddr>> {
    match (host, 0).to_socket_addrs() {
        Ok(found) => Ok(found.map(|address| address.ip()).collect()),
        // Without a file to spare, the C library may say that the name is unknown.
        Err(error) => Err(UnixDatagram::unbound().err().unwrap_or(error)),
    }
}

impl Resolver {
    pub fn standing_in(look_up: Arc<LookUp>) -> Self {
        Self {
            stand_in: Some(look_up),
            ..Self::default()
        }
    }

    fn resolve(&self, host: &str) -> Result<Found, Failure> {
        let mut under_way = self.under_way.lock().expect("no holder panics");
        if let Some(found) = under_way.get(host) {
            return Ok(found.clone());
        }
        if under_way.len() >= MOST_LOOKUPS {
            return Err(Failure::Own("too many names are being looked up".into()));
        }
        let (answer, found) = oneshot::channel();
        let (name, resolver) = (host.to_owned(), self.clone());
        let look_up = move || {
            let found = resolver.stand_in.as_deref().unwrap_or(&getaddrinfo)(&name);
            let mut under_way = resolver.under_way.lock().expect("no holder panics");
            under_way.remove(&name);
            let _ = answer.send(found.map_err(failure_of));
        };
        thread::Builder::new().spawn(look_up).map_err(failure_of)?;
        let found = found.shared();
        under_way.insert(host.to_owned(), found.clone());
        Ok(found)
    }
}

fn failure_of(error: io::Error) -> Failure {
    Failure::own(&error).unwrap_or_else(|| Failure::Dns(error.to_string()))
}

/// The host of one URL, of whose addresses only those that the guard permits are ever given out.
#[derive(Clone)]
pub struct GuardedHost {
    pub url: Url,
    pub guard: Arc<Guard>,
    pub resolver: Resolver,
}

impl GuardedHost {
    /// A proxy resolves the name again and may take any of its addresses, so all must be permitted.
    pub async fn check_for_proxy(&self) -> Result<(), Failure> {
        let found = self.look_up().await?;
        if found.len() > self.permitted(found)?.len() {
            return Err(Failure::PartlyPrivate);
        }
        Ok(())
    }

    async fn look_up(&self) -> Result<Vec<IpAddr>, Failure> {
        if let Some(address) = self.literal() {
            return Ok(vec![address]);
        }
        let name = self.url.host_str().unwrap_or_default();
        // These names may use plain http, so no name server gets a say in where they lead.
        if name.trim_end_matches('.').rsplit('.').next() == Some("localhost") {
            let mut loopback = vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
            loopback.retain(|&address| self.guard.permits(address));
            return Ok(loopback);
        }
        let found = self.resolver.resolve(name)?;
        found.await.expect("no look-up panics")
    }

    /// reqwest dials a host that is an address without asking its resolver.
    pub fn check_literal(&self) -> Result<(), Failure> {
        match self.literal() {
            Some(address) => routable(self.permitted(vec![address])?).map(drop),
            None => Ok(()),
        }
    }

    fn literal(&self) -> Option<IpAddr> {
        match self.url.host()? {
            Host::Ipv4(address) => Some(address.into()),
            Host::Ipv6(address) => Some(address.into()),
            Host::Domain(_) => None,
        }
    }

    /// At least one.
    fn permitted(&self, mut found: Vec<IpAddr>) -> Result<Vec<SocketAddr>, Failure> {
        found.retain(|&address| self.guard.permits(address));
        if found.is_empty() {
            return Err(Failure::NotPublic);
        }
        let is_plain = self.url.scheme() == "http";
        found.retain(|&address| !is_plain || self.guard.permits_plain_http(address));
        if found.is_empty() {
            return Err(Failure::PlainHttp);
        }
        let port = self.url.port_or_known_default().unwrap_or_default();
        Ok(found.into_iter().map(|ip| (ip, port).into()).collect())
    }
}

impl Resolve for GuardedHost {
    fn resolve(&self, _: Name) -> Resolving {
        let host = self.clone();
        Box::pin(async move {
            let addresses = routable(host.permitted(host.look_up().await?)?)?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

/// Those that this machine can dial by itself: at least one.
fn routable(mut addresses: Vec<SocketAddr>) -> Result<Vec<SocketAddr>, Failure> {
    addresses.retain(has_route);
    if addresses.is_empty() {
        let cause = "the host has only IPv6 addresses, which the sender cannot reach";
        return Err(Failure::Connection(cause.into()));
    }
    Ok(addresses)
}

/// On a machine without IPv6, dialling such an address gives the same error as having no port left,
/// and hides what went wrong with the host's IPv4 address. Connecting a UDP socket sends nothing.
fn has_route(address: &SocketAddr) -> bool {
    address.is_ipv4()
        || match UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0)) {
            Ok(socket) => socket.connect(address).is_ok(),
            Err(error) => error.raw_os_error() != Some(Errno::EAFNOSUPPORT as i32),
        }
}
