//! Signing and sending one request.

mod clients;
mod response;
mod transport;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use futures_util::FutureExt;
use reqwest::Method;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderName, HeaderValue, USER_AGENT};
use serde::Deserialize;
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

pub use self::response::{Answer, Purpose};
pub use self::transport::Network;
use self::transport::{Exchange, Transport};
use crate::failure::Failure;
use crate::guard::Guard;
use crate::oauth::{Credentials, Token};
use crate::request::{Destination, Request};
use crate::tokens::{Grant, Tokens};

const BATCH_EVENT: &str = "hookpost.batch";
const STANDARD_HEADERS: [&str; 3] = ["webhook-id", "webhook-timestamp", "webhook-signature"];
const SVIX_HEADERS: [&str; 3] = ["svix-id", "svix-timestamp", "svix-signature"];

/// What came of one request. What follows from it is the database's decision.
#[derive(Debug)]
pub struct Outcome {
    pub started_at: Instant,
    /// Until the response's head, or the failure.
    pub duration: Duration,
    pub answer: Result<Answer, Failure>,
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

    /// The status of a token URL's refusal, and the seconds that it or the receiver has asked for.
    pub(crate) fn wait(&self) -> (Option<u16>, Option<i32>) {
        match &self.answer {
            Ok(answer) => (None, answer.retry_after),
            Err(Failure::TokenUrl(cause)) => match **cause {
                Failure::NoToken {
                    status,
                    retry_after,
                    ..
                } => (Some(status.as_u16()), retry_after),
                _ => (None, None),
            },
            Err(_) => (None, None),
        }
    }

    pub(crate) fn excerpt(&self) -> Option<&str> {
        self.answer.as_ref().ok()?.excerpt.as_deref()
    }
}

/// The database's settings that bear on a request.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Settings {
    pub brand: String,
    pub allowed_networks: String,
}

/// When a request's time is up.
#[derive(Clone, Copy)]
struct Deadline {
    at: Instant,
    time_limit: Duration,
}

impl Deadline {
    fn limit<T>(
        self,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> impl Future<Output = Result<T, Failure>> {
        timeout_at(self.at, work)
            .map(move |done| done.unwrap_or(Err(Failure::Timeout(self.time_limit))))
    }
}

/// Sends under one set of settings.
pub struct Sender {
    settings: Settings,
    transport: Transport,
    tokens: Tokens,
    user_agent: HeaderValue,
    /// The brand's headers: webhook id, event, delivery, attempt and signature.
    names: [HeaderName; 5],
}

impl Sender {
    pub fn new(network: &Network, refused_networks: &str, settings: Settings) -> Result<Self> {
        let guard = Guard::new(refused_networks, &settings.allowed_networks)?;
        let name = |part| HeaderName::try_from(format!("x-{}-{part}", settings.brand));
        Ok(Self {
            transport: Transport::new(network, guard)?,
            tokens: Tokens::default(),
            user_agent: format!("{}-Webhooks/1.0", settings.brand).try_into()?,
            names: [
                name("webhook-id")?,
                name("event")?,
                name("delivery")?,
                name("attempt")?,
                name("signature")?,
            ],
            settings,
        })
    }

    /// Whether to go on using it.
    pub fn suits(&self, settings: &Settings) -> bool {
        self.settings == *settings && !self.transport.has_old_identity()
    }

    pub async fn send(&self, request: &Request, purpose: Purpose) -> Outcome {
        let started_at = Instant::now();
        let destination = match &request.destination {
            Ok(destination) => destination,
            Err(failure) => {
                return Outcome {
                    started_at,
                    duration: Duration::ZERO,
                    answer: Err(failure.clone()),
                };
            }
        };
        let time_limit = destination.terms.time_limit;
        let deadline = Deadline {
            at: started_at + time_limit,
            time_limit,
        };
        let head = self.head(request, destination, purpose, deadline).await;
        let duration = started_at.elapsed();
        let answer = match head {
            Ok((exchange, token)) => {
                let confidential = || {
                    let token = token.as_ref().map(|token| &token.authorization);
                    destination.confidential(token.into_iter().chain(self.transport.proxy_login()))
                };
                Ok(self
                    .transport
                    .finish(exchange, purpose, confidential, deadline.at)
                    .await)
            }
            Err(failure) => Err(Box::pin(self.transport.blame(failure)).await),
        };
        Outcome {
            started_at,
            duration,
            answer,
        }
    }

