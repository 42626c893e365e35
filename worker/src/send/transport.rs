//! Taking a request to its URL, over a connection that was kept or a new one.

use std::sync::Arc;

use anyhow::Result;
use hyper::body::Body;
use native_tls::{Certificate, Identity, TlsConnector};
use reqwest::header::{HOST, HeaderValue};
use reqwest::{Client, Request, Response, StatusCode};
use tokio::sync::watch;
use tokio::time::Instant;
use url::{Host, Position, Url};

use super::clients::{IdleClients, Route, client_for};
use super::deadline::Deadline;
use super::response::{self, Answer, DRAIN_BYTES, Purpose, Reply};
use crate::aws;
use crate::failure::Failure;
use crate::guard::Guard;
use crate::hide::Confidential;
use crate::proxy::Proxy;
use crate::request::Terms;
use crate::resolve::{GuardedHost, Resolver};
use crate::tls;

/// An idle connection keeps a buffer as large as its largest request, so it is closed after a larger one.
const LARGEST_KEPT_BODY: u64 = 64 * 1024;

/// The operator's part of how requests leave.
#[derive(Clone)]
pub struct Network {
    /// The most requests to have open at once.
    pub concurrency: u16,
    /// The most connections to keep between requests.
    pub idle_connections: usize,
    /// To trust besides those that OpenSSL finds by itself.
    pub authorities: Vec<Certificate>,
    /// The sender's certificate and key, as they are at each moment.
    pub identity: Option<watch::Receiver<Identity>>,
    pub proxy: Option<Arc<Proxy>>,
    pub resolver: Resolver,
    /// With which customers' roles are assumed.
    pub aws_identity: Option<Arc<aws::Identity>>,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            concurrency: 1024,
            idle_connections: 512,
            authorities: Vec::new(),
            identity: None,
            proxy: None,
            resolver: Resolver::default(),
            aws_identity: None,
        }
    }
}

/// It owns its connections, so none outlives the guard or the identity under which it was made.
pub struct Transport {
    network: Network,
    guard: Arc<Guard>,
    identity: Option<Identity>,
    /// For the webhooks without an authority of their own.
    usual_tls: TlsConnector,
    idle: IdleClients,
}

/// A response whose body is still to come. Dropping it closes the connection.
pub struct Exchange {
    pub response: Response,
    reusable: Option<(Route, Client)>,
}

impl Transport {
    pub fn new(network: &Network, guard: Guard) -> Result<Self> {
        let mut network = network.clone();
        let identity = network.identity.as_mut();
        let identity = identity.map(|identity| identity.borrow_and_update().clone());
        Ok(Self {
            guard: Arc::new(guard),
            usual_tls: tls::connector(&network.authorities, identity.clone())?,
            identity,
            idle: IdleClients::default(),
            network,
        })
    }

    pub fn has_old_identity(&self) -> bool {
        let identity = self.network.identity.as_ref();
        identity.is_some_and(|identity| identity.has_changed().unwrap_or(false))
    }

    pub fn aws_identity(&self) -> Option<&aws::Identity> {
        self.network.aws_identity.as_deref()
    }

    /// A proxy's own error page for a plain request may repeat it.
    pub fn proxy_login(&self) -> Option<&HeaderValue> {
        self.network.proxy.as_ref()?.login.as_ref()
    }

    pub async fn send(
        &self,
        make_request: impl Fn() -> Request,
        terms: &Terms,
    ) -> Result<Exchange, Failure> {
        let request = make_request();
        let length = request.body().map_or(0, |body| body.size_hint().lower());
        let is_small = length <= LARGEST_KEPT_BODY;
        let route = (request.url().origin(), terms.clone());
        let new_client = |url| self.new_client(url, terms);
        let kept = self.idle.take(&route);
        let mut client = kept.map_or_else(|| new_client(request.url().clone()), Ok)?;
        let mut sent = self.execute(&client, request, terms).await;
        // Servers close idle connections at any moment, also just as one is reused.
        if let Err(Failure::Closed | Failure::ClosedInHandshake) = sent {
            let request = make_request();
            client = new_client(request.url().clone())?;
            sent = self.execute(&client, request, terms).await;
        }
        Ok(Exchange {
            response: sent?,
            reusable: is_small.then_some((route, client)),
        })
    }

    pub async fn finish(
        &self,
        exchange: Exchange,
        purpose: Purpose,
        confidential: impl FnOnce() -> Confidential,
        deadline: Instant,
    ) -> Answer {
        let answer = response::read(exchange.response, purpose, confidential, deadline).await;
        self.keep(exchange.reusable);
        answer
    }

    /// Sends a request, and reads the response's body too.
    pub async fn fetch(
        &self,
        make_request: impl Fn() -> Request,
        terms: &Terms,
        deadline: Deadline,
    ) -> Result<Reply, Failure> {
        let exchange = deadline.limit(self.send(make_request, terms)).await?;
        let reply = Reply::read(exchange.response, DRAIN_BYTES, deadline.at).await;
        self.keep(exchange.reusable);
        Ok(reply)
    }

    fn keep(&self, reusable: Option<(Route, Client)>) {
        if let Some((route, client)) = reusable {
            self.idle.keep(route, client, self.network.idle_connections);
        }
    }

    /// The proxy's fault in place of this failure, if it has one. From inside a tunnel, a proxy that
    /// hangs looks like a receiver that does.
    pub async fn blame(&self, failure: Failure) -> Failure {
        match &self.network.proxy {
            Some(proxy) if failure.is_silence() => proxy.check().await.err().unwrap_or(failure),
            _ => failure,
        }
    }

    fn new_client(&self, url: Url, terms: &Terms) -> Result<Client, Failure> {
        let tls = match &terms.own_authority {
            Some(pem) => self
                .tls_trusting(pem)
                .map_err(|_| Failure::InvalidWebhook("its CA certificate cannot be read".into()))?,
            None => self.usual_tls.clone(),
        };
        let host = GuardedHost {
            url,
            guard: self.guard.clone(),
            resolver: self.network.resolver.clone(),
        };
        client_for(host, tls, self.network.proxy.clone(), terms.time_limit)
    }

    fn tls_trusting(&self, pem: &str) -> native_tls::Result<TlsConnector> {
        let own = Certificate::stack_from_pem(pem.as_bytes())?;
        let authorities = self.network.authorities.iter().chain(&own);
        tls::connector(authorities, self.identity.clone())
    }

    async fn execute(
        &self,
        client: &Client,
        mut request: Request,
        terms: &Terms,
    ) -> Result<Response, Failure> {
        move_final_dot_to_header(&mut request);
        let response = client.execute(request).await.map_err(|error| {
            if error.is_timeout() {
                return Failure::Timeout(terms.time_limit);
            }
            Failure::of(&error.without_url())
        })?;
        // Plain HTTP has no tunnel, so this may be the proxy's answer or the receiver's.
        if let Some(proxy) = &self.network.proxy
            && response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED
        {
            proxy.check().await?;
        }
        Ok(response)
    }
}

/// No certificate names a host with its final dot, and OpenSSL compares names as they are.
fn move_final_dot_to_header(request: &mut Request) {
    let url = request.url();
    if let Some(host) = url.host_str().and_then(|host| host.strip_suffix('.'))
        // An address would be dialled without asking the guard.
        && let Ok(Host::Domain(host)) = Host::parse(host)
    {
        let as_given = url[Position::BeforeHost..Position::AfterPort].parse();
        let headers = request.headers_mut();
        headers.insert(HOST, as_given.expect("hosts are ASCII"));
        let _ = request.url_mut().set_host(Some(&host));
    }
}
