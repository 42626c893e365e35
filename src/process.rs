//! What every command sets up for its process: logs, signals and limits.

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

static LOG_FORMAT: OnceLock<LogFormat> = OnceLock::new();

/// The log flags of the long-running commands.
#[derive(clap::Args)]
pub struct LogArgs {
    /// How to write the log, which goes to standard error
    #[arg(
        long,
        env = "HOOKPOST_LOG_FORMAT",
        default_value = "text",
        ignore_case = true,
        value_name = "FORMAT"
    )]
    log_format: LogFormat,

    /// The least important messages to log: error, warn, info or debug
    #[arg(
        long,
        env = "HOOKPOST_LOG_LEVEL",
        default_value = "info",
        value_parser = log_level,
        value_name = "LEVEL"
    )]
    log_level: LevelFilter,
}

impl LogArgs {
    pub fn start(&self) {
        start_log(self.log_format, self.log_level);
    }
}

fn log_level(text: &str) -> Result<LevelFilter, &'static str> {
    match text.trim().to_ascii_lowercase().as_str() {
        "error" => Ok(LevelFilter::ERROR),
        "warn" | "warning" => Ok(LevelFilter::WARN),
        "info" => Ok(LevelFilter::INFO),
        "debug" | "trace" => Ok(LevelFilter::DEBUG),
        _ => Err("expected error, warn, info or debug"),
    }
}

pub fn start_log(format: LogFormat, level: LevelFilter) {
    // Libraries log URLs and query parameters at their lower levels, and those hold secrets.
    let filter = Targets::new()
        .with_target("hookpost", level)
        .with_default(level.min(LevelFilter::WARN));
    let layer = tracing_subscriber::fmt::layer().with_writer(io::stderr);
    let layer = match format {
        LogFormat::Text => layer.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => layer.json().flatten_event(true).boxed(),
    };
    if LOG_FORMAT.set(format).is_ok() {
        tracing_subscriber::registry()
            .with(layer.with_filter(filter))
            .init();
    }
}

/// Writes the error that ends the process, in the log's format.
pub fn report(error: &anyhow::Error) {
    if LOG_FORMAT.get() == Some(&LogFormat::Json) {
        tracing::error!("{error:#}");
    } else {
        eprintln!("error: {error:#}");
    }
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &[u8]) -> Result<()> {
    match io::stdout().write_all(text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// A token that SIGINT or SIGTERM cancels. A second signal ends the process at once.
pub fn shutdown_token() -> Result<CancellationToken> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let token = CancellationToken::new();
    let shutdown = token.clone();
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            if shutdown.is_cancelled() {
                std::process::exit(130);
            }
            shutdown.cancel();
        }
    });
    Ok(token)
}

/// Raises the soft limit on open files as far as is allowed, and returns it.
pub fn raise_open_file_limit() -> Result<u64> {
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE)?;
    // macOS reports no hard limit, yet refuses more than its own maximum.
    let raised = [hard, hard.min(10_240)]
        .into_iter()
        .find(|&wanted| wanted > soft && setrlimit(Resource::RLIMIT_NOFILE, wanted, hard).is_ok());
    Ok(raised.unwrap_or(soft))
}

/// Its error names the flag that gave the address.
pub async fn bind(flag: &str, address: SocketAddr) -> Result<TcpListener> {
    let bound = TcpListener::bind(address).await;
    bound.with_context(|| format!("{flag}: cannot listen on {address}"))
}

/// Reads an address to listen on: `host:port`, `:port` for every interface, or a bare port for
/// this machine alone.
pub fn listen_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    let full = match text.rsplit_once(':') {
        None => format!("127.0.0.1:{text}"),
        Some(("", port)) => format!("0.0.0.0:{port}"),
        Some(("localhost", port)) => format!("127.0.0.1:{port}"),
        Some(_) => text.to_owned(),
    };
    full.parse()
        .map_err(|_| "expected an IP address and a port, as in 127.0.0.1:8080".to_owned())
}
