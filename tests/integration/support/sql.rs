//! A connection whose calls panic with the statement and the server's message.

use std::ops::{Deref, DerefMut};

use tokio_postgres::error::DbError;
use tokio_postgres::types::{FromSqlOwned, ToSql};
use tokio_postgres::{Client, Error, NoTls, Row};

use super::until;

pub type Params<'a> = &'a [&'a (dyn ToSql + Sync)];

/// Derefs to the plain client.
pub struct Sql(Client);

impl Sql {
    pub async fn connect(url: &str) -> Self {
        let (client, connection) = tokio_postgres::connect(url, NoTls).await.unwrap();
        tokio::spawn(connection);
        Self(client)
    }

    /// Runs one statement or several, `begin` and `commit` among them.
    pub async fn run(&self, sql: &str) {
        expect(sql, self.0.batch_execute(sql).await);
    }

    pub async fn rows(&self, sql: &str, params: Params<'_>) -> Vec<Row> {
        expect(sql, self.0.query(sql, params).await)
    }

    /// The only row.
    pub async fn row(&self, sql: &str, params: Params<'_>) -> Row {
        expect(sql, self.0.query_one(sql, params).await)
    }

    /// The first column of the only row.
    pub async fn one<T: FromSqlOwned>(&self, sql: &str, params: Params<'_>) -> T {
        self.row(sql, params).await.get(0)
    }

    /// The first column of the row, if there is one.
    pub async fn opt<T: FromSqlOwned>(&self, sql: &str, params: Params<'_>) -> Option<T> {
        expect(sql, self.0.query_opt(sql, params).await).map(|row| row.get(0))
    }

    /// The first column of every row.
    pub async fn all<T: FromSqlOwned>(&self, sql: &str, params: Params<'_>) -> Vec<T> {
        self.rows(sql, params)
            .await
            .iter()
            .map(|row| row.get(0))
            .collect()
    }

    /// `count("hookpost.deliveries where status = 'failed'")`
    pub async fn count(&self, from: &str) -> i64 {
        self.one(&format!("select count(*) from {from}"), &[]).await
    }

    /// The error of a statement that must fail.
    pub async fn refusal(&self, sql: &str, params: Params<'_>) -> DbError {
        match self.0.query(sql, params).await {
            Ok(_) => panic!("{sql} {params:?}\nwas not refused"),
            Err(error) => match error.as_db_error() {
                Some(refusal) => refusal.clone(),
                None => expect(sql, Err(error)),
            },
        }
    }

    /// The SQLSTATE and the message of a statement that must fail.
    pub async fn refused(&self, sql: &str, params: Params<'_>) -> String {
        let refusal = self.refusal(sql, params).await;
        format!("{} {}", refusal.code().code(), refusal.message())
    }

    /// Waits until the query gives true.
    pub async fn wait_for(&self, sql: &str, params: Params<'_>) {
        until(sql, async || {
            self.opt(sql, params).await == Some(Some(true))
        })
        .await;
    }
}

fn expect<T>(sql: &str, result: Result<T, Error>) -> T {
    result.unwrap_or_else(|error| {
        let context = error
            .as_db_error()
            .and_then(DbError::where_)
            .unwrap_or_default()
            .to_owned();
        panic!("{sql}\n{:#}\n{context}", anyhow::Error::new(error))
    })
}

impl Deref for Sql {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.0
    }
}

impl DerefMut for Sql {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.0
    }
}
