//! An HTTP client for the servers that tests start.

use std::sync::LazyLock;

use native_tls::TlsConnector;

use super::test_ca;

/// Follows no redirect, uses no proxy, and trusts only [`test_ca`].
pub fn http_client() -> reqwest::Client {
    // Making one reads all of the system's authorities, even where they are not used.
    static TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
        TlsConnector::builder()
            .disable_built_in_roots(true)
            .add_root_certificate(test_ca().certificate().clone())
            .build()
            .unwrap()
    });
    reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .tls_backend_preconfigured(TLS.clone())
        .build()
        .unwrap()
}
