//! Signing and sending one request.

mod brand;
mod clients;
mod deadline;
mod outcome;
mod response;
mod roles;
mod to_aws;
mod transport;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use reqwest::Method;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, USER_AGENT};
use serde::Deserialize;
use tokio::time::Instant;

use self::brand::Brand;
use self::deadline::Deadline;
pub use self::outcome::Outcome;
pub use self::response::{Answer, Purpose};
use self::to_aws::{Sessions, ToAws};
pub use self::transport::Network;
use self::transport::{Exchange, Transport};
use crate::failure::Failure;
use crate::guard::Guard;
use crate::oauth::{Credentials, Token};
use crate::request::{Destination, Request};
use crate::tokens::{Grant, Tokens};

/// The database's settings that bear on a request.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Settings {
    pub brand: String,
    pub allowed_networks: String,
}

/// Sends under one set of settings.
pub struct Sender {
    settings: Settings,
    transport: Transport,
    tokens: Tokens<Credentials, Token>,
    sessions: Sessions,
    brand: Brand,
}

impl Sender {
    pub fn new(network: &Network, refused_networks: &str, settings: Settings) -> Result<Self> {
        let guard = Guard::new(refused_networks, &settings.allowed_networks)?;
        Ok(Self {
            transport: Transport::new(network, guard)?,
            tokens: Tokens::default(),
            sessions: Sessions::default(),
            brand: Brand::new(&settings.brand)?,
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
                    exceptions: Vec::new(),
                };
            }
        };
        let time_limit = destination.terms.time_limit;
        let deadline = Deadline {
            at: started_at + time_limit,
            time_limit,
        };
        if let Some(target) = &destination.aws {
            let to_aws = ToAws {
                transport: &self.transport,
                sessions: &self.sessions,
                brand: &self.brand,
                destination,
                target,
                purpose,
                deadline,
            };
            // Boxed, so that it takes no memory in the task of any other request.
            return Box::pin(to_aws.send(request, started_at)).await;
        }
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
            exceptions: Vec::new(),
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
        let mut refused: Option<Arc<Grant<_, _>>> = None;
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
        headers.insert(USER_AGENT, self.brand.user_agent.clone());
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
        // First, so that one saved under another brand cannot stand in for one of ours.
        let mut headers = destination.headers.clone();
        headers.reserve(14);
        headers.insert(CONTENT_TYPE, destination.content_type.clone());
        headers.insert(USER_AGENT, self.brand.user_agent.clone());
        let batch = request.is_batch.then_some(request.id);
        self.brand.sign(
            &mut headers,
            destination,
            &request.items[0],
            batch,
            &request.body,
        );
        if let Some(token) = token {
            headers.insert(AUTHORIZATION, token.authorization.clone());
        }
        let mut signed = reqwest::Request::new(Method::POST, destination.url.clone());
        *signed.headers_mut() = headers;
        *signed.body_mut() = Some(request.body.clone().into());
        signed
    }
}
