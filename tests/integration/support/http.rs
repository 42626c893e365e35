//! An HTTP client for the servers that tests start.

use super::test_ca;

/// Follows no redirect, uses no proxy, and trusts only [`test_ca`].
pub fn http_client() -> reqwest::Client {
    hookpost::crypto::provider();
    let root = reqwest::Certificate::from_der(test_ca().certificate()).unwrap();
    reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .tls_certs_only([root])
        .build()
        .unwrap()
}
