//! Sending a request into SQS, EventBridge or S3, and judging the answer.

use std::sync::Arc;

use reqwest::StatusCode;
use reqwest::header::{ETAG, HeaderMap, USER_AGENT};
use tokio::time::Instant;

use super::brand::Brand;
use super::deadline::Deadline;
use super::outcome::{Exception, Outcome};
use super::response::{Answer, Purpose, Reply, excerpt_of};
use super::roles::{Session, Sts};
use super::transport::Transport;
use crate::aws::entries::{Entry, Fate, Place};
use crate::aws::refusal::{Cause, Refusal};
use crate::aws::{Access, Call, Key, Role, Service, Target, eventbridge, hosts, s3, sqs};
use crate::failure::Failure;
use crate::hide::Confidential;
use crate::request::{Destination, Item, Request};
use crate::tokens::{Grant, Tokens};

pub type Sessions = Tokens<Role, Session>;
type SessionGrant = Arc<Grant<Role, Session>>;

/// The sending of one request.
pub struct ToAws<'a> {
    pub transport: &'a Transport,
    pub sessions: &'a Sessions,
    pub brand: &'a Brand,
    pub destination: &'a Destination,
    pub target: &'a Target,
    pub purpose: Purpose,
    pub deadline: Deadline,
}

/// A call that got an answer.
struct Called {
    reply: Reply,
    answer: Answer,
    key: Key,
    signed: Call,
}

