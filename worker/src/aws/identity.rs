//! Who the worker is to AWS, as the environment says. With that it assumes customers' roles.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use url::Url;

use super::hosts;
use super::key::Key;
use super::target::Target;

pub struct Identity {
    pub source: Source,
    /// The operator's, and never a webhook's. So no customer can make STS refuse the worker itself.
    pub region: String,
    pub sts: Url,
    /// Whether the operator has named `sts` in place of AWS's endpoints.
    is_named: bool,
}

pub enum Source {
    Key(Key),
    WebIdentity {
        token_file: PathBuf,
        role_arn: String,
    },
}

impl Identity {
    /// None without credentials. A key comes before a web identity, as in AWS's own clients.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Result<Option<Self>> {
        let given = |name: &str| variable(name).filter(|value| !value.is_empty());
        let beside =
            |name, other| given(name).with_context(|| format!("{other} is set, but not {name}"));
        let source = if let Some(id) = given("AWS_ACCESS_KEY_ID") {
            let secret = beside("AWS_SECRET_ACCESS_KEY", "AWS_ACCESS_KEY_ID")?;
            Source::Key(Key::new(id, secret, given("AWS_SESSION_TOKEN")))
        } else if let Some(file) = given("AWS_WEB_IDENTITY_TOKEN_FILE") {
            Source::WebIdentity {
                token_file: file.into(),
                role_arn: beside("AWS_ROLE_ARN", "AWS_WEB_IDENTITY_TOKEN_FILE")?,
            }
        } else if given("AWS_SECRET_ACCESS_KEY").is_some() {
            bail!("AWS_SECRET_ACCESS_KEY is set, but not AWS_ACCESS_KEY_ID");
        } else {
            return Ok(None);
        };
        let region = given("AWS_REGION").or_else(|| given("AWS_DEFAULT_REGION"));
        let region = region.unwrap_or("us-east-1".into());
        let named = given("AWS_ENDPOINT_URL");
        let sts = match &named {
            Some(url) => Url::parse(url)
                .ok()
                .filter(|url| ["https", "http"].contains(&url.scheme()))
                .context("AWS_ENDPOINT_URL must start with https:// or http://")?,
            None => hosts::usual("sts", &region)
                .and_then(|host| format!("https://{host}").parse().ok())
                .with_context(|| {
                    format!("AWS_REGION: {region:?} is not a region such as eu-west-1")
                })?,
        };
        Ok(Some(Self {
            source,
            region,
            sts,
            is_named: named.is_some(),
        }))
    }

    /// Whether a role's session may be used at this URL.
    pub fn trusts(&self, url: &Url, target: &Target) -> bool {
        hosts::is_endpoint(url, target.service, &target.region)
            || (self.is_named && url.origin() == self.sts.origin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "AWS_ACCESS_KEY_ID=id AWS_SECRET_ACCESS_KEY=secret";

    fn identity(variables: &str) -> Result<Option<Identity>> {
        Identity::from_variables(|wanted| {
            let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
            Some(pairs.find(|(name, _)| *name == wanted)?.1.to_owned())
        })
    }

    #[test]
    fn sts_is_called_in_the_operators_region_or_at_the_named_endpoint() {
        for (variables, sts) in [
            (
                "AWS_REGION= AWS_ENDPOINT_URL=",
                "https://sts.us-east-1.amazonaws.com/",
            ),
            (
                "AWS_DEFAULT_REGION=eu-west-1",
                "https://sts.eu-west-1.amazonaws.com/",
            ),
            (
                "AWS_REGION=cn-north-1 AWS_DEFAULT_REGION=eu-west-1",
                "https://sts.cn-north-1.amazonaws.com.cn/",
            ),
            (
                "AWS_REGION=local AWS_ENDPOINT_URL=http://aws.test:4566",
                "http://aws.test:4566/",
            ),
        ] {
            let identity = identity(&format!("{KEY} {variables}")).unwrap().unwrap();

            assert_eq!(identity.sts.as_str(), sts);
        }
    }

    #[test]
    fn variables_that_are_incomplete_or_wrong_are_named() {
        assert!(
            identity("AWS_REGION=eu-west-1 AWS_ACCESS_KEY_ID=")
                .unwrap()
                .is_none()
        );
        for (variables, fault) in [
            ("AWS_ACCESS_KEY_ID=id", "but not AWS_SECRET_ACCESS_KEY"),
            ("AWS_SECRET_ACCESS_KEY=secret", "but not AWS_ACCESS_KEY_ID"),
            ("AWS_WEB_IDENTITY_TOKEN_FILE=/token", "but not AWS_ROLE_ARN"),
            (&format!("{KEY} AWS_REGION=Ireland"), "is not a region"),
            (
                &format!("{KEY} AWS_ENDPOINT_URL=aws.test:4566"),
                "must start with https://",
            ),
        ] {
            let error = identity(variables).err().unwrap().to_string();

            assert!(error.contains(fault), "{error}");
        }
    }
}
