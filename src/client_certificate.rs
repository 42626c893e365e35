//! The certificate that a worker shows to receivers, from files that may be replaced while it runs.

use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use native_tls::Identity;
use openssl::asn1::{Asn1Time, Asn1TimeRef};
use openssl::ssl::{SslContext, SslMethod};
use openssl::stack::Stack;
use openssl::x509::store::X509StoreBuilder;
use openssl::x509::verify::X509VerifyFlags;
use openssl::x509::{X509, X509PurposeId, X509StoreContext};
use tokio::sync::watch;

use crate::pem;

const LOOK_EVERY: Duration = Duration::from_secs(1);

pub struct Files {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

pub struct ClientCertificate {
    identity: Identity,
    /// The certificate and its chain.
    pem: Vec<u8>,
    pub expires_at: Timestamp,
}

impl Files {
    /// Refuses what receivers would refuse.
    pub fn read(&self) -> Result<ClientCertificate> {
        let names = ["--client-cert", "--client-key"];
        let read = pem::Identity::read(&self.certificate, &self.key, names)?;
        let expires_at = check(&read).context(names[0])?;
        let mut pem = read.certificate.to_pem()?;
        for certificate in &read.chain {
            pem.extend(certificate.to_pem()?);
        }
        Ok(ClientCertificate {
            identity: Identity::from_pkcs8(&pem, &read.key.private_key_to_pem_pkcs8()?)?,
            pem,
            expires_at,
        })
    }

    /// Reads them now, and follows their changes for as long as the result is held.
    pub fn follow(self) -> Result<watch::Receiver<Identity>> {
        let mut last = self.read()?;
        let (current, receiver) = watch::channel(last.identity.clone());
        thread::Builder::new().spawn(move || {
            let mut last_fault = None;
            while !current.is_closed() {
                thread::sleep(LOOK_EVERY);
                let renewed = self.renew(&mut last, &current);
                let fault = renewed.err().map(|error| format!("{error:#}"));
                if let Some(new) = fault.as_ref().filter(|_| fault != last_fault) {
                    tracing::warn!("{new}. The client certificate that was read last stays in use");
                }
                last_fault = fault;
            }
        })?;
        Ok(receiver)
    }

    /// By their contents, since links and copies that keep the date hide a change from all else.
    fn renew(&self, last: &mut ClientCertificate, current: &watch::Sender<Identity>) -> Result<()> {
        let read = self.read()?;
        if read.pem != last.pem {
            current.send_replace(read.identity.clone());
            let expiry = read.expires_at;
            tracing::info!("using a new client certificate, which expires at {expiry}");
            *last = read;
        }
        Ok(())
    }
}

/// Returns when it expires.
fn check(identity: &pem::Identity) -> Result<Timestamp> {
    let certificate = &identity.certificate;
    let start = timestamp(certificate.not_before())?;
    let end = timestamp(certificate.not_after())?;
    let now = Timestamp::now();
    ensure!(start <= now, "it is not valid before {start}");
    ensure!(now <= end, "it expired at {end}");
    let mut context = SslContext::builder(SslMethod::tls_client())?;
    identity.add_to(&mut context).context("it is too weak")?;
    ensure!(
        is_for_clients(certificate)?,
        "it is not meant for a client: its extended key usage lacks clientAuth, or its key may not sign"
    );
    Ok(end)
}

/// OpenSSL's verdict as a server that trusts this very certificate.
fn is_for_clients(certificate: &X509) -> Result<bool> {
    let mut trusted = X509StoreBuilder::new()?;
    trusted.add_cert(certificate.clone())?;
    trusted.set_flags(X509VerifyFlags::PARTIAL_CHAIN)?;
    trusted.set_purpose(X509PurposeId::SSL_CLIENT)?;
    let (trusted, chain) = (trusted.build(), Stack::new()?);
    let mut context = X509StoreContext::new()?;
    Ok(context.init(&trusted, certificate, &chain, |check| check.verify_cert())?)
}

fn timestamp(time: &Asn1TimeRef) -> Result<Timestamp> {
    let since = Asn1Time::from_unix(0)?.diff(time)?;
    let seconds = i64::from(since.days) * 24 * 60 * 60 + i64::from(since.secs);
    // The usual date for "never" is a day past the last that a timestamp can hold.
    Ok(Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX))
}
