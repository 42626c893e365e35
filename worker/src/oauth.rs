//! OAuth's client-credentials grant: the request for a token, and its answer.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::{Method, Request, Response, StatusCode};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;
use url::Url;
use url::form_urlencoded::{Serializer, byte_serialize};

use crate::failure::Failure;
use crate::retry_after;
use crate::tokens::Expiring;

const MOST_ANSWER_BYTES: usize = 64 * 1024;
const MOST_TOKEN_BYTES: usize = 16 * 1024;
/// A token is given up a tenth of its life early, up to this, so that none expires on its way.
const LONGEST_MARGIN: Duration = Duration::from_secs(10);
/// For a token whose server does not say how long it lasts.
const ASSUMED_LIFE: Duration = Duration::from_hours(1);
/// These need a proof with each request. Any other type, such as JWT, is sent as a bearer token.
const BOUND_TYPES: [&str; 3] = ["dpop", "mac", "pop"];
/// Of a refusal only such a code is shown. Its free text may quote the client secret.
const ERROR_CODES: [&str; 11] = [
    "access_denied",
    "invalid_client",
    "invalid_grant",
    "invalid_request",
    "invalid_resource",
    "invalid_scope",
    "invalid_target",
    "server_error",
    "temporarily_unavailable",
    "unauthorized_client",
    "unsupported_grant_type",
];

/// A webhook's `oauth`.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Credentials<Secret = String> {
    token_url: String,
    client_id: String,
    pub client_secret: Secret,
    scope: Option<String>,
    audience: Option<String>,
    resource: Option<String>,
    auth: Auth,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Auth {
    Basic,
    Post,
}

impl<Stored> Credentials<Stored> {
    pub fn decrypted<E>(
        self,
        decrypt: impl FnOnce(Stored) -> Result<String, E>,
    ) -> Result<Credentials, E> {
        Ok(Credentials {
            client_secret: decrypt(self.client_secret)?,
            token_url: self.token_url,
            client_id: self.client_id,
            scope: self.scope,
            audience: self.audience,
            resource: self.resource,
            auth: self.auth,
        })
    }
}

impl Credentials {
    pub(crate) fn request(&self) -> Result<Request, Failure> {
        let url = Url::parse(&self.token_url);
        let url = url.map_err(|error| Failure::InvalidWebhook(error.to_string()))?;
        let in_body = |value| (self.auth == Auth::Post).then_some(value);
        let fields = [
            ("scope", self.scope.as_ref()),
            ("audience", self.audience.as_ref()),
            ("resource", self.resource.as_ref()),
            ("client_id", in_body(&self.client_id)),
            ("client_secret", in_body(&self.client_secret)),
        ];
        let form = Serializer::new(String::new())
            .append_pair("grant_type", "client_credentials")
            .extend_pairs(
                fields
                    .iter()
                    .filter_map(|(name, value)| Some((name, (*value)?))),
            )
            .finish();
        let mut request = Request::new(Method::POST, url);
        *request.body_mut() = Some(form.into());
        let headers = request.headers_mut();
        let form_type = HeaderValue::from_static("application/x-www-form-urlencoded");
        headers.insert(CONTENT_TYPE, form_type);
        headers.insert(ACCEPT, HeaderValue::from_static("application/json"));
        if self.auth == Auth::Basic {
            let encoded = |text: &str| String::from_iter(byte_serialize(text.as_bytes()));
            let (id, secret) = (encoded(&self.client_id), encoded(&self.client_secret));
            headers.insert(AUTHORIZATION, basic(format!("{id}:{secret}")));
        }
        Ok(request)
    }
}

/// The value of a header for HTTP's Basic scheme, from `user:password`.
pub fn basic(pair: impl AsRef<[u8]>) -> HeaderValue {
    let value = format!("Basic {}", BASE64_STANDARD.encode(pair));
    let mut value = HeaderValue::try_from(value).expect("base64 is ASCII");
    value.set_sensitive(true);
    value
}

