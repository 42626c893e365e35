//! A local HTTPS server, and the certificate authority that vouches for it.

use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use native_tls::Certificate;
use openssl::pkey::PKey;
use openssl::ssl::{Ssl, SslAcceptor, SslAcceptorBuilder, SslMethod};
use openssl::x509::X509;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose,
};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_openssl::SslStream;

use crate::pem;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// A certificate authority kept in a directory, so that whoever trusts it once goes on doing so.
pub struct LocalCa {
    issuer: Issuer<'static, KeyPair>,
    certificate: Certificate,
    path: PathBuf,
}

impl LocalCa {
    /// Reads `ca.pem` and `ca-key.pem` in `directory`, making them on first use.
    pub fn open(directory: &Path) -> Result<Self> {
        Self::load_or_create(directory).with_context(|| {
            format!(
                "cannot use the certificate authority in {}",
                directory.display()
            )
        })
    }

    fn load_or_create(directory: &Path) -> Result<Self> {
        fs::create_dir_all(directory)?;
        let path = directory.join("ca.pem");
        let key_path = directory.join("ca-key.pem");
        let mut key_file: File = OpenOptions::new()
            .create(true)
            .append(true)
            .mode(0o600)
            .open(&key_path)?;
        // Two commands that start at once must end up with the same key.
        key_file.lock()?;
        let is_new = key_file.metadata()?.len() == 0;
        if is_new {
            key_file.write_all(
                KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?
                    .serialize_pem()
                    .as_bytes(),
            )?;
        }
        let key = KeyPair::from_pem(&fs::read_to_string(&key_path)?)?;

        let mut params = CertificateParams::default();
        params
            .distinguished_name
            .push(DnType::CommonName, "Hookpost local CA");
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        if is_new || !path.exists() {
            fs::write(&path, params.self_signed(&key)?.pem())?;
        }
        Ok(Self {
            issuer: Issuer::new(params, key),
            certificate: pem::authorities(&path)?.swap_remove(0),
            path,
        })
    }

    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    /// The certificate's file, for a worker's `--ca-file`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Signs a certificate for a new key.
    pub fn issue(&self, params: &CertificateParams) -> Result<(rcgen::Certificate, KeyPair)> {
        let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
        Ok((params.signed_by(&key, &self.issuer)?, key))
    }

    /// TLS for a server on this machine: `localhost`, `127.0.0.1` and `::1`.
    pub fn localhost(&self) -> Result<SslAcceptor> {
        let (certificate, key) = self.issue(&server_params(&["localhost", "127.0.0.1", "::1"])?)?;
        acceptor(&certificate, &key)
    }
}

/// A server certificate for these names and addresses, good for a year.
pub fn server_params(names: &[&str]) -> Result<CertificateParams> {
    let names: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
    let mut params = CertificateParams::new(names)?;
    params
        .distinguished_name
        .push(DnType::CommonName, "Hookpost local receiver");
    // macOS refuses a certificate that names no purpose, or that lasts for years.
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    params.not_before = (SystemTime::now() - DAY).into();
    params.not_after = (SystemTime::now() + 365 * DAY).into();
    params.use_authority_key_identifier_extension = true;
    Ok(params)
}

pub fn acceptor(certificate: &rcgen::Certificate, key: &KeyPair) -> Result<SslAcceptor> {
    Ok(acceptor_builder(certificate, key)?.build())
}

pub fn acceptor_builder(
    certificate: &rcgen::Certificate,
    key: &KeyPair,
) -> Result<SslAcceptorBuilder> {
    let mut builder = SslAcceptor::mozilla_intermediate_v5(SslMethod::tls_server())?;
    builder.set_certificate(&*X509::from_der(certificate.der())?)?;
    builder.set_private_key(&*PKey::private_key_from_pkcs8(key.serialized_der())?)?;
    Ok(builder)
}

/// The server's side of a handshake.
pub async fn accept<S>(tls: &SslAcceptor, socket: S) -> Result<SslStream<S>>
where
    S: AsyncRead + AsyncWrite + Unpin,
{
    let mut stream = SslStream::new(Ssl::new(tls.context())?, socket)?;
    Pin::new(&mut stream).accept().await?;
    Ok(stream)
}

/// Serves `routes` over HTTPS until the future is dropped, which also closes every connection.
pub async fn serve(mut listener: TcpListener, tls: SslAcceptor, routes: Router) {
    let mut connections = JoinSet::new();
    loop {
        // Unlike the socket's own `accept`, axum's waits and tries again after an error.
        let (socket, _) = Listener::accept(&mut listener).await;
        while connections.try_join_next().is_some() {}
        let (tls, routes) = (tls.clone(), routes.clone());
        connections.spawn(async move {
            let served = async {
                socket.set_nodelay(true)?;
                let stream = TokioIo::new(accept(&tls, socket).await?);
                http1::Builder::new()
                    .serve_connection(stream, TowerToHyperService::new(routes))
                    .await?;
                anyhow::Ok(())
            };
            if let Err(error) = served.await {
                tracing::debug!("a connection to the local receiver failed: {error:#}");
            }
        });
    }
}
