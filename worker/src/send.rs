//! Signing and sending one request.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use reqwest::header::{CONTENT_TYPE, HeaderName, HeaderValue, USER_AGENT};
use reqwest::{Client, ClientBuilder, Method, Response, StatusCode, redirect};
use rustls::ClientConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls_platform_verifier::Verifier;
use tokio::time::{Instant, timeout_at};
use tower::util::MapResponseLayer;
use url::{Host, Url};
use uuid::Uuid;

use crate::failure::Failure;
use crate::guard::Guard;
use crate::request::{Destination, Request};
use crate::resolve::{GuardedResolver, Resolver, SystemResolver};

const EXCERPT_BYTES: usize = 1024;
const EXCERPT_PATIENCE: Duration = Duration::from_secs(1);
/// A connection is kept only if its response is read to the end. Past these, a new one is cheaper.
const DRAIN_BYTES: usize = 64 * 1024;
const DRAIN_PATIENCE: Duration = Duration::from_millis(100);
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);

/// What came of one request. What follows from it is the database's decision.
#[derive(Debug)]
pub struct Outcome {
    pub started_at: Instant,
    /// Until the response's head, or the failure.
    pub duration: Duration,
    pub answer: Result<Answer, Failure>,
}

#[derive(Debug)]
pub struct Answer {
    pub status: StatusCode,
    pub excerpt: Option<String>,
}

impl Outcome {
    pub(crate) fn duration_ms(&self) -> i32 {
        self.duration.as_millis().try_into().unwrap_or(i32::MAX)
    }

    pub(crate) fn status_code(&self) -> Option<i16> {
        Some(self.answer.as_ref().ok()?.status.as_u16().cast_signed())
    }

    pub(crate) fn error(&self) -> Option<String> {
        self.answer.as_ref().err().map(Failure::to_string)
    }

    pub(crate) fn excerpt(&self) -> Option<&str> {
        self.answer.as_ref().ok()?.excerpt.as_deref()
    }
}

/// Of which responses the start of the body is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Excerpt {
    Always,
    UnlessSuccess,
}

/// The database's settings that bear on a request.
#[derive(Clone, PartialEq)]
pub struct Settings {
    pub brand: String,
    pub request_timeout: Duration,
    pub allowed_networks: String,
}

/// What outlasts a change of the settings.
pub struct Network {
    tls: ClientConfig,
    resolver: Arc<dyn Resolver>,
    most_connections: usize,
}

impl Network {
    pub fn new(
        extra_roots: Vec<CertificateDer<'static>>,
        resolver: Option<Arc<dyn Resolver>>,
        concurrency: u16,
    ) -> Result<Self> {
        let provider = CryptoProvider::get_default().context("no TLS provider is installed")?;
        let verifier = Verifier::new_with_extra_roots(extra_roots, provider.clone())
            .context("cannot load the certificate authorities")?;
        let mut tls = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth();
        tls.alpn_protocols = vec![b"http/1.1".to_vec()];
        Ok(Self {
            tls,
            resolver: resolver.unwrap_or_else(|| Arc::new(SystemResolver::default())),
            most_connections: usize::from(concurrency).max(256) * 3 / 2,
        })
    }

    fn client(&self, guard: &Arc<Guard>, time_limit: Duration) -> ClientBuilder {
        Client::builder()
            .tls_backend_preconfigured(self.tls.clone())
            .dns_resolver(GuardedResolver {
                resolver: self.resolver.clone(),
                guard: guard.clone(),
            })
            // Shared out among a name's addresses, so a silent one leaves time for the next.
            .connect_timeout(time_limit)
            .no_proxy()
            .redirect(redirect::Policy::none())
            .http1_only()
            .http1_title_case_headers()
            .http1_ignore_invalid_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_allow_obsolete_multiline_headers_in_responses(true)
    }
}

/// Sends under one set of settings. Its idle connections close when it is dropped, so none
/// outlives the allowance under which it was dialled.
pub struct Sender {
    settings: Settings,
    guard: Arc<Guard>,
    pooled: Client,
    unpooled: Client,
    connections_made: Arc<AtomicUsize>,
    most_connections: usize,
    user_agent: HeaderValue,
    /// The brand's headers: webhook id, event, delivery, attempt and signature.
    names: [HeaderName; 5],
}

impl Sender {
    pub fn new(network: &Network, refused_networks: &str, settings: Settings) -> Result<Self> {
        let guard = Arc::new(Guard::new(refused_networks, &settings.allowed_networks)?);
        let client = || network.client(&guard, settings.request_timeout);
        let connections_made = Arc::new(AtomicUsize::new(0));
        let counter = connections_made.clone();
        let count = MapResponseLayer::new(move |connection| {
            counter.fetch_add(1, Ordering::Relaxed);
            connection
        });
        let name = |part| HeaderName::try_from(format!("x-{}-{part}", settings.brand));
        Ok(Self {
            pooled: client()
                .pool_idle_timeout(IDLE_TIMEOUT)
                .connector_layer(count)
                .build()?,
            unpooled: client().pool_max_idle_per_host(0).build()?,
            connections_made,
            most_connections: network.most_connections,
            user_agent: format!("{}-Webhooks/1.0", settings.brand).try_into()?,
            names: [
                name("webhook-id")?,
                name("event")?,
                name("delivery")?,
                name("attempt")?,
                name("signature")?,
            ],
            guard,
            settings,
        })
    }

