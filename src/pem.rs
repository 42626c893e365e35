//! Certificates and keys from PEM files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use x509_cert::der::Decode;

/// The file's certificates: at least one.
pub fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let name = path.display();
    let certificates = CertificateDer::pem_slice_iter(read(path)?.as_bytes())
        .collect::<Result<Vec<_>, _>>()
        .with_context(|| format!("{name} is not valid PEM"))?;
    ensure!(
        !certificates.is_empty(),
        "{name} has no certificate: expected a line \"-----BEGIN CERTIFICATE-----\""
    );
    for (index, certificate) in certificates.iter().enumerate() {
        x509_cert::Certificate::from_der(certificate)
            .with_context(|| format!("certificate {} in {name} is damaged", index + 1))?;
    }
    Ok(certificates)
}

pub fn private_key(path: &Path) -> Result<PrivateKeyDer<'static>> {
    PrivateKeyDer::from_pem_slice(read(path)?.as_bytes())
        .ok()
        .with_context(|| format!("{} has no unencrypted PEM private key", path.display()))
}

fn read(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path)
        .with_context(|| format!("cannot read {} as PEM text", path.display()))?;
    // Editors add a byte order mark, and pasting from YAML adds indentation.
    let lines = text.trim_start_matches('\u{feff}').lines();
    Ok(lines.flat_map(|line| [line.trim(), "\n"]).collect())
}
