//! Calling the `portal_` functions, each of which returns JSON.

use std::net::IpAddr;
use std::time::Duration;

use deadpool_postgres::Object;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};
use tokio_postgres::Row;
use tokio_postgres::types::{Json, ToSql, Type};
use uuid::Uuid;

use crate::error::{Error, Result};
use crate::once::Once;
use crate::shares::Turn;
use crate::state::Portal;

/// Statement timeouts.
pub const QUICK_CALL: Duration = Duration::from_secs(15);
pub const LONG_CALL: Duration = Duration::from_secs(600);
/// How long a call may go on after its request has gone, and how often the server then looks
/// whether the connection is closed.
const MOMENT: Duration = Duration::from_millis(250);

/// A value with the SQL type that it is sent as. Giving types up front keeps statements unnamed,
/// which PgBouncer needs.
pub type Argument<'a> = (&'a (dyn ToSql + Sync), Type);

pub trait Typed: ToSql + Sync + Sized {
    const TYPE: Type;

    fn argument(&self) -> Argument<'_> {
        (self, Self::TYPE)
    }
}

macro_rules! typed {
    ($($rust:ty => $sql:ident),*) => {
        $(impl Typed for $rust { const TYPE: Type = Type::$sql; })*
    };
}

typed!(
    bool => BOOL, i32 => INT4, f64 => FLOAT8, &str => TEXT, String => TEXT, Uuid => UUID,
    Timestamp => TIMESTAMPTZ, Vec<u8> => BYTEA, Vec<IpAddr> => INET_ARRAY,
    Vec<String> => TEXT_ARRAY
);

impl<T: Typed> Typed for Option<T> {
    const TYPE: Type = T::TYPE;
}

impl<T: serde::Serialize + std::fmt::Debug + Sync> Typed for Json<T> {
    const TYPE: Type = Type::JSONB;
}

impl Portal {
    pub async fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: &[Argument<'_>],
        limit: Duration,
        turn: Option<Turn>,
    ) -> Result<T> {
        let call = invocation(function, arguments);
        self.select(&call, arguments, limit, turn).await
    }

    /// Like `call`, but a request that has acted before gets the answer that it got then. The first
    /// argument is the token's hash.
    pub async fn call_once<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: &[Argument<'_>],
        once: Option<&Once>,
        limit: Duration,
        turn: Option<Turn>,
    ) -> Result<T> {
        let Some(Once { key, request }) = once else {
            return self.call(function, arguments, limit, turn).await;
        };
        let call = invocation(function, arguments);
        let (key_at, request_at) = (arguments.len() + 1, arguments.len() + 2);
        let calls = format!(
            "hookpost_private.portal_recall($1, ${key_at}, ${request_at}), \
             hookpost_private.portal_remember(${key_at}, {call})"
        );
        let arguments = [arguments, &[key.argument(), request.argument()]].concat();
        self.select(&calls, &arguments, limit, turn).await
    }

    /// The first of the calls that answers. Those after it are not made.
    async fn select<T: DeserializeOwned>(
        &self,
        calls: &str,
        arguments: &[Argument<'_>],
        limit: Duration,
        turn: Option<Turn>,
    ) -> Result<T> {
        let sql = format!("select coalesce({calls}, 'null')");
        let client = self.pool.get().await.map_err(Error::unavailable)?;
        let call = Call {
            client: Some(client),
            turn,
        };
        let row = call
            .run(&sql, arguments, limit, &self.options.environment)
            .await?;
        let Json(answer) = row.try_get(0).map_err(Error::internal)?;
        Ok(answer)
    }

    pub async fn portal_url(&self) -> Result<String> {
        self.call("url", &[], QUICK_CALL, None).await
    }
}

fn invocation(function: &str, arguments: &[Argument<'_>]) -> String {
    let places: Vec<_> = (1..=arguments.len()).map(|n| format!("${n}")).collect();
    format!("hookpost_private.portal_{function}({})", places.join(", "))
}

/// One query, which is stopped if this is dropped before it has answered.
struct Call {
    /// None once the query has answered.
    client: Option<Object>,
    turn: Option<Turn>,
}

impl Call {
    async fn run(
        mut self,
        sql: &str,
        arguments: &[Argument<'_>],
        limit: Duration,
        environment: &Option<String>,
    ) -> Result<Row> {
        let client = self.client.as_ref().expect("a call runs once");
        let (limit, moment) = (limit.as_millis(), MOMENT.as_millis());
        let begin = format!(
            "begin isolation level read committed; \
             select hookpost_private.portal_limit_time({limit}, {moment})"
        );
        let check = "select from hookpost_private.check_environment('portal', $1)";
        let environment = [environment.argument()];
        // All are sent at once and in this order, so no transaction waits for the portal.
        let (begun, checked, row, committed) = tokio::join!(
            biased;
            client.batch_execute(&begin),
            client.query_typed(check, &environment),
            client.query_typed_one(sql, arguments),
            client.batch_execute("commit"),
        );
        self.client = None;
        Ok(begun
            .and(checked)
            .and(row)
            .and_then(|row| committed.map(|()| row))?)
    }
}

impl Drop for Call {
    /// Closing the connection stops a query behind PgBouncer too and, unlike a cancel request,
    /// cannot hit the next one. Most queries end sooner than a new connection is made.
    fn drop(&mut self) {
        let Some(client) = self.client.take() else {
            return;
        };
        let turn = self.turn.take();
        tokio::spawn(async move {
            if timeout(MOMENT, client.batch_execute("")).await.is_err() {
                drop(Object::take(client));
                sleep(MOMENT).await;
            }
            drop(turn);
        });
    }
}
