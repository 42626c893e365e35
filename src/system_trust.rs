//! The certificate authorities that the system trusts.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use native_tls::Certificate;

static BUNDLE: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let of_macos = cfg!(target_os = "macos").then(|| "/etc/ssl/cert.pem".into());
    openssl_probe::probe().cert_file.or(of_macos)
});

/// The file that has them all, if there is one.
pub fn bundle() -> Option<&'static Path> {
    BUNDLE.as_deref()
}

pub fn authorities() -> Result<Vec<Certificate>> {
    let Some(path) = bundle() else {
        return Ok(Vec::new());
    };
    let read = || anyhow::Ok(Certificate::stack_from_pem(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read the system's authorities in {}", path.display()))
}

/// OpenSSL parses the bundle anew for every set of trusted certificates, which would stop a worker
/// for some 70 ms whenever it dials a webhook with an authority of its own. After this call it finds
/// an empty file, and has to be given the [`authorities`], which are parsed once.
///
/// # Safety
///
/// No other thread may be running.
#[allow(unsafe_code, reason = "OpenSSL is told only through the environment")]
pub unsafe fn hide_bundle_from_openssl() {
    LazyLock::force(&BUNDLE);
    unsafe { env::set_var("SSL_CERT_FILE", "/dev/null") }
}
