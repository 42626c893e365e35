//! Puts an outbox in the place of a full installation, whose tables stay behind to be copied.

use std::time::Duration;

use anyhow::{Result, bail};
use tokio_postgres::Client;

use super::install::{Tries, begin, run};
use super::kind::Kind;
use super::script;
use super::source::Schema;
use super::standing::Standing;

const STEP_ASIDE: &str = include_str!("move_out/step_aside.sql");
const HAND_OVER: &str = include_str!("move_out/hand_over.sql");

/// Does it in one transaction. Returns false if the database has an outbox already.
pub async fn move_out(client: &mut Client, patience: Duration) -> Result<bool> {
    let mut tries = Tries::within(patience);
    loop {
        match try_move_out(client).await {
            Ok(has_moved) => return Ok(has_moved),
            Err(error) => tries.outlast(error).await?,
        }
    }
}

async fn try_move_out(client: &mut Client) -> Result<bool> {
    let (full, transaction) = (Schema::embedded(), begin(client).await?);
    match full.standing(&transaction).await? {
        Standing::Current => {}
        Standing::OtherKind => return Ok(false),
        Standing::Missing => bail!("This database has no installation to move out."),
        // Its rows must fit the tables that this binary makes in the new database.
        standing => bail!(
            "The installation must be of this binary's release. {}",
            full.explain(standing)
        ),
    }
    run(&transaction, &script::take_over(Kind::Full)).await?;
    run(&transaction, STEP_ASIDE).await?;
    Schema::outbox().load(&transaction).await?;
    run(&transaction, HAND_OVER).await?;
    transaction.commit().await?;
    Ok(true)
}
