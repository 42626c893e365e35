//! An access key, and signing a request with it.

use std::time::SystemTime;

use anyhow::Result;
use aws_credential_types::Credentials;
use aws_sigv4::http_request::{
    PayloadChecksumKind, PercentEncodingMode, SignableBody, SignableRequest, SigningSettings,
    UriPathNormalizationMode, sign,
};
use aws_sigv4::sign::v4::SigningParams;
use reqwest::header::{AUTHORIZATION, HeaderValue};

use super::call::Call;
use crate::hide::Confidential;

/// A lasting one, or that of a session with its token.
#[derive(Clone)]
pub struct Key(Credentials);

impl Key {
    pub fn new(id: String, secret: String, session_token: Option<String>) -> Self {
        Self(Credentials::new(
            id,
            secret,
            session_token,
            None,
            "hookpost",
        ))
    }

    /// The signature covers the body, and every header that the request has but `User-Agent`.
    pub fn sign(&self, call: &mut Call, service: &str, region: &str) -> Result<()> {
        let mut settings = SigningSettings::default();
        if service == "s3" {
            settings.payload_checksum_kind = PayloadChecksumKind::XAmzSha256;
            settings.percent_encoding_mode = PercentEncodingMode::Single;
            settings.uri_path_normalization_mode = UriPathNormalizationMode::Disabled;
        }
        let identity = self.0.clone().into();
        let parameters = SigningParams::builder()
            .identity(&identity)
            .name(service)
            .region(region)
            .time(SystemTime::now())
            .settings(settings)
            .build()?;
        let headers = call.headers.iter();
        let headers = headers.map(|(name, value)| Ok((name.as_str(), value.to_str()?)));
        let signable = SignableRequest::new(
            call.method.as_str(),
            call.url.as_str(),
            headers.collect::<Result<Vec<_>>>()?.into_iter(),
            SignableBody::Precomputed(call.payload.sha256.clone()),
        )?;
        let (instructions, _) = sign(signable, &parameters.into())?.into_parts();
        for header in instructions.into_parts().0 {
            let mut value = HeaderValue::from_str(header.value())?;
            value.set_sensitive(true);
            call.headers.insert(header.name(), value);
        }
        Ok(())
    }

    /// Adds itself, and the signature of a request that it has signed. The rest of `Authorization`
    /// is words such as `Signature`, which every error needs.
    pub fn hide_in(&self, confidential: &mut Confidential, signed: &Call) {
        let authorization = signed.headers[AUTHORIZATION].to_str().ok();
        let signature = authorization.and_then(|value| Some(value.rsplit_once('=')?.1));
        let own = [self.0.access_key_id(), self.0.secret_access_key()];
        let further = [self.0.session_token(), signature];
        for secret in own.into_iter().chain(further.into_iter().flatten()) {
            confidential.add_secret(secret);
        }
    }
}
