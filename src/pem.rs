//! Certificates and keys from PEM files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use native_tls::Certificate;
use openssl::pkey::{PKey, Private};
use openssl::ssl::SslContextBuilder;
use openssl::x509::X509;

/// How a PEM file begins in a Kubernetes Secret.
const DASHES_IN_BASE64: &str = "LS0tLS";
/// The first can also say that a certificate is not to be trusted.
const OTHER_BLOCKS: [&str; 3] = ["TRUSTED CERTIFICATE", "X509 CERTIFICATE", "PKCS7"];

/// The file's certificates: at least one.
pub fn certificates(path: &Path) -> Result<Vec<X509>> {
    let name = path.display();
    let text = read(path)?;
    if let Some(label) = OTHER_BLOCKS
        .iter()
        .find(|label| text.contains(&format!("-----BEGIN {label}-----")))
    {
        bail!(
            "{name} has a {label}, which is not read. Convert it with openssl x509, or with openssl pkcs7 -print_certs"
        );
    }
    // OpenSSL passes over a block whose first line it does not recognise.
    let ends = text
        .lines()
        .filter(|line| line.starts_with("-----END CERTIFICATE"))
        .count();
    let certificates = X509::stack_from_pem(text.as_bytes()).ok();
    let certificates = certificates.filter(|certificates| certificates.len() == ends);
    let certificates = certificates.with_context(|| format!("{name} has a damaged certificate"))?;
    ensure!(
        !certificates.is_empty(),
        "{name} has no certificate: expected a line \"-----BEGIN CERTIFICATE-----\""
    );
    Ok(certificates)
}

/// The same, as a worker takes them.
pub fn authorities(path: &Path) -> Result<Vec<Certificate>> {
    let converted = |certificate: &X509| Ok(Certificate::from_der(&certificate.to_der()?)?);
    certificates(path)?.iter().map(converted).collect()
}

/// A certificate with its chain, and its key.
pub struct Identity {
    pub certificate: X509,
    pub chain: Vec<X509>,
    pub key: PKey<Private>,
}

impl Identity {
    /// `names` are what the user calls the two files.
    pub fn read(certificate: &Path, key: &Path, names: [&'static str; 2]) -> Result<Self> {
        let [certificate_name, key_name] = names;
        let mut chain = certificates(certificate).context(certificate_name)?;
        let certificate = chain.remove(0);
        let key = private_key(key).context(key_name)?;
        ensure!(
            certificate.public_key()?.public_eq(&key),
            "{key_name} is not the key of {certificate_name}"
        );
        Ok(Self {
            certificate,
            chain,
            key,
        })
    }

    /// Fails if OpenSSL finds a key or a signature too weak.
    pub fn add_to(&self, context: &mut SslContextBuilder) -> Result<()> {
        context.set_certificate(&self.certificate)?;
        for certificate in &self.chain {
            context.add_extra_chain_cert(certificate.clone())?;
        }
        Ok(context.set_private_key(&self.key)?)
    }
}

fn private_key(path: &Path) -> Result<PKey<Private>> {
    // Without a passphrase, OpenSSL would ask for one on the terminal.
    PKey::private_key_from_pem_passphrase(read(path)?.as_bytes(), b"")
        .ok()
        .with_context(|| format!("{} has no unencrypted PEM private key", path.display()))
}

fn read(path: &Path) -> Result<String> {
    // The message below would put a key into the log.
    let name = path.to_string_lossy();
    ensure!(
        !name.contains("-----") && !name.starts_with(DASHES_IN_BASE64),
        "expected the path of a file, and not its contents"
    );
    let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
    // The blocks are ASCII, and the comments round them may be in any encoding.
    let text = String::from_utf8_lossy(&bytes);
    ensure!(
        !text.contains(r"-----\n") && !text.contains(r"-----\r"),
        r"{name} has its line breaks written as \n. Put real ones in their place"
    );
    // Editors add a byte order mark, `cat` joins files without a break, and YAML adds indentation.
    let text = text
        .replace('\u{feff}', "")
        .replace("----------", "-----\n-----");
    Ok(text
        .split(['\r', '\n'])
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line.trim(), "\n"])
        .collect())
}
