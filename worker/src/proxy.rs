//! The way out through an HTTP proxy, and whether a failure was the proxy's.

use std::time::Duration;

use anyhow::{Context, ensure};
use hyper::client::conn::http1;
use hyper::header::{HOST, HeaderValue, PROXY_AUTHORIZATION};
use hyper::{Request, StatusCode};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use tokio::net::TcpStream;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use crate::failure::Failure;
use crate::oauth::basic;

/// A check follows a request that ran out of time, and must end before that request's lease does.
const CHECK_TIMEOUT: Duration = Duration::from_secs(3);
/// How long to believe what a proxy has said of loopback.
const VERDICT_HOLDS_FOR: Duration = Duration::from_secs(60);

pub struct Proxy {
    /// Without the login.
    url: Url,
    port: u16,
    pub(crate) login: Option<HeaderValue>,
    /// When it began, and what it found.
    last_check: Mutex<Option<(Instant, Result<bool, Failure>)>>,
}

impl Proxy {
    /// Errors show no part of the URL, since a mistyped one may have its password anywhere.
    pub fn new(url: &str) -> anyhow::Result<Self> {
        const EXAMPLE: &str = "expected a URL such as http://user:password@proxy.example.com:3128, \
                               with special characters in the password percent-encoded";
        let url = url.trim();
        let scheme = if url.contains("://") { "" } else { "http://" };
        let mut url = Url::parse(&format!("{scheme}{url}")).context(EXAMPLE)?;
        ensure!(
            url.scheme() == "http",
            "the URL must start with http://. Requests keep their own TLS inside the tunnel"
        );
        let is_bare = url.path() == "/" && url.query().is_none() && url.fragment().is_none();
        let port = url.port_or_known_default().unwrap_or_default();
        ensure!(is_bare && port != 0, EXAMPLE);

        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let login = (pair != ":").then(|| basic(Vec::from_iter(percent_decode_str(&pair))));
        let _ = (url.set_username(""), url.set_password(None));
        Ok(Self {
            url,
            port,
            login,
            last_check: Mutex::default(),
        })
    }

    pub(crate) fn for_reqwest(&self) -> reqwest::Proxy {
        let proxy = reqwest::Proxy::all(self.url.clone()).expect("it is an http URL");
        match &self.login {
            Some(login) => proxy.custom_http_auth(login.clone()),
            None => proxy,
        }
    }

    /// The proxy resolves each name again, and so has to refuse private addresses by itself.
    pub async fn refuse_if_open(&self, is_loopback_allowed: bool) -> Result<(), Failure> {
        if self.reaches_loopback(VERDICT_HOLDS_FOR).await? && !is_loopback_allowed {
            return Err(Failure::of_proxy("does not refuse private addresses"));
        }
        Ok(())
    }

    /// Whether the proxy answers now, and takes the login.
    pub(crate) async fn check(&self) -> Result<(), Failure> {
        self.reaches_loopback(Duration::ZERO).await.map(drop)
    }

    /// Requests fail in crowds, so a check serves all who waited for it to begin.
    async fn reaches_loopback(&self, holds_for: Duration) -> Result<bool, Failure> {
        let asked_at = Instant::now();
        let mut last_check = self.last_check.lock().await;
        if let Some((began, found)) = &*last_check
            && (*began > asked_at || (found.is_ok() && *began + holds_for > asked_at))
        {
            return found.clone();
        }
        let began = Instant::now();
        let status = timeout(CHECK_TIMEOUT, self.ask_for_loopback()).await;
        let status = status.unwrap_or(Err(Failure::Timeout(CHECK_TIMEOUT).into()));
        let found = match status.map(|status| status.as_u16()) {
            Ok(401 | 407) if self.login.is_some() => Err(Failure::of_proxy("refuses the login")),
            Ok(401 | 407) => Err(Failure::of_proxy("asks for a login")),
            // A 5xx says that it has tried.
            Ok(status) => Ok(!matches!(status, 400..500)),
            Err(error) => Err(Failure::of_proxy(&format!("is down ({error})"))),
        };
        last_check.insert((began, found)).1.clone()
    }

    /// Many proxies refuse every port but 443, whatever the address.
    async fn ask_for_loopback(&self) -> anyhow::Result<StatusCode> {
        match self.ask_for_tunnel(self.port).await? {
            status if status.is_client_error() => self.ask_for_tunnel(443).await,
            status => Ok(status),
        }
    }

    /// To the proxy's own machine, so that it answers at once. reqwest would not tell the status.
    async fn ask_for_tunnel(&self, port: u16) -> anyhow::Result<StatusCode> {
        let host = self.url.host_str().unwrap_or_default();
        let stream = TcpStream::connect(format!("{host}:{}", self.port)).await?;
        let (mut requests, connection) = http1::handshake(TokioIo::new(stream)).await?;
        let _connection = AbortOnDropHandle::new(tokio::spawn(connection));
        let itself = format!("127.0.0.1:{port}");
        let mut request = Request::connect(&itself).header(HOST, &itself);
        if let Some(login) = &self.login {
            request = request.header(PROXY_AUTHORIZATION, login);
        }
        let response = requests.send_request(request.body(String::new())?).await?;
        Ok(response.status())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_read_as_people_type_it() {
        for (typed, url, login) in [
            ("http://proxy:3128", "http://proxy:3128/", None),
            (" HTTP://Proxy:3128/\r\n", "http://proxy:3128/", None),
            ("proxy:3128", "http://proxy:3128/", None),
            ("me:pw@[::1]:8080", "http://[::1]:8080/", Some("me:pw")),
            ("http://key@proxy", "http://proxy/", Some("key:")),
            (
                "http://a%5Cb:p@s:%2F@proxy",
                "http://proxy/",
                Some("a\\b:p@s:/"),
            ),
        ] {
            let proxy = Proxy::new(typed).unwrap();

            assert_eq!((proxy.url.as_str(), proxy.login), (url, login.map(basic)));
        }
    }
}