    /// Whether to go on using it. The pool has no limit across hosts, so starting anew is what
    /// bounds the idle sockets.
    pub fn suits(&self, settings: &Settings) -> bool {
        self.settings == *settings
            && self.connections_made.load(Ordering::Relaxed) < self.most_connections
    }

    pub async fn send(&self, request: &Request, excerpt: Excerpt) -> Outcome {
        let started_at = Instant::now();
        let time_limit = self.settings.request_timeout;
        let deadline = started_at + time_limit;
        let head = timeout_at(deadline, self.head(request)).await;
        let duration = started_at.elapsed();
        let answer = match head.unwrap_or(Err(Failure::Timeout(time_limit))) {
            Ok(response) => Ok(read_body(response, excerpt, deadline).await),
            Err(failure) => Err(failure),
        };
        Outcome {
            started_at,
            duration,
            answer,
        }
    }

    async fn head(&self, request: &Request) -> Result<Response, Failure> {
        let destination = request.destination.as_deref().map_err(Failure::clone)?;
        self.check_literal(&destination.url)?;
        let mut client = &self.pooled;
        loop {
            let pending = client.execute(self.signed(request, destination));
            let failure = |error| Failure::of(error, self.settings.request_timeout);
            match pending.await.map_err(failure) {
                // Servers close idle connections at any moment, also just as one is reused.
                Err(Failure::Closed) if std::ptr::eq(client, &self.pooled) => {
                    client = &self.unpooled;
                }
                head => return head,
            }
        }
    }

    /// An address in the URL is dialled without asking the resolver, and so without its guard.
    fn check_literal(&self, url: &Url) -> Result<(), Failure> {
        let address = match url.host() {
            Some(Host::Ipv4(address)) => IpAddr::from(address),
            Some(Host::Ipv6(address)) => IpAddr::from(address),
            _ => return Ok(()),
        };
        if !self.guard.permits(address) {
            Err(Failure::NotPublic)
        } else if url.scheme() == "http" && !self.guard.permits_plain_http(address) {
            Err(Failure::PlainHttp)
        } else {
            Ok(())
        }
    }

    fn signed(&self, request: &Request, destination: &Destination) -> reqwest::Request {
        let text =
            |value: &str| HeaderValue::from_str(value).expect("ids and signatures are ASCII");
        let mut buffer = Uuid::encode_buffer();
        let delivery = request.delivery.hyphenated().encode_lower(&mut buffer);
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs();
        let signatures = destination.signer.sign(delivery, now, &request.body);

        let mut signed = reqwest::Request::new(Method::POST, destination.url.clone());
        *signed.body_mut() = Some(request.body.clone().into());
        let headers = signed.headers_mut();
        // First, so that one saved under another brand cannot stand in for one of ours.
        headers.clone_from(&destination.headers);
        headers.reserve(12);
        let json = HeaderValue::from_static("application/json; charset=utf-8");
        headers.insert(CONTENT_TYPE, json);
        headers.insert(USER_AGENT, self.user_agent.clone());
        let values = [
            destination.webhook_id.clone(),
            request.event_type.clone(),
            text(delivery),
            request.attempt.into(),
            text(&signatures.signature),
        ];
        for (name, value) in self.names.iter().zip(values) {
            headers.insert(name, value);
        }
        if let Some(signature) = signatures.standard {
            headers.insert("webhook-id", text(delivery));
            headers.insert("webhook-timestamp", now.into());
            headers.insert("webhook-signature", text(&signature));
        }
        signed
    }
}

/// The head has settled the outcome, so no fault of the body matters.
async fn read_body(mut response: Response, excerpt: Excerpt, deadline: Instant) -> Answer {
    let status = response.status();
    let is_kept = excerpt == Excerpt::Always || !status.is_success();
    let patience = if is_kept {
        EXCERPT_PATIENCE
    } else {
        DRAIN_PATIENCE
    };
    let deadline = deadline.min(Instant::now() + patience);
    let mut start = Vec::new();
    let mut length = 0;
    while length < DRAIN_BYTES
        && let Ok(Ok(Some(chunk))) = timeout_at(deadline, response.chunk()).await
    {
        length += chunk.len();
        if is_kept {
            start.extend(chunk.iter().take(EXCERPT_BYTES - start.len()));
        }
    }
    // PostgreSQL's text cannot hold a NUL.
    let excerpt = is_kept.then(|| String::from_utf8_lossy(&start).replace('\0', "\u{FFFD}"));
    Answer { status, excerpt }
}