impl ToAws<'_> {
    pub async fn send(&self, request: &Request, started_at: Instant) -> Outcome {
        let mut exceptions = Vec::new();
        let answer = self.deliver(request, &mut exceptions).await;
        let duration = started_at.elapsed();
        let answer = match answer {
            Err(failure) => Err(self.transport.blame(failure).await),
            answered => answered,
        };
        Outcome {
            started_at,
            duration,
            answer,
            exceptions,
        }
    }

    async fn deliver(
        &self,
        request: &Request,
        exceptions: &mut Vec<Exception>,
    ) -> Result<Answer, Failure> {
        if self.purpose == Purpose::Test {
            // So that it tests the role as it is now.
            self.sessions.forget(&self.destination.webhook_id);
        }
        let (url, items) = (&self.destination.url, &request.items);
        let entries = Vec::from_iter(items.iter().map(entry_of));
        let (call, places) = match self.target.service {
            Service::S3 => return self.put_object(request).await,
            Service::Sqs => sqs::send_messages(url, &entries, |index, body| {
                let mut headers = HeaderMap::new();
                self.brand
                    .sign(&mut headers, self.destination, &items[index], None, body);
                headers
            }),
            Service::EventBridge => {
                eventbridge::put_events(url, &self.target.event_bus, &self.brand.name, &entries)
            }
        };
        let mut sent = Vec::new();
        for (item, place) in places.into_iter().enumerate() {
            match place {
                Place::InRequest => sent.push(item),
                Place::LeftOver => exceptions.push(Exception {
                    item,
                    failure: None,
                }),
                Place::Refused(reason) => {
                    exceptions.push(Exception::failed(item, Failure::Refused(reason)))
                }
            }
        }
        if sent.is_empty() {
            let first = exceptions[0].failure.clone();
            return Err(first.expect("an empty request has room"));
        }
        self.send_entries(call, &entries, &sent, exceptions).await
    }

    async fn put_object(&self, request: &Request) -> Result<Answer, Failure> {
        let (url, day) = (&self.destination.url, &request.items[0].stored_on);
        let call = match request.is_batch {
            true => s3::put_lines(
                url,
                day,
                request.id,
                request.items.iter().map(|item| item.body.clone()),
            ),
            false => s3::put_one(
                url,
                day,
                request.id,
                self.destination.content_type.clone(),
                request.body.clone(),
            ),
        };
        let Called { reply, answer, .. } = self.call(call, s3::ACTION).await?;
        if reply.status.is_success() && !reply.headers.contains_key(ETAG) {
            return Err(Failure::NotTaken {
                words: format!(
                    "S3: the answer {} has no ETag, so no object was stored",
                    reply.status.as_u16()
                ),
                excerpt: answer.excerpt,
            });
        }
        Ok(answer)
    }

    /// Adds those of the entries `sent` that failed inside a success to the exceptions.
    async fn send_entries(
        &self,
        call: Call,
        entries: &[Entry<'_>],
        sent: &[usize],
        exceptions: &mut Vec<Exception>,
    ) -> Result<Answer, Failure> {
        let is_sqs = self.target.service == Service::Sqs;
        if !is_sqs && self.purpose == Purpose::Test {
            let describe = eventbridge::describe_bus(&self.destination.url, &self.target.event_bus);
            let described = self
                .call(describe, eventbridge::DESCRIBE_ACTION)
                .await?
                .answer;
            if !described.status.is_success() {
                return Ok(described);
            }
        }
        let action = if is_sqs {
            sqs::ACTION
        } else {
            eventbridge::ACTION
        };
        let called = self.call(call, action).await?;
        if !called.reply.status.is_success() {
            return Ok(called.answer);
        }
        let answer = serde_json::from_slice(&called.reply.body).unwrap_or_default();
        let fates = match is_sqs {
            true => sqs::fates(&answer, sent.iter().map(|&item| entries[item].delivery)),
            false => eventbridge::fates(&answer, sent.len()),
        };
        let mut failures = Vec::new();
        for (&item, fate) in sent.iter().zip(fates) {
            failures.extend(
                self.failure_of(fate, &called, action)
                    .map(|failure| (item, failure)),
            );
        }
        // For a test and the metrics, a request has failed if none of its entries has arrived.
        let of_all = (failures.len() == sent.len()).then(|| failures[0].1.clone());
        exceptions.extend(
            failures
                .into_iter()
                .map(|(item, failure)| Exception::failed(item, failure)),
        );
        of_all.map_or(Ok(called.answer), Err)
    }

    fn failure_of(&self, fate: Fate, called: &Called, action: &str) -> Option<Failure> {
        let (service, name) = (self.target.service, self.target.service.name());
        let (words, text) = match fate {
            Fate::Taken => return None,
            Fate::Failed { code, text } => match Refusal::with_code(&code) {
                Some(refusal) if refusal.cause == Cause::Content => {
                    return Some(Failure::Refused(refusal.words(service, action)));
                }
                Some(refusal) => (refusal.words(service, action), text),
                None => (format!("{name}: it did not take this entry"), text),
            },
            Fate::Unknown => (
                format!("{name}: the answer does not say that it took this entry"),
                String::from_utf8_lossy(&called.reply.body).into_owned(),
            ),
        };
        let confidential = || self.confidential(&called.key, &called.signed);
        let excerpt = Some(excerpt_of(text, called.reply.is_whole, confidential));
        Some(Failure::NotTaken { words, excerpt })
    }

    /// Signs and sends, and again with a new session if that of a role has stopped working.
    async fn call(&self, mut unsigned: Call, action: &str) -> Result<Called, Failure> {
        let mut headers = self.destination.headers.clone();
        headers.extend(unsigned.headers);
        headers.insert(USER_AGENT, self.brand.user_agent.clone());
        unsigned.headers = headers;
        let (service, region) = (self.target.service, &self.target.region);
        let mut refused = None;
        loop {
            let (key, grant) = self.key(refused.as_ref()).await?;
            let mut signed = unsigned.clone();
            let signing = key.sign(&mut signed, service.code(), region);
            signing.map_err(|_| {
                Failure::InvalidWebhook("its request to AWS cannot be signed".into())
            })?;
            let reply = self
                .transport
                .fetch(
                    || signed.to_request(),
                    &self.destination.terms,
                    self.deadline,
                )
                .await?;
            let refusal = (!reply.status.is_success())
                .then(|| Refusal::in_body(&reply.body))
                .flatten();

            // Each service has statuses of its own for what is a 401 in OAuth.
            let status = match refusal {
                Some(refusal)
                    if refusal.cause.is_of_the_key() || refusal.cause == Cause::Denied =>
                {
                    StatusCode::UNAUTHORIZED
                }
                _ => reply.status,
            };
            let is_repeat = refused.is_some();
            refused = grant.filter(|grant| {
                self.purpose == Purpose::Delivery
                    && grant.is_worth_renewing(status, is_repeat, false)
            });
            if refused.is_none() {
                let mut answer = reply
                    .answer(self.purpose, || self.confidential(&key, &signed))
                    .await;
                answer.error = refusal.map(|refusal| refusal.words(service, action));
                return Ok(Called {
                    reply,
                    answer,
                    key,
                    signed,
                });
            }
        }
    }

    /// The webhook's own, or that of its role's session with the grant that holds it.
    async fn key(
        &self,
        refused: Option<&SessionGrant>,
    ) -> Result<(Key, Option<SessionGrant>), Failure> {
        let role = match &self.target.access {
            Access::Key(key) => return Ok((key.clone(), None)),
            Access::Role(role) => role,
        };
        let sts = self.sts().map_err(Failure::at_role)?;
        let grant = self
            .sessions
            .grant(&self.destination.webhook_id, role, refused);
        let shared = async { grant.result.get_or_init(|| sts.assume(role)).await.clone() };
        let session = self
            .deadline
            .limit(shared)
            .await
            .map_err(Failure::at_role)?;
        Ok((session.key, Some(grant)))
    }

    /// Fails unless this worker may use a role for this webhook. That counts as an attempt, since
    /// otherwise any customer could have deliveries wait unseen where roles were never offered.
    fn sts(&self) -> Result<Sts<'_>, Failure> {
        let Some(identity) = self.transport.aws_identity() else {
            let fault = "the sender has no AWS credentials of its own to assume one with. Use an access key";
            return Err(Failure::NoSession(fault.into()));
        };
        if !identity.trusts(&self.destination.url, self.target) {
            let usual = hosts::usual(self.target.service.code(), &self.target.region);
            return Err(Failure::NoSession(match usual {
                Some(host) => {
                    format!("with a role, the URL must be at AWS's own endpoint, such as {host}")
                }
                None => "with a role, the region must be one of AWS's".into(),
            }));
        }
        Ok(Sts {
            identity,
            transport: self.transport,
            deadline: self.deadline,
        })
    }

    fn confidential(&self, key: &Key, signed: &Call) -> Confidential {
        let mut confidential = self
            .destination
            .confidential(self.transport.proxy_login().into_iter());
        key.hide_in(&mut confidential, signed);
        confidential
    }
}

fn entry_of(item: &Item) -> Entry<'_> {
    Entry {
        delivery: item.delivery,
        attempt: item.attempt,
        event_type: item.event_type.to_str().expect("types are ASCII"),
        ordering_key: item.ordering_key.as_deref(),
        body: &item.body,
    }
}
