//! A database to connect to, on one host or several.

use std::error::Error as _;
use std::future::poll_fn;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fmt, io};

use anyhow::{Context, Result};
use futures_util::future::BoxFuture;
use openssl::ssl;
use postgres_openssl::MakeTlsConnector;
use tokio::net::lookup_host;
use tokio::time::timeout;
use tokio_postgres::error::{Severity, SqlState};
use tokio_postgres::tls::MakeTlsConnect;
use tokio_postgres::{AsyncMessage, Client, Config, Error, Socket};

use super::settings::Settings;
use super::{parameters, tls};

type Connection =
    tokio_postgres::Connection<Socket, <MakeTlsConnector as MakeTlsConnect<Socket>>::Stream>;

type Resolve = fn(String) -> BoxFuture<'static, io::Result<Vec<IpAddr>>>;

/// Displays as its hosts, which are no secret.
#[derive(Clone)]
pub struct Target {
    settings: Arc<Settings>,
    tls: MakeTlsConnector,
    resolve: Resolve,
    /// Where to start among the hosts: at the last that worked, so that a dead one is not waited
    /// for each time.
    first_host: Arc<AtomicUsize>,
    /// The same among the addresses of each host.
    first_addresses: Arc<[AtomicUsize]>,
}

impl Target {
    /// Reads a connection string, filling its gaps from the `PG*` variables.
    pub fn parse(url: &str) -> Result<Self> {
        Self::parse_with(url, |name| env::var(name).ok())
    }

    /// Reads a connection string that is complete, ignoring the environment.
    pub fn exactly(url: &str) -> Result<Self> {
        Self::parse_with(url, |_| None)
    }

    fn parse_with(url: &str, env: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let settings = Settings::new(parameters::parse(url)?, env)?;
        Ok(Self {
            tls: tls::connector(&settings.tls)?,
            resolve: |name| {
                Box::pin(async move { Ok(lookup_host((name, 0)).await?.map(|a| a.ip()).collect()) })
            },
            first_host: Arc::default(),
            first_addresses: settings.hosts.iter().map(|_| AtomicUsize::new(0)).collect(),
            settings: Arc::new(settings),
        })
    }

    /// Looks names up with `resolve`, in place of the system's resolver.
    pub fn resolving_with(mut self, resolve: Resolve) -> Self {
        self.resolve = resolve;
        self
    }

    pub fn user(&self) -> &str {
        self.first_config().get_user().unwrap_or_default()
    }

    pub fn database(&self) -> &str {
        self.first_config().get_dbname().unwrap_or(self.user())
    }

    fn first_config(&self) -> &Config {
        &self.settings.hosts[0].configs[0]
    }

    /// Whether the URL says that it leads to PgBouncer.
    pub fn is_pooled(&self) -> bool {
        self.settings.is_pooled
    }

