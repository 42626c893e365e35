//! Handing the database's mails to a mail server.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use lettre::transport::smtp::client::{Certificate, Tls, TlsParameters};
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use rustls::pki_types::CertificateDer;
use tokio::time::timeout;
use tokio_postgres::Row;
use tokio_postgres::types::Type;
use url::Url;
use uuid::Uuid;

use crate::Worker;

/// For the whole dialogue; lettre's own timeout covers only the connect.
const SEND_TIMEOUT: Duration = Duration::from_secs(30);

type Transport = AsyncSmtpTransport<Tokio1Executor>;

pub struct Mailer {
    transport: Transport,
    from: Mailbox,
}

struct Mail {
    id: Uuid,
    recipient: String,
    subject: String,
    body: String,
}

impl Mailer {
    pub fn new(
        smtp_url: &str,
        from: &str,
        extra_roots: &[CertificateDer<'static>],
    ) -> Result<Self> {
        let from = one_line(from.trim()).and_then(|from| Ok(from.parse()?));
        Ok(Self {
            transport: transport(smtp_url, extra_roots).context("--smtp-url")?,
            from: from.context("--mail-from: expected an address, or Name <address>")?,
        })
    }

    async fn send(&self, mail: &Mail) -> Result<()> {
        let message = Message::builder()
            // The same on every try, so that a mail sent twice shows once.
            .message_id(Some(format!("<{}@{}>", mail.id, self.from.email.domain())))
            .from(self.from.clone())
            .to(Mailbox::new(None, one_line(&mail.recipient)?.parse()?))
            .subject(one_line(&mail.subject)?)
            .header(ContentType::TEXT_PLAIN)
            .body(mail.body.clone())?;
        let sent = timeout(SEND_TIMEOUT, self.transport.send(message)).await;
        sent.context("the mail server does not answer")??;
        Ok(())
    }
}

/// lettre lets some control characters through into a header.
fn one_line(text: &str) -> Result<&str> {
    ensure!(
        !text.contains(char::is_control),
        "it has a control character"
    );
    Ok(text)
}

/// `smtp://` upgrades with STARTTLS where it is offered, and insists if there is a password.
fn transport(url: &str, extra_roots: &[CertificateDer<'static>]) -> Result<Transport> {
    const EXAMPLE: &str = "expected a URL such as smtps://user:password@mail.example.com, \
                           with special characters in the password percent-encoded";
    let mut url = Url::parse(url).context(EXAMPLE)?;
    let host = url
        .host_str()
        .context(EXAMPLE)?
        .trim_matches(['[', ']'])
        .to_owned();
    let mut parameters = TlsParameters::builder(host);
    for root in extra_roots {
        parameters = parameters.add_root_certificate(Certificate::from_der(root.to_vec())?);
    }
    let asked = url.query_pairs().find(|(key, _)| key == "tls");
    let asked = asked.map(|(_, value)| value.to_lowercase());
    let default = url.password().map_or("opportunistic", |_| "required");
    let (tls, port) = match (url.scheme(), asked.as_deref().unwrap_or(default)) {
        ("smtps", _) => (Tls::Wrapper(parameters.build()?), 465),
        ("smtp", "required") => (Tls::Required(parameters.build()?), 587),
        ("smtp", "opportunistic") => (Tls::Opportunistic(parameters.build()?), 25),
        ("smtp", "none") => (Tls::None, 25),
        ("smtp", _) => bail!("tls must be required, opportunistic or none"),
        _ => bail!(EXAMPLE),
    };
    url.set_query(None);
    let builder = Transport::from_url(url.as_str())?;
    Ok(builder.tls(tls).port(url.port().unwrap_or(port)).build())
}

pub async fn run(worker: &Worker, mailer: Option<Mailer>) -> Result<()> {
    let rung = || {
        worker
            .shutdown
            .run_until_cancelled(worker.mail_waiting.notified())
    };
    while rung().await.is_some() {
        let Some(mailer) = &mailer else {
            tracing::warn!("mail is waiting for a worker with --smtp-url and --mail-from");
            break;
        };
        while !worker.shutdown.is_cancelled()
            && let Some(mail) = claim(worker).await?
        {
            finish(worker, &mail, mailer.send(&mail).await.err()).await?;
        }
    }
    Ok(())
}

async fn claim(worker: &Worker) -> Result<Option<Mail>> {
    let read = |row: &Row| {
        Ok(Mail {
            id: row.try_get("id")?,
            recipient: row.try_get("recipient")?,
            subject: row.try_get("subject")?,
            body: row.try_get("body")?,
        })
    };
    let sql = "select * from hookpost_private.claim_mail($1)";
    worker
        .database
        .row(sql, &[(&worker.environment, Type::TEXT)], read)
        .await
}

async fn finish(worker: &Worker, mail: &Mail, error: Option<anyhow::Error>) -> Result<()> {
    let is_permanent = error
        .as_ref()
        .and_then(anyhow::Error::downcast_ref)
        .is_some_and(lettre::transport::smtp::Error::is_permanent);
    let error = error.map(|error| error.to_string().replace('\0', ""));
    match &error {
        Some(error) => tracing::warn!(mail = %mail.id, "a mail will be tried again: {error}"),
        None => tracing::info!(mail = %mail.id, "sent a mail"),
    }
    let sql = "select from hookpost_private.finish_mail($1, $2, $3)";
    let parameters = [
        (&mail.id as _, Type::UUID),
        (&error as _, Type::TEXT),
        (&is_permanent as _, Type::BOOL),
    ];
    worker.database.record(sql, &parameters).await
}
