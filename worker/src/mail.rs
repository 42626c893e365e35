//! Handing the database's mails to a mail server.

mod server;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lettre::message::header::{ContentType, MIME_VERSION_1_0};
use lettre::message::{Mailbox, MultiPart};
use lettre::transport::smtp;
use lettre::{Address, Message};
use native_tls::Certificate;
use serde::Deserialize;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_postgres::types::Type;
use url::Host;
use uuid::Uuid;

use self::server::{Server, Step};
use crate::worker::Worker;

/// For the whole dialogue.
const SEND_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Mailer {
    server: Server,
    from: Mailbox,
}

#[derive(Deserialize)]
struct Mail {
    id: Uuid,
    recipient: String,
    subject: String,
    body: String,
    html: Option<String>,
}

impl Mailer {
    pub fn new(smtp_url: &str, from: &str, authorities: &[Certificate]) -> Result<Self> {
        let from = one_line(from.trim()).and_then(|from| {
            let Mailbox { name, email } = from.parse()?;
            Ok(Mailbox::new(name, in_punycode(email.as_ref())?))
        });
        Ok(Self {
            server: Server::new(smtp_url, authorities).context("--smtp-url")?,
            from: from.context("--mail-from: expected an address, or Name <address>")?,
        })
    }

    async fn send(&self, mail: &Mail) -> Result<()> {
        let recipient = in_punycode(&mail.recipient).context(Step::Address)?;
        let head = Message::builder()
            // The same on every try, so that a mail sent twice shows once.
            .message_id(Some(format!("<{}@{}>", mail.id, self.from.email.domain())))
            .from(self.from.clone())
            .to(recipient.clone().into())
            .subject(one_line(&mail.subject)?);
        let text = mail.body.clone();
        let message = match mail.html.clone() {
            Some(html) => head.multipart(MultiPart::alternative_plain_html(text, html)),
            None => head
                .header(MIME_VERSION_1_0)
                .header(ContentType::TEXT_PLAIN)
                .body(text),
        }?
        .formatted();
        let sending = self.server.send(&self.from.email, recipient, &message);
        let sent = timeout(SEND_TIMEOUT, sending).await;
        sent.context("the mail server does not answer")?
    }
}

/// Every server takes a domain in this form.
fn in_punycode(address: &str) -> Result<Address> {
    let (user, domain) = one_line(address)?.rsplit_once('@').context("it has no @")?;
    if domain.is_ascii() {
        return Ok(address.parse()?);
    }
    Ok(Address::new(user, Host::parse(domain)?.to_string())?)
}

/// lettre lets some control characters through into a header.
fn one_line(text: &str) -> Result<&str> {
    ensure!(
        !text.contains(char::is_control),
        "it has a control character"
    );
    Ok(text)
}

pub async fn run(worker: &Arc<Worker>, mailer: Option<Mailer>) -> Result<()> {
    let rung = || {
        worker
            .shutdown
            .run_until_cancelled(worker.mail_waiting.notified())
    };
    // Beside the loop, since a result may have to wait for an application's transaction.
    let mut finishing = JoinSet::new();
    while rung().await.is_some() {
        let Some(mailer) = &mailer else {
            tracing::warn!("mail is waiting for a worker with --smtp-url and --mail-from");
            break;
        };
        while !worker.shutdown.is_cancelled()
            && let Some(mail) = claim(worker).await?
        {
            let error = mailer.send(&mail).await.err();
            finishing.spawn(finish(worker.clone(), mail, error));
            while let Some(finished) = finishing.try_join_next() {
                finished??;
            }
        }
    }
    finishing.join_all().await.into_iter().collect()
}

async fn claim(worker: &Worker) -> Result<Option<Mail>> {
    let sql = "select to_json(mail) from hookpost_private.claim_mail($1) mail";
    let parameters = [(&worker.environment as _, Type::TEXT)];
    worker.database.answer(sql, &parameters).await
}

async fn finish(worker: Arc<Worker>, mail: Mail, error: Option<anyhow::Error>) -> Result<()> {
    let step: Option<&Step> = error.as_ref().and_then(anyhow::Error::downcast_ref);
    let step = step.map(Step::name);
    let reply = error.as_ref().and_then(|error| {
        let refusal = error.downcast_ref::<smtp::Error>()?;
        let text = std::error::Error::source(refusal).map(ToString::to_string);
        let reply = format!("{} {}", refusal.status()?, text.unwrap_or_default());
        Some(reply.replace('\0', ""))
    });
    let error = error.map(|error| server::describe(&error).replace('\0', ""));
    match &error {
        Some(error) if step.is_some() => tracing::warn!(mail = %mail.id, "a mail failed: {error}"),
        Some(error) => tracing::warn!(mail = %mail.id, "a mail will be tried again: {error}"),
        None => tracing::info!(mail = %mail.id, "sent a mail"),
    }
    let sql = "select to_json(hookpost_private.finish_mail($1, $2, $3, $4))";
    let parameters = [
        (&mail.id as _, Type::UUID),
        (&error as _, Type::TEXT),
        (&step as _, Type::TEXT),
        (&reply as _, Type::TEXT),
    ];
    worker.database.record("a mail", sql, &parameters).await
}