    /// One connection, driven by a task of its own.
    pub async fn client(&self) -> Result<Client> {
        let (client, mut connection) = self
            .connect()
            .await
            .with_context(|| format!("cannot connect to the database at {self}"))?;
        // It logs the server's warnings, such as that of an upgrade which has changed a setting.
        tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|context| connection.poll_message(context)).await
            {
                if let AsyncMessage::Notice(notice) = message
                    && notice.parsed_severity() == Some(Severity::Warning)
                {
                    tracing::warn!("{}", notice.message());
                }
            }
        });
        Ok(client)
    }

    /// Connects to the first host that accepts writes.
    pub async fn connect(&self) -> Result<(Client, Connection), Error> {
        let mut failure = None;
        for index in in_turn(&self.first_host, self.settings.hosts.len()) {
            if let Some(connected) = self.try_host(index, &mut failure).await {
                self.first_host.store(index, Ordering::Relaxed);
                return Ok(connected);
            }
        }
        // deadpool demands this error type, which has no other constructor.
        Err(failure.unwrap_or_else(Error::__private_api_timeout))
    }

    /// tokio-postgres would try a name's addresses too, but wait for ever on a silent one.
    async fn try_host(
        &self,
        index: usize,
        failure: &mut Option<Error>,
    ) -> Option<(Client, Connection)> {
        let (host, first) = (&self.settings.hosts[index], &self.first_addresses[index]);
        let Some(name) = &host.lookup else {
            return self.try_address(&host.configs, failure).await;
        };
        let found = timeout(self.settings.connect_timeout, (self.resolve)(name.clone())).await;
        let Ok(mut addresses) = found.ok()? else {
            // Only its own look-up gives an error of its type.
            return self.try_address(&host.configs, failure).await;
        };
        // Name servers shuffle them.
        addresses.sort();
        for index in in_turn(first, addresses.len()) {
            let mut configs = host.configs.clone();
            for config in &mut configs {
                config.hostaddr(addresses[index]);
            }
            if let Some(connected) = self.try_address(&configs, failure).await {
                first.store(index, Ordering::Relaxed);
                return Some(connected);
            }
        }
        None
    }

    async fn try_address(
        &self,
        configs: &[Config],
        failure: &mut Option<Error>,
    ) -> Option<(Client, Connection)> {
        // tokio-postgres' own timeout ends with the TCP handshake.
        match timeout(self.settings.connect_timeout, self.connect_to(configs)).await {
            Ok(Ok(connected)) => return Some(connected),
            // A wrong password on one host says more than another host that is down.
            Ok(Err(error)) if failure.as_ref().is_none_or(may_pass) => *failure = Some(error),
            Ok(Err(_)) | Err(_) => {}
        }
        None
    }

    async fn connect_to(&self, configs: &[Config]) -> Result<(Client, Connection), Error> {
        let first = match configs[0].connect(self.tls.clone()).await {
            Err(error) if is_tls_refusal(&error) || is_barred(&error) => error,
            result => return result,
        };
        // `allow` and `prefer` try the other way if the server objects to the first.
        match configs.get(1) {
            Some(config) => match config.connect(self.tls.clone()).await {
                Err(second) if is_barred(&first) && second.code().is_some() => Err(second),
                result => result.map_err(|_| first),
            },
            None => Err(first),
        }
    }
}

/// Each index below `count`, from `first` on. That moves past each as it is given out, so that a
/// caller who gives up on one starts with the next.
fn in_turn(first: &AtomicUsize, count: usize) -> impl Iterator<Item = usize> {
    let start = first.load(Ordering::Relaxed);
    let indexes = (start..start + count).map(move |index| index % count);
    indexes.inspect(|index| first.store(index + 1, Ordering::Relaxed))
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self
            .settings
            .hosts
            .iter()
            .map(|h| h.name.as_str())
            .collect();
        f.write_str(&names.join(", "))
    }
}

/// Whether waiting can cure a failure to connect. It cannot cure a wrong password or certificate.
pub(super) fn may_pass(error: &Error) -> bool {
    match (error.code(), error.source()) {
        (Some(code), _) => !code.code().starts_with("28"),
        (None, Some(cause)) => match tls_error(error) {
            Some(_) => !is_tls_refusal(error),
            None => cause.is::<io::Error>(),
        },
        // Closed, or timed out.
        (None, None) => true,
    }
}

/// One side has objected, as opposed to a connection that was cut off.
fn is_tls_refusal(error: &Error) -> bool {
    let reasons = tls_error(error).and_then(ssl::Error::ssl_error);
    reasons.is_some_and(|reasons| !reasons.to_string().contains("unexpected eof"))
}

/// In the handshake, or after it and wrapped in an I/O error.
fn tls_error(error: &Error) -> Option<&ssl::Error> {
    let cause = error.source()?;
    match cause.downcast_ref::<io::Error>() {
        Some(cause) => cause.get_ref()?.downcast_ref(),
        None => cause.source()?.downcast_ref(),
    }
}

/// No line of `pg_hba.conf` allows this kind of connection.
fn is_barred(error: &Error) -> bool {
    error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
}
