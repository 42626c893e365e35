//! The dialogue with a mail server. It goes step by step, since what a refusal means depends on
//! what was refused.

use anyhow::{Context, Result, bail};
use lettre::Address;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{self, AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, MailParameter};
use native_tls::Certificate;
use percent_encoding::percent_decode_str;
use url::Url;

use crate::failure::causes;
use crate::tls;

/// What was not taken, as the context of an error.
#[derive(Debug, thiserror::Error)]
pub enum Step {
    #[error("the address is not valid")]
    Address,
    #[error("the recipient was not taken")]
    Recipient,
    #[error("the message was not taken")]
    Message,
}

impl Step {
    /// As `finish_mail` takes it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Address => "address",
            Self::Recipient => "recipient",
            Self::Message => "message",
        }
    }
}

#[derive(PartialEq)]
enum Tls {
    FromTheStart,
    Required,
    Opportunistic,
    None,
}

pub struct Server {
    host: String,
    port: u16,
    tls: Tls,
    trust: TlsParameters,
    hello: ClientId,
    credentials: Option<Credentials>,
}

impl Server {
    /// `smtp://` upgrades with STARTTLS where it is offered, and insists if there is a password.
    pub fn new(url: &str, authorities: &[Certificate]) -> Result<Self> {
        const EXAMPLE: &str = "expected a URL such as smtps://user:password@mail.example.com, \
                               with special characters in the password percent-encoded";
        let url = Url::parse(url).context(EXAMPLE)?;
        let host = url.host_str().context(EXAMPLE)?.trim_matches(['[', ']']);
        let asked = url.query_pairs().find(|(key, _)| key == "tls");
        let asked = asked.map(|(_, value)| value.to_lowercase());
        let default = url.password().map_or("opportunistic", |_| "required");
        let (tls, port) = match (url.scheme(), asked.as_deref().unwrap_or(default)) {
            ("smtps", _) => (Tls::FromTheStart, 465),
            ("smtp", "required") => (Tls::Required, 587),
            ("smtp", "opportunistic") => (Tls::Opportunistic, 25),
            ("smtp", "none") => (Tls::None, 25),
            ("smtp", _) => bail!("tls must be required, opportunistic or none"),
            _ => bail!(EXAMPLE),
        };
        let decoded = |text| percent_decode_str(text).decode_utf8().map(String::from);
        let user = decoded(url.username())?;
        let password = url.password().map(decoded).transpose()?;
        let mut trust = TlsParameters::builder(host.trim_end_matches('.').to_owned());
        for authority in authorities {
            trust = trust.add_root_certificate(client::Certificate::from_der(authority.to_der()?)?);
        }
        Ok(Self {
            host: host.to_owned(),
            port: url.port().unwrap_or(port),
            tls,
            trust: trust.build()?,
            hello: match url.path().trim_matches('/') {
                "" => ClientId::default(),
                name => ClientId::Domain(name.to_owned()),
            },
            credentials: password.map(|password| Credentials::new(user, password)),
        })
    }

    pub async fn send(&self, from: &Address, to: Address, message: &[u8]) -> Result<()> {
        let mut smtp = self.connect().await?;
        if let Some(credentials) = &self.credentials {
            smtp.auth(DEFAULT_MECHANISMS, credentials).await?;
        }
        let options =
            Vec::from_iter((!from.user().is_ascii()).then_some(MailParameter::SmtpUtfEight));
        smtp.command(Mail::new(Some(from.clone()), options)).await?;
        let recipient = Rcpt::new(to, Vec::new());
        smtp.command(recipient).await.context(Step::Recipient)?;
        smtp.command(Data).await.context(Step::Message)?;
        smtp.message(message).await.context(Step::Message)?;
        smtp.abort().await;
        Ok(())
    }

    async fn connect(&self) -> Result<AsyncSmtpConnection> {
        let at_once = (self.tls == Tls::FromTheStart).then(|| self.trust.clone());
        let address = (&*self.host, self.port);
        let mut smtp =
            AsyncSmtpConnection::connect_tokio1(address, None, &self.hello, at_once, None).await?;
        if self.tls == Tls::Required || (self.tls == Tls::Opportunistic && smtp.can_starttls()) {
            smtp.starttls(self.trust.clone(), &self.hello).await?;
        }
        Ok(smtp)
    }
}

/// An error in words for the operator.
pub fn describe(error: &anyhow::Error) -> String {
    if let Some(fault) = causes(error.as_ref()).find(|cause| tls::is_tls_error(*cause)) {
        return format!(
            "TLS: {}. To trust a private certificate, pass it as --ca-file. In --smtp-url, \
             smtps:// is TLS from the start, smtp:// is STARTTLS, and smtp://…?tls=none is neither",
            tls::explain(fault)
        );
    }
    // lettre's errors repeat their causes.
    let depth = 1 + usize::from(error.is::<Step>());
    Vec::from_iter(error.chain().take(depth).map(ToString::to_string)).join(": ")
}