    /// Also gives the token that was sent.
    async fn head(
        &self,
        request: &Request,
        destination: &Destination,
        purpose: Purpose,
        deadline: Deadline,
    ) -> Result<(Exchange, Option<Token>), Failure> {
        let mut refused: Option<Arc<Grant>> = None;
        loop {
            let (mut grant, mut token) = (None, None);
            if let Some(oauth) = &destination.oauth {
                let webhook = &destination.webhook_id;
                let grant = grant.insert(self.tokens.grant(webhook, oauth, refused.as_ref()));
                let fetch = || Box::pin(deadline.limit(self.fetch_token(oauth, destination)));
                let shared = async { grant.result.get_or_init(fetch).await.clone() };
                let granted = deadline.limit(shared).await;
                token = Some(granted.map_err(Failure::at_token_url)?);
            }
            let signed = || self.signed(request, destination, token.as_ref());
            let sending = self.transport.send(signed, &destination.terms);
            let exchange = deadline.limit(sending).await?;
            let (status, is_repeat) = (exchange.response.status(), refused.is_some());
            let is_test = purpose == Purpose::Test;
            refused = grant.filter(|grant| grant.is_worth_renewing(status, is_repeat, is_test));
            if refused.is_none() {
                return Ok((exchange, token));
            }
        }
    }

    async fn fetch_token(
        &self,
        oauth: &Credentials,
        destination: &Destination,
    ) -> Result<Token, Failure> {
        let (mut request, asked_at) = (oauth.request()?, Instant::now());
        let headers = request.headers_mut();
        headers.insert(USER_AGENT, self.user_agent.clone());
        let copy = || request.try_clone().expect("the body is in memory");
        let sending = self.transport.send(copy, &destination.terms);
        Token::read(sending.await?.response, asked_at).await
    }

    fn signed(
        &self,
        request: &Request,
        destination: &Destination,
        token: Option<&Token>,
    ) -> reqwest::Request {
        let text =
            |value: &str| HeaderValue::from_str(value).expect("ids and signatures are ASCII");
        let mut buffer = Uuid::encode_buffer();
        let delivery = request.id.hyphenated().encode_lower(&mut buffer);
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs();
        let signatures = destination.signer.sign(delivery, now, &request.body);

        let first = &request.items[0];
        let (event_type, traceparent) = match request.is_batch {
            true => (HeaderValue::from_static(BATCH_EVENT), None),
            false => (first.event_type.clone(), first.traceparent.clone()),
        };

        // First, so that one saved under another brand cannot stand in for one of ours.
        let mut headers = destination.headers.clone();
        headers.reserve(14);
        headers.insert(CONTENT_TYPE, destination.content_type.clone());
        headers.insert(USER_AGENT, self.user_agent.clone());
        let values = [
            destination.webhook_id.clone(),
            event_type,
            text(delivery),
            first.attempt.into(),
            text(&signatures.signature),
        ];
        for (name, value) in self.names.iter().zip(values) {
            headers.insert(name, value);
        }
        if let Some(signature) = signatures.standard {
            let svix = destination.is_svix.then_some(SVIX_HEADERS);
            for [id, timestamp, signed] in [STANDARD_HEADERS].into_iter().chain(svix) {
                headers.insert(id, text(delivery));
                headers.insert(timestamp, now.into());
                headers.insert(signed, text(&signature));
            }
        }
        if let Some(traceparent) = traceparent {
            headers.insert("traceparent", traceparent);
        }
        if let Some(token) = token {
            headers.insert(AUTHORIZATION, token.authorization.clone());
        }
        let mut signed = reqwest::Request::new(Method::POST, destination.url.clone());
        *signed.headers_mut() = headers;
        *signed.body_mut() = Some(request.body.clone().into());
        signed
    }
}
