//! STS: the requests for a session of a role, and their answers.

use reqwest::header::HeaderValue;
use reqwest::{Method, StatusCode};
use url::Url;
use url::form_urlencoded::Serializer;

use super::call::Call;
use super::key::Key;
use super::payload::{Payload, Piece};
use super::refusal::{code_in, xml_text};

/// Every role allows this, and a role that is assumed by a role allows no more.
pub const SESSION_SECONDS: u64 = 3600;

/// It is still to be signed.
pub fn assume_role(sts: &Url, role_arn: &str, external_id: Option<&str>) -> Call {
    call(
        sts,
        "AssumeRole",
        role_arn,
        external_id.map(|id| ("ExternalId", id)),
    )
}

/// The token stands in for a signature.
pub fn assume_role_with_web_identity(sts: &Url, role_arn: &str, token: &str) -> Call {
    call(
        sts,
        "AssumeRoleWithWebIdentity",
        role_arn,
        Some(("WebIdentityToken", token)),
    )
}

fn call(sts: &Url, action: &str, role_arn: &str, proof: Option<(&str, &str)>) -> Call {
    let form = Serializer::new(String::new())
        .append_pair("Action", action)
        .append_pair("Version", "2011-06-15")
        .append_pair("RoleArn", role_arn)
        .append_pair("RoleSessionName", "webhooks")
        .append_pair("DurationSeconds", &SESSION_SECONDS.to_string())
        .extend_pairs(proof)
        .finish();
    let form_type = HeaderValue::from_static("application/x-www-form-urlencoded");
    Call::new(
        Method::POST,
        sts.clone(),
        form_type,
        Payload::new([Piece::plain(form)]),
    )
}

/// An answer that is no session. Its text is dropped, since that names the worker's own user or role.
pub struct NoSession {
    pub status: StatusCode,
    pub code: Option<String>,
}

impl NoSession {
    /// Whether STS has judged the policies, and they forbid it.
    pub fn is_denial(&self) -> bool {
        self.status == StatusCode::FORBIDDEN && self.code.as_deref() == Some("AccessDenied")
    }
}

impl std::fmt::Display for NoSession {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let code = self.code.as_deref().unwrap_or("with no session");
        write!(out, "HTTP {}, {code}", self.status.as_u16())
    }
}

pub fn session(status: StatusCode, body: &[u8]) -> Result<Key, NoSession> {
    match ["AccessKeyId", "SecretAccessKey", "SessionToken"].map(|name| xml_text(body, name)) {
        [Some(id), Some(secret), Some(token)] if status.is_success() => {
            Ok(Key::new(id, secret, Some(token)))
        }
        _ => Err(NoSession {
            status,
            code: code_in(body).filter(|code| {
                code.len() <= 64 && code.bytes().all(|byte| byte.is_ascii_alphabetic())
            }),
        }),
    }
}
