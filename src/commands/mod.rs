//! The command line.

mod dev;
mod doctor;
mod encryption;
mod import;
mod listen;
mod migrate;
mod network;
mod portal;
mod worker;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use tokio::runtime;

use crate::{process, system_trust};

/// Webhook delivery that lives in your application's PostgreSQL.
#[derive(Parser)]
#[command(name = "hookpost", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Try Hookpost: a database, a worker, the portal, a receiver and sample events, all at once
    Dev(dev::Args),
    /// Install or upgrade the schema, or print it for another migration tool
    Migrate(migrate::Args),
    /// Send webhooks. Any number of workers can share a database
    Worker(worker::Args),
    /// Serve the customers' pages and the HTTP API
    Portal(portal::Args),
    /// Receive webhooks on this machine: verify, print and forward them
    Listen(listen::Args),
    /// Say what is wrong with an installation, and how to fix it
    Doctor(doctor::Args),
    /// Bring over accounts and webhooks from another sender
    #[command(subcommand)]
    Import(import::Source),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            process::report(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    if let Command::Worker(_) = command {
        #[allow(unsafe_code, reason = "it sets a variable of the environment")]
        // SAFETY: no other thread has started yet.
        unsafe {
            system_trust::hide_bundle_from_openssl();
        }
    }
    let mut runtime = match command {
        // Handing requests between threads costs more than a second core gives. More workers scale.
        Command::Worker(_) => runtime::Builder::new_current_thread(),
        _ => runtime::Builder::new_multi_thread(),
    };
    let runtime = runtime.enable_all().build()?;
    let result = runtime.block_on(async {
        match command {
            Command::Dev(args) => dev::run(args).await,
            Command::Migrate(args) => migrate::run(args).await,
            Command::Worker(args) => worker::run(args).await,
            Command::Portal(args) => portal::run(args).await,
            Command::Listen(args) => listen::run(args).await,
            Command::Doctor(args) => doctor::run(args).await,
            Command::Import(source) => import::run(source).await,
            Command::Completions { shell } => print_completions(shell),
        }
    });
    // A name lookup cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    result
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "hookpost", &mut script);
    process::print(&script)
}