#[derive(Clone)]
pub struct Token {
    pub authorization: HeaderValue,
    good_until: Instant,
}

impl Expiring for Token {
    fn good_until(&self) -> Instant {
        self.good_until
    }
}

impl Token {
    pub async fn read(response: Response, asked_at: Instant) -> Result<Self, Failure> {
        let (head, body) = hyper::Response::from(response).into_parts();
        let token = match Limited::new(body, MOST_ANSWER_BYTES).collect().await {
            Ok(body) => Self::parse(head.status, &body.to_bytes(), asked_at),
            Err(_) if !head.status.is_success() => Self::parse(head.status, b"", asked_at),
            Err(error) if error.is::<LengthLimitError>() => Err("the answer is over 64 KiB".into()),
            Err(_) => Err("the answer is cut off".into()),
        };
        token.map_err(|cause| Failure::NoToken {
            cause,
            status: head.status,
            retry_after: retry_after::seconds(&head.headers),
        })
    }

    fn parse(status: StatusCode, body: &[u8], asked_at: Instant) -> Result<Self, String> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let answer: Value = serde_json::from_slice(body).unwrap_or_default();
        let code = ERROR_CODES.iter().find(|code| answer["error"] == **code);
        let status_code = status.as_u16();
        if let Some(code) = code {
            return Err(format!("HTTP {status_code}, {code}"));
        } else if status.is_redirection() {
            return Err(format!(
                "HTTP {status_code}, and a redirect is not followed"
            ));
        } else if !status.is_success() {
            return Err(format!("HTTP {status_code}"));
        } else if !answer.is_object() {
            return Err("the answer is not a JSON object".into());
        }

        let token = answer["access_token"].as_str().map_or("", str::trim);
        let kind = answer["token_type"].as_str().unwrap_or_default();
        let kind = kind.trim().to_ascii_lowercase();
        if token.is_empty() {
            return Err("the answer has no access_token".into());
        } else if BOUND_TYPES.contains(&kind.as_str()) {
            return Err(format!("the answer's token_type is {kind}, and not Bearer"));
        } else if token.len() > MOST_TOKEN_BYTES {
            return Err("the access_token is over 16 KiB".into());
        } else if !token.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return Err("the access_token is not printable ASCII".into());
        }
        let mut authorization =
            HeaderValue::try_from(format!("Bearer {token}")).expect("it is printable");
        authorization.set_sensitive(true);
        let kept_for = |life: Duration| life - LONGEST_MARGIN.min(life / 10);
        Ok(Self {
            authorization,
            good_until: life(&answer["expires_in"])
                .and_then(|life| asked_at.checked_add(kept_for(life)))
                .unwrap_or(asked_at + ASSUMED_LIFE),
        })
    }
}

/// Zero is how some say that a token does not expire.
fn life(expires_in: &Value) -> Option<Duration> {
    let spelled = || expires_in.as_str()?.trim().parse().ok();
    let life = Duration::try_from_secs_f64(expires_in.as_f64().or_else(spelled)?);
    life.ok().filter(|life| !life.is_zero())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn token(answer: Value, asked_at: Instant) -> Token {
        Token::parse(StatusCode::OK, answer.to_string().as_bytes(), asked_at).unwrap()
    }

    #[test]
    fn a_token_is_kept_for_nearly_the_time_that_the_server_gives() {
        let now = Instant::now();
        for (expires_in, seconds) in [
            (json!(3600), 3590),
            (json!("3600"), 3590),
            (json!(20.0), 18),
            (json!(null), 3600),
            (json!(0), 3600),
            (json!(-1), 3600),
            (json!("never"), 3600),
            (json!(1e19), 3600),
            (json!(1e300), 3600),
        ] {
            let token = token(json!({"access_token": "a", "expires_in": expires_in}), now);

            let kept_for = (token.good_until - now).as_secs();
            assert_eq!(kept_for, seconds, "{expires_in}");
        }
    }
}
