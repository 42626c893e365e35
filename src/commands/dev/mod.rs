//! `hookpost dev`: a database, a worker, the portal, a receiver and sample events, in one process.

mod arrivals;
mod portal;
mod sample;
mod site;

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use hookpost_worker::Options;
use hookpost_worker::send::Network;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_postgres::Client;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use tracing::level_filters::LevelFilter;

use self::sample::Sample;
use self::site::Site;
use super::encryption::EncryptionArgs;
use crate::commands::worker;
use crate::devkit::receiver::{self, LocalCa};
use crate::process::{self, LogFormat};

/// Where `dev` keeps its files, under the current directory.
pub const DIRECTORY: &str = ".hookpost";

#[derive(clap::Args)]
pub struct Args {
    /// Exit once the sample events have arrived
    #[arg(long, env = "HOOKPOST_ONCE", value_parser = BoolishValueParser::new())]
    once: bool,

    /// Use this development database, not a private one. DATABASE_URL is never used
    #[arg(
        long,
        env = "HOOKPOST_DEV_DATABASE_URL",
        hide_env_values = true,
        value_name = "URL"
    )]
    database_url: Option<String>,

    #[command(flatten)]
    encryption: EncryptionArgs,
}

pub async fn run(args: Args) -> Result<()> {
    process::start_log(LogFormat::Text, LevelFilter::WARN);
    let shutdown = process::shutdown_token()?;
    let site = Site::open(
        Path::new(DIRECTORY),
        args.database_url.as_deref(),
        args.encryption.keys()?,
    )
    .await?;
    let client = site.target.client().await?;
    let opened = site.allow_loopback(&client).await?;
    let result = serve(&site, &client, args.once, shutdown).await;
    // Not the first connection, which may be hours old.
    let restored = async { site.restore(&site.target.client().await?, &opened).await }.await;
    result.and(restored)
}

async fn serve(
    site: &Site,
    client: &Client,
    once: bool,
    shutdown: CancellationToken,
) -> Result<()> {
    let ca = LocalCa::open(Path::new(DIRECTORY))?;
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("https://{}/hooks", listener.local_addr()?);
    let sample = Sample::create(client, site.account(), &url).await?;
    let (arrived, arrivals) = mpsc::unbounded_channel();
    let routes = arrivals::routes(&site.target, sample.secret.clone(), arrived)?;
    let receiver = receiver::serve(listener, ca.localhost()?, routes);
    let _receiver = AbortOnDropHandle::new(tokio::spawn(receiver));
    println!("Receiver  {url}, for the account {}", site.account());

    let options = Options {
        network: Network {
            authorities: vec![ca.certificate().clone()],
            ..Network::default()
        },
        environment: Some(site.environment.clone()),
        keys: site.keys.clone(),
        ..Options::default()
    };
    let worker = async {
        let _ends_everything = shutdown.drop_guard_ref();
        worker::work(
            &site.target,
            Some(site.target.clone()),
            options,
            shutdown.clone(),
        )
        .await
    };
    let tour = async {
        let _ends_everything = shutdown.drop_guard_ref();
        println!("\nEmitting sample events…\n");
        let shown = async { await_all(sample.emit(client).await?, arrivals).await }.await;
        if once {
            return shown;
        }
        // A setting may be the cause, and a private database must keep running to have it changed.
        if let Err(error) = shown {
            println!("✗ no sample events: {error:#}");
        }
        let listener = portal::listen().await?;
        print_instructions(site, &portal::link(site, client, &listener).await?);
        let options = hookpost_portal::Options {
            environment: Some(site.environment.clone()),
            keys: site.keys.clone(),
            ..Default::default()
        };
        crate::commands::portal::serve(&site.target, options, listener, None, shutdown.clone())
            .await
    };
    let (worked, toured) = tokio::join!(worker, shutdown.run_until_cancelled(tour));
    worked?;
    match toured {
        Some(result) => result,
        None if once => anyhow::bail!("stopped before the sample events had arrived"),
        None => Ok(()),
    }
}

async fn await_all(
    mut deliveries: HashSet<String>,
    mut arrivals: mpsc::UnboundedReceiver<String>,
) -> Result<()> {
    let all = async {
        while !deliveries.is_empty() {
            deliveries.remove(&arrivals.recv().await?);
        }
        Some(())
    };
    timeout(Duration::from_secs(60), all)
        .await
        .ok()
        .flatten()
        .context("the sample events did not arrive. The view hookpost.attempts says why")
}

fn print_instructions(site: &Site, link: &str) {
    println!(
        "\nSee them in the portal, as your customers would:\n\n  {link}\n\n\
         Emit your own from another terminal:\n\n  \
         {} -c \"select hookpost.emit('{}', 'timeEntry.created', jsonb_build_object('minutes', 90))\"\n\n\
         Ctrl-C stops everything.\n",
        site.psql(),
        site.account(),
    );
}
