//! The HTTP clients that requests go through.
//!
//! reqwest bounds its connections only for each host, and opens spare ones while requests wait. So a
//! client serves one request at a time, which makes it one socket, and only so many idle ones are kept.

use std::collections::VecDeque;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use native_tls::TlsConnector;
use reqwest::{Client, redirect, retry};
use tower::filter::AsyncFilterLayer;
use url::Origin;

use crate::failure::Failure;
use crate::proxy::Proxy;
use crate::request::Terms;
use crate::resolve::GuardedHost;

const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
const MOST_HEADERS: usize = 1024;

/// What two requests must have in common to share a connection.
pub type Route = (Origin, Terms);

/// Oldest first.
#[derive(Default)]
pub struct IdleClients(Mutex<VecDeque<(Route, Client)>>);

impl IdleClients {
    /// The newest for the route, so that the connections which a lull has made spare run out.
    pub fn take(&self, route: &Route) -> Option<Client> {
        let mut idle = self.0.lock().expect("no holder panics");
        let index = idle.iter().rposition(|(other, _)| other == route)?;
        idle.remove(index).map(|(_, client)| client)
    }

    pub fn keep(&self, route: Route, client: Client, most: usize) {
        let mut idle = self.0.lock().expect("no holder panics");
        idle.push_back((route, client));
        if idle.len() > most {
            idle.pop_front();
        }
    }
}

/// A client that connects to this host alone, and only while the guard permits its addresses.
pub fn client_for(
    host: GuardedHost,
    tls: TlsConnector,
    proxy: Option<Arc<Proxy>>,
    time_limit: Duration,
) -> Result<Client, Failure> {
    let builder = Client::builder()
        .tls_backend_preconfigured(tls)
        .no_proxy()
        .redirect(redirect::Policy::none())
        .retry(retry::never())
        .pool_max_idle_per_host(1)
        .pool_idle_timeout(IDLE_TIMEOUT)
        // A host's addresses share this time, so a silent one leaves some for the next.
        .connect_timeout(time_limit)
        .http1_title_case_headers()
        .http1_max_headers(MOST_HEADERS)
        .http1_ignore_invalid_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .http1_allow_obsolete_multiline_headers_in_responses(true);
    // Ends the connection of a receiver that has answered, and never reads the rest of the request.
    #[cfg(target_os = "linux")]
    let builder = builder.tcp_user_timeout(time_limit);
    let builder = match proxy {
        // reqwest resolves only the proxy's name, so the guard stands before each connection.
        Some(proxy) => builder
            .proxy(proxy.for_reqwest())
            .connector_layer(AsyncFilterLayer::new(move |connection| {
                let (host, proxy) = (host.clone(), proxy.clone());
                async move {
                    host.check_for_proxy().await?;
                    let is_loopback_allowed = host.guard.permits(Ipv4Addr::LOCALHOST.into());
                    proxy.refuse_if_open(is_loopback_allowed).await?;
                    Ok::<_, Failure>(connection)
                }
            })),
        None => {
            host.check_literal()?;
            builder.dns_resolver(host)
        }
    };
    builder.build().map_err(|error| Failure::of(&error))
}
