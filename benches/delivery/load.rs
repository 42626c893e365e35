//! Emitting: in bulk for a backlog, or one event a transaction as an application does.

use std::cell::Cell;
use std::time::Duration;

use anyhow::Result;
use futures_util::future::try_join_all;
use tokio::time::{Instant, sleep_until};
use tokio_postgres::types::Type;

use crate::receiver::now_in_microseconds;
use crate::system::System;

pub const EVENT_TYPE: &str = "timeEntry.created";

/// With its envelope it makes a body of 500 bytes.
pub fn data() -> String {
    format!(
        concat!(
            r#"{{"at":{},"id":"te_8f3a2c1d9b7e","minutes":90,"billable":true,"rate":125.5,"invoice":null,"#,
            r#""project":{{"id":4711,"name":"Website relaunch"}},"tags":["design","review"],"#,
            r#""user":{{"id":815,"email":"someone@example.com"}},"#,
            r#""note":"Went through the new checkout pages, listed what is still open there, and planned the next week's work."}}"#
        ),
        now_in_microseconds()
    )
}

/// Emits `events` to the first `accounts` of those named `prefix`, in turn.
pub async fn backlog(
    system: &System<'_>,
    prefix: &str,
    accounts: usize,
    events: usize,
) -> Result<()> {
    let (emit, further, data) = (system.emit_function(), system.further_arguments, data());
    let sql = format!(
        "select count({emit}('{prefix}' || n % {accounts}, '{EVENT_TYPE}', $1::text::jsonb{further}))
         from generate_series($2::int8, $3::int8 - 1) n"
    );
    let fill = async |half: usize| {
        let client = system.connect().await?;
        for first in (0..events as i64).step_by(1000).skip(half).step_by(2) {
            let beyond = (first + 1000).min(events as i64);
            client.execute(&sql, &[&data, &first, &beyond]).await?;
        }
        anyhow::Ok(())
    };
    tokio::try_join!(fill(0), fill(1))?;
    Ok(())
}

pub async fn one_commit(system: &System<'_>, account: &str, events: usize) -> Result<()> {
    let sql = format!(
        "select count(hookpost.emit($1, $2, $3::text::jsonb)) from generate_series(1, {events})"
    );
    system
        .client
        .execute(&sql, &[&account, &EVENT_TYPE, &data()])
        .await?;
    Ok(())
}

/// One transaction for each event, as fast as the server can make them.
pub async fn commit_each(system: &System<'_>, account: &str, events: usize) -> Result<()> {
    let client = system.connect().await?;
    client.batch_execute("set synchronous_commit = off").await?;
    let import = format!(
        "do $$ begin
           for n in 1..{events} loop
             perform hookpost.emit('{account}', '{EVENT_TYPE}', '{}');
             commit;
           end loop;
         end $$",
        data().replace('\'', "''")
    );
    Ok(client.batch_execute(&import).await?)
}

/// Old deliveries for the usual webhooks: `pending` ones that are due later, or `succeeded` ones.
pub async fn history(system: &System<'_>, count: usize, status: &str) -> Result<()> {
    let settings =
        "select set_config('bench.count', $1, false), set_config('bench.status', $2, false),
                           set_config('bench.data', $3, false)";
    system
        .client
        .execute(settings, &[&count.to_string(), &status, &data()])
        .await?;
    let fill = include_str!("history.sql");
    Ok(system.client.batch_execute(fill).await?)
}

pub struct Producers {
    /// Takes the account, the event type and the data.
    pub statement: String,
    pub clients: usize,
    pub accounts: usize,
    /// Of all together; without it they go as fast as they can.
    pub per_second: Option<f64>,
    pub committed: Cell<usize>,
}

impl Producers {
    pub fn new(system: &System<'_>, clients: usize) -> Self {
        Self {
            statement: format!("select {}($1, $2, $3::jsonb)", system.emit_function()),
            clients,
            accounts: 100,
            per_second: None,
            committed: Cell::new(0),
        }
    }

    /// Returns when they began, which is after all have connected.
    pub async fn run(&self, system: &System<'_>, duration: Duration) -> Result<std::time::Instant> {
        // One after the other: together, their logins can outlast the timeout on a busy machine.
        let mut clients = Vec::new();
        for _ in 0..self.clients {
            let client = system.connect().await?;
            let statement = client
                .prepare_typed(&self.statement, &[Type::TEXT; 3])
                .await?;
            clients.push((client, statement));
        }
        let began = Instant::now();
        let next = Cell::new(0);
        try_join_all(clients.iter().map(async |(client, statement)| {
            loop {
                let number = next.replace(next.get() + 1);
                if let Some(rate) = self.per_second {
                    sleep_until(began + Duration::from_secs_f64(number as f64 / rate)).await;
                }
                if number > 0 && began.elapsed() >= duration {
                    return anyhow::Ok(());
                }
                let account = format!("account{}", number % self.accounts);
                client
                    .execute(statement, &[&account, &EVENT_TYPE, &data()])
                    .await?;
                self.committed.set(self.committed.get() + 1);
            }
        }))
        .await?;
        Ok(began.into_std())
    }
}
