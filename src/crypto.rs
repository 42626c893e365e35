//! The one choice of cryptography for TLS.

use std::sync::Arc;

use rustls::crypto::CryptoProvider;

/// Makes ring the process's provider, which reqwest and lettre rely on, and returns it.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds with a plain C compiler"
)]
pub fn provider() -> Arc<CryptoProvider> {
    let provider = rustls::crypto::ring::default_provider();
    // Fails only if it is installed already.
    let _ = provider.clone().install_default();
    Arc::new(provider)
}
