//! `hookpost migrate`.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::BoolishValueParser;
use tracing::level_filters::LevelFilter;

use crate::database::{DatabaseArgs, Target};
use crate::process::{self, LogFormat};
use crate::schema::{self, Schema, Standing};

/// How long to keep trying while other transactions hold the tables.
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
pub struct Args {
    /// Print the SQL instead of running it; needs no database
    #[arg(long, env = "HOOKPOST_PRINT", value_parser = BoolishValueParser::new())]
    print: bool,

    /// Install only `hookpost.emit` and an outbox, from which workers move the events to Hookpost's own database
    #[arg(long, env = "HOOKPOST_OUTBOX", value_parser = BoolishValueParser::new())]
    outbox: bool,

    /// Put the outbox in the place of a full installation, whose tables stay to be copied
    #[arg(long, env = "HOOKPOST_MOVE_OUT", value_parser = BoolishValueParser::new())]
    move_out: bool,

    #[command(flatten)]
    database: DatabaseArgs,
}

pub async fn run(args: Args) -> Result<()> {
    let (schema, subject) = match args.outbox {
        false => (Schema::embedded(), "Hookpost"),
        true => (Schema::outbox(), "the outbox of Hookpost"),
    };
    ensure!(
        !args.move_out || (args.outbox && !args.print),
        "--move-out needs --outbox, and cannot be printed"
    );
    if args.print {
        return process::print(schema.script().as_bytes());
    }
    process::start_log(LogFormat::Text, LevelFilter::INFO);
    let mut client = args.database.target()?.client().await?;
    let own = schema.release;
    if args.move_out && schema::move_out(&mut client, PATIENCE).await? {
        println!(
            "`emit` now writes to an outbox. The old tables in the schema hookpost_private no \
             longer change: copy their rows to Hookpost's own database."
        );
        return Ok(());
    }
    match schema.install(&mut client, PATIENCE).await? {
        Standing::Missing => println!("Installed {subject} {own}."),
        Standing::Older { release } => println!("Upgraded {subject} from {release} to {own}."),
        Standing::Altered => println!("Reloaded the functions of {subject} {own}."),
        Standing::Damaged => println!("Repaired {subject} {own}."),
        unchanged => println!("{}", schema.explain(unchanged)),
    }
    Ok(())
}

/// Makes or upgrades a full installation. Returns how the schema stood before.
pub async fn migrate(target: &Target) -> Result<Standing> {
    Schema::embedded()
        .install(&mut target.client().await?, PATIENCE)
        .await
}
