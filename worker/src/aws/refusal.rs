//! What an error of AWS means, in words for the customer. Its own text is never among them, since
//! that may quote the request.

use serde_json::Value;
use xmlparser::{Token, Tokenizer};

use super::target::Service;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    UnknownKey,
    WrongSignature,
    Expired,
    Clock,
    Denied,
    Encryption,
    Missing,
    WrongRegion,
    Throttled,
    /// No retry can change it.
    Content,
}

impl Cause {
    pub fn is_of_the_key(self) -> bool {
        matches!(
            self,
            Self::UnknownKey | Self::WrongSignature | Self::Expired
        )
    }
}

/// Without the ending `Exception`, which only some services give a code.
const CODES: [(Cause, &[&str]); 10] = [
    (
        Cause::UnknownKey,
        &[
            "InvalidAccessKeyId",
            "InvalidClientTokenId",
            "UnrecognizedClient",
        ],
    ),
    (
        Cause::WrongSignature,
        &[
            "IncompleteSignature",
            "InvalidSignature",
            "SignatureDoesNotMatch",
        ],
    ),
    (
        Cause::Expired,
        &["ExpiredToken", "InvalidToken", "TokenRefreshRequired"],
    ),
    (Cause::Clock, &["RequestExpired", "RequestTimeTooSkewed"]),
    (
        Cause::Denied,
        &[
            "AccessDenied",
            "AllAccessDisabled",
            "NotAuthorizedForDetailType",
            "NotAuthorizedForSource",
        ],
    ),
    (
        Cause::Encryption,
        &[
            "KmsAccessDenied",
            "KmsDisabled",
            "KmsInvalidKeyUsage",
            "KmsInvalidState",
            "KmsNotFound",
            "KMS.AccessDenied",
            "KMS.Disabled",
            "KMS.NotFound",
        ],
    ),
    (
        Cause::Missing,
        &[
            "AWS.SimpleQueueService.NonExistentQueue",
            "NoSuchBucket",
            "QueueDoesNotExist",
            "ResourceNotFound",
        ],
    ),
    (
        Cause::WrongRegion,
        &[
            "AuthorizationHeaderMalformed",
            "IllegalLocationConstraint",
            "PermanentRedirect",
            "TemporaryRedirect",
        ],
    ),
    (
        Cause::Throttled,
        &[
            "KmsThrottled",
            "KMS.Throttling",
            "RequestThrottled",
            "SlowDown",
            "Throttling",
        ],
    ),
    (
        Cause::Content,
        &["InvalidMessageContents", "MalformedDetail"],
    ),
];

/// An error with a code that is known here.
#[derive(Clone, Copy, Debug)]
pub struct Refusal {
    pub cause: Cause,
    code: &'static str,
}

impl Refusal {
    pub fn with_code(code: &str) -> Option<Self> {
        let code = code.strip_suffix("Exception").unwrap_or(code);
        CODES.iter().find_map(|&(cause, codes)| {
            let code = codes.iter().find(|known| **known == code)?;
            Some(Self { cause, code })
        })
    }

    pub fn in_body(body: &[u8]) -> Option<Self> {
        let mut refusal = Self::with_code(&code_in(body)?)?;
        // In JSON, only the message tells a wrong time from a wrong key.
        let error = serde_json::from_slice::<Value>(body).unwrap_or_default();
        let message = error["message"].as_str().unwrap_or_default();
        if ["Signature expired", "Signature not yet current"]
            .iter()
            .any(|start| message.starts_with(start))
        {
            refusal.cause = Cause::Clock;
        }
        Some(refusal)
    }

    /// `action` is what the request needed the right to, as in `sqs:SendMessage`.
    pub fn words(self, service: Service, action: &str) -> String {
        let place = match service {
            Service::Sqs => "queue",
            Service::EventBridge => "event bus",
            Service::S3 => "bucket",
        };
        let words = match self.cause {
            Cause::UnknownKey => "the access key is unknown or inactive".into(),
            Cause::WrongSignature => "the secret access key or the region is wrong".into(),
            Cause::Expired => "the credentials have expired".into(),
            Cause::Clock => "the sender's clock is wrong".into(),
            Cause::Denied => format!("access is denied. Allow {action} on the {place}"),
            Cause::Encryption => format!("the {place}'s KMS key cannot be used"),
            Cause::Missing => format!("the {place} does not exist"),
            Cause::WrongRegion => format!("the {place} is in another region"),
            Cause::Throttled => "too many requests, so this one was throttled".into(),
            Cause::Content => "the body is refused for what it holds".into(),
        };
        format!("{}: {words} ({})", service.name(), self.code)
    }
}

/// The code of an error in JSON, as in `com.amazonaws.sqs#QueueDoesNotExist`, or in XML.
pub fn code_in(body: &[u8]) -> Option<String> {
    if let Ok(error) = serde_json::from_slice::<Value>(body) {
        let name = error["__type"].as_str()?.split(':').next()?;
        return name.rsplit('#').next().map(str::to_owned);
    }
    xml_text(body, "Code")
}

/// The text of the first element of that name. No code or key has a character that XML escapes.
pub fn xml_text(body: &[u8], name: &str) -> Option<String> {
    let mut tokens = Tokenizer::from(str::from_utf8(body).ok()?.trim_start()).map_while(Result::ok);
    tokens.find(|token| matches!(token, Token::ElementStart { local, .. } if *local == name))?;
    match tokens.nth(1)? {
        Token::Text { text } => Some(text.trim().to_owned()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_found_in_each_of_the_forms_of_an_error() {
        for (body, cause) in [
            (
                r#"{"__type":"com.amazonaws.sqs#QueueDoesNotExist"}"#,
                Some(Cause::Missing),
            ),
            (
                r#"{"__type":"ThrottlingException:http://a.test/"}"#,
                Some(Cause::Throttled),
            ),
            (
                "<?xml version='1.0'?><Error><Code>SlowDown</Code></Error>",
                Some(Cause::Throttled),
            ),
            (
                "<R xmlns='a:b'><Error><Code>AccessDenied</Code></Error></R>",
                Some(Cause::Denied),
            ),
            (
                r#"{"__type":"InvalidSignatureException","message":"Signature expired: …"}"#,
                Some(Cause::Clock),
            ),
            (
                "<Error><Code>TemporaryRedirect</Code></Error>",
                Some(Cause::WrongRegion),
            ),
            ("<html>AccessDenied</html>", None),
            (r#"{"__type":"Other"}"#, None),
            ("", None),
        ] {
            let refusal = Refusal::in_body(body.as_bytes());

            assert_eq!(refusal.map(|refusal| refusal.cause), cause, "{body}");
        }
    }

    #[test]
    fn an_answer_that_is_nested_as_deeply_as_it_can_be_has_no_code() {
        for opening in ["<a>", "["] {
            assert_eq!(code_in(opening.repeat(64 * 1024).as_bytes()), None);
        }
    }
}
