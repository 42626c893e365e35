//! Installs, upgrades or repairs a schema in one transaction.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use tokio::time::{Instant, sleep};
use tokio_postgres::error::{DbError, ErrorPosition, SqlState};
use tokio_postgres::{Client, Error, IsolationLevel, Transaction};

use super::source::Schema;
use super::standing::Standing;
use super::{script, session};

impl Schema {
    /// Brings the database up to this schema, and returns how it stood before. A newer schema is
    /// left alone. For as long as `patience`, it tries again while tables are in use.
    pub async fn install(&self, client: &mut Client, patience: Duration) -> Result<Standing> {
        let mut tries = Tries::within(patience);
        loop {
            match self.try_install(client).await {
                Ok(standing) => return Ok(standing),
                Err(error) => tries.outlast(error).await?,
            }
        }
    }

    async fn try_install(&self, client: &mut Client) -> Result<Standing> {
        let transaction = begin(client).await?;
        let mut standing = self.standing(&transaction).await?;
        let mut damage = Vec::new();
        if standing == Standing::Current {
            damage = self.damage(&transaction).await?;
        }
        match standing {
            Standing::TooNew { .. } | Standing::OtherKind => bail!(self.explain(standing)),
            Standing::Newer { .. } => return Ok(standing),
            Standing::Current if damage.is_empty() => return Ok(standing),
            Standing::Current => standing = Standing::Damaged,
            _ => {}
        }

        self.load(&transaction).await?;
        transaction.commit().await?;
        for damage in damage {
            tracing::info!("repaired: {damage}");
        }
        Ok(standing)
    }

    pub(super) async fn load(&self, transaction: &Transaction<'_>) -> Result<(), Error> {
        run(transaction, &self.prepare()).await?;
        for file in &self.migrations {
            run(transaction, &self.migration(file)).await?;
        }
        run(transaction, &self.reload()).await
    }
}

/// A transaction in which no other upgrade runs.
pub(super) async fn begin(client: &mut Client) -> Result<Transaction<'_>, Error> {
    // Having waited for another upgrade, it must see what that one did.
    let transaction = client
        .build_transaction()
        .isolation_level(IsolationLevel::ReadCommitted)
        .start()
        .await?;
    transaction
        .batch_execute("set local statement_timeout = 0; set local lock_timeout = 0")
        .await?;
    run(&transaction, &session::pin()).await?;
    run(&transaction, &script::admit()).await?;
    Ok(transaction)
}

pub(super) async fn run(transaction: &Transaction<'_>, block: &str) -> Result<(), Error> {
    transaction.batch_execute(&script::statement(block)).await
}

/// The tries of a change that gives way while tables are in use.
pub(super) struct Tries {
    deadline: Instant,
    has_waited: bool,
}

impl Tries {
    pub(super) fn within(patience: Duration) -> Self {
        Self {
            deadline: Instant::now() + patience,
            has_waited: false,
        }
    }

    /// Pauses after an error that another try may not meet, and fails with any other.
    pub(super) async fn outlast(&mut self, error: anyhow::Error) -> Result<()> {
        let Some(refusal) = error
            .chain()
            .find_map(|cause| cause.downcast_ref::<DbError>())
        else {
            return Err(error);
        };
        if ![
            SqlState::LOCK_NOT_AVAILABLE,
            SqlState::T_R_DEADLOCK_DETECTED,
        ]
        .contains(refusal.code())
        {
            return Err(explain(refusal));
        }
        if Instant::now() >= self.deadline {
            bail!(
                "other transactions kept Hookpost's tables in use, and nothing was changed. \
                 Look for a long one in pg_stat_activity, and run this again"
            );
        }
        if !std::mem::replace(&mut self.has_waited, true) {
            tracing::warn!("waiting for other transactions that use Hookpost's tables");
        }
        sleep(Duration::from_millis(800)).await;
        Ok(())
    }
}

/// The server's message, with the file and line where it points into one.
fn explain(refusal: &DbError) -> anyhow::Error {
    let error = anyhow!(refusal.to_string().replacen("ERROR: ", "", 1));
    // Every file is sent with its name as a comment on a first line of its own.
    match (refusal.position(), refusal.where_()) {
        (Some(ErrorPosition::Internal { position, query }), _) if query.starts_with("-- ") => {
            let before = query.chars().take(*position as usize);
            let line = before.filter(|&character| character == '\n').count();
            let name = query[3..].lines().next().unwrap_or_default();
            error.context(format!("{name}, line {line}"))
        }
        (_, Some(context)) => match context.split_once("SQL statement \"-- ") {
            Some((_, file)) => error.context(file.lines().next().unwrap_or_default().to_owned()),
            None => error,
        },
        _ => error,
    }
}
