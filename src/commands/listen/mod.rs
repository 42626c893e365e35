//! `hookpost listen`: an HTTPS receiver on this machine that verifies, prints and forwards.

mod forward;
mod receive;

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::net::Ipv4Addr;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use axum::http::{HeaderName, StatusCode};
use base64::prelude::{BASE64_STANDARD, Engine};
use hookpost_verifier::Verifier;
use tokio::net::TcpListener;
use url::Url;

use self::forward::Forwarder;
use self::receive::Inbox;
use crate::commands::dev;
use crate::devkit::receiver::{self, LocalCa};
use crate::process;

#[derive(clap::Args)]
pub struct Args {
    /// The port of 127.0.0.1 to receive on; 0 takes a free one
    #[arg(long, env = "HOOKPOST_LISTEN_PORT", default_value_t = 8443)]
    port: u16,

    /// A webhook's secret or public key; repeat it for several. The default is a generated secret
    #[arg(long, env = "HOOKPOST_LISTEN_SECRET", hide_env_values = true)]
    secret: Vec<String>,

    /// The sender's name in X-<brand>-Signature
    #[arg(long, env = "HOOKPOST_LISTEN_BRAND", default_value = "BeepClock", value_parser = brand)]
    brand: String,

    /// Pass verified requests on, as to 3000 or localhost:3000/webhooks, and relay the answers
    #[arg(long, env = "HOOKPOST_LISTEN_FORWARD", value_name = "PORT_OR_URL")]
    #[arg(value_parser = forward::destination)]
    forward: Option<Url>,

    /// Answer verified requests with this status, to rehearse retries
    #[arg(long, env = "HOOKPOST_LISTEN_STATUS", value_name = "CODE", value_parser = status)]
    status: Option<StatusCode>,
}

pub async fn run(args: Args) -> Result<()> {
    let shutdown = process::shutdown_token()?;
    // Shared with `hookpost dev`, whose worker therefore trusts this receiver.
    let directory = Path::new(dev::DIRECTORY);
    let ca = LocalCa::open(directory)?;
    fs::write(directory.join(".gitignore"), "*\n")?;

    let (verifier, shown_secret) = if args.secret.is_empty() {
        let path = directory.join("listen-secret");
        let in_file = || path.display().to_string();
        let secret = kept_secret(&path).with_context(in_file)?;
        (Verifier::new(&[&secret]).with_context(in_file)?, secret)
    } else {
        let verifier = Verifier::new(&args.secret).context("--secret")?;
        (verifier, "<your secret>".to_owned())
    };
    let inbox = Inbox {
        verifier: verifier.brand(&args.brand),
        brand: args.brand,
        forwarder: args.forward.map(Forwarder::new).transpose()?,
        status: args.status,
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port))
        .await
        .with_context(|| format!("cannot listen on port {}; --port names another", args.port))?;
    let url = format!("https://{}/hooks", listener.local_addr()?);
    print_instructions(&url, &shown_secret, &ca.path().canonicalize()?);

    let serving = receiver::serve(listener, ca.localhost()?, inbox.routes());
    shutdown.run_until_cancelled(serving).await;
    Ok(())
}

/// Standard output is left to the bodies, so that they can be piped.
fn print_instructions(url: &str, secret: &str, ca_file: &Path) {
    eprintln!(
        "Point a webhook here, in a development database:\n\n  \
         update hookpost.settings set allowed_networks = allowed_networks || '127.0.0.1/32'::cidr;\n  \
         select * from hookpost.create_webhook('acme', '{url}', secret => '{secret}');\n\n\
         hookpost dev in this directory trusts the certificate. Any other worker needs:\n\n  \
         --ca-file {}\n\n\
         Receiving at {url}. Ctrl-C stops.",
        ca_file.display()
    );
}

/// The same secret on every start, so that a webhook made for one goes on working.
fn kept_secret(path: &Path) -> Result<String> {
    let mut options = OpenOptions::new();
    let mut file = options.create(true).append(true).mode(0o600).open(path)?;
    file.lock()?;
    if file.metadata()?.len() == 0 {
        let mut key = [0; 32];
        openssl::rand::rand_bytes(&mut key)?;
        writeln!(file, "whsec_{}", BASE64_STANDARD.encode(key))?;
    }
    Ok(fs::read_to_string(path)?.trim().to_owned())
}

fn brand(text: &str) -> Result<String, &'static str> {
    match text.trim().parse::<HeaderName>() {
        Ok(_) => Ok(text.trim().to_owned()),
        Err(_) => Err("expected the name in X-<brand>-Signature, such as BeepClock"),
    }
}

fn status(text: &str) -> Result<StatusCode, &'static str> {
    let status = text.trim().parse::<StatusCode>().ok();
    status
        .filter(|status| (200..600).contains(&status.as_u16()))
        .ok_or("expected an HTTP status from 200 to 599")
}
