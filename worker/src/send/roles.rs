//! Assuming a customer's role in AWS, once it is sure that the role was meant for that customer.

use std::time::Duration;

use tokio::time::Instant;
use uuid::Uuid;

use super::deadline::Deadline;
use super::transport::Transport;
use crate::aws::refusal::{Cause, Refusal};
use crate::aws::sts::{self, NoSession};
use crate::aws::{Call, Identity, Key, Role, Source};
use crate::failure::Failure;
use crate::request::Terms;
use crate::tokens::Expiring;

/// A session is given up this early, so that none expires on its way.
const MARGIN: Duration = Duration::from_mins(5);

#[derive(Clone)]
pub struct Session {
    pub key: Key,
    good_until: Instant,
}

impl Expiring for Session {
    fn good_until(&self) -> Instant {
        self.good_until
    }
}

pub struct Sts<'a> {
    pub identity: &'a Identity,
    pub transport: &'a Transport,
    pub deadline: Deadline,
}

impl Sts<'_> {
    /// A role that opens without the account's id may be another customer's, or the operator's own.
    pub async fn assume(&self, role: &Role) -> Result<Session, Failure> {
        let good_until = Instant::now() + Duration::from_secs(sts::SESSION_SECONDS) - MARGIN;
        let own = self.own_key().await?;
        let key = self
            .assume_with(&own, role, Some(&role.external_id))
            .await?;
        let key = key.map_err(|answer| match answer.is_denial() {
            true => Failure::NoSession(
                "it does not exist, or does not trust the sender with this account's external id (AccessDenied)".into(),
            ),
            false => Failure::NoSession(format!("STS answered {answer}")),
        })?;
        for other_id in [None, Some(Uuid::new_v4().to_string())] {
            let fault = match self.assume_with(&own, role, other_id.as_deref()).await? {
                Err(answer) if answer.is_denial() => continue,
                Err(answer) => format!(
                    "it is not sure that it demands the external id, since STS answered {answer}"
                ),
                Ok(_) => {
                    "it is refused, since it can be assumed without this account's external id. \
                          Demand the id in its trust policy"
                        .into()
                }
            };
            return Err(Failure::NoSession(fault));
        }
        Ok(Session { key, good_until })
    }

    async fn own_key(&self) -> Result<Key, Failure> {
        let (token_file, role_arn) = match &self.identity.source {
            Source::Key(key) => return Ok(key.clone()),
            Source::WebIdentity {
                token_file,
                role_arn,
            } => (token_file, role_arn),
        };
        // Anew each time, since its owner replaces it as it expires.
        let token = tokio::fs::read_to_string(token_file).await;
        let token = token.map_err(|error| {
            Failure::Own(format!(
                "it cannot read AWS_WEB_IDENTITY_TOKEN_FILE: {error}"
            ))
        })?;
        let request =
            sts::assume_role_with_web_identity(&self.identity.sts, role_arn, token.trim());
        let key = self.ask(request).await?;
        key.map_err(|answer| {
            Failure::Own(format!("AWS refuses the worker's web identity: {answer}"))
        })
    }

    /// The inner error is an answer about the role.
    async fn assume_with(
        &self,
        own: &Key,
        role: &Role,
        external_id: Option<&str>,
    ) -> Result<Result<Key, NoSession>, Failure> {
        let mut request = sts::assume_role(&self.identity.sts, &role.arn, external_id);
        let signing = own.sign(&mut request, "sts", &self.identity.region);
        signing.map_err(|_| {
            Failure::Own("its AWS credentials or region have characters that none has".into())
        })?;
        match self.ask(request).await? {
            Err(answer) if is_about_the_worker(&answer) => Err(Failure::Own(format!(
                "AWS refuses the worker's credentials: {answer}"
            ))),
            about_the_role => Ok(about_the_role),
        }
    }

    /// The operator chose the host, so it is the worker's own fault if that cannot be reached. Only a
    /// timeout counts as an attempt, or such requests would hold their slots without a pause.
    async fn ask(&self, request: Call) -> Result<Result<Key, NoSession>, Failure> {
        let terms = Terms {
            own_authority: None,
            time_limit: self.deadline.time_limit,
        };
        match self
            .transport
            .fetch(|| request.to_request(), &terms, self.deadline)
            .await
        {
            Ok(reply) if reply.is_whole => Ok(sts::session(reply.status, &reply.body)),
            Ok(cut_off) => Ok(sts::session(cut_off.status, b"")),
            Err(failure @ (Failure::Timeout(_) | Failure::Own(_))) => Err(failure),
            Err(failure) => Err(Failure::Own(format!(
                "it cannot reach AWS's STS: {failure}"
            ))),
        }
    }
}

fn is_about_the_worker(answer: &NoSession) -> bool {
    let refusal = answer.code.as_deref().and_then(Refusal::with_code);
    refusal.is_some_and(|refusal| refusal.cause.is_of_the_key() || refusal.cause == Cause::Clock)
}
