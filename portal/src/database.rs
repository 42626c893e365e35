//! Calling the `portal_` functions, each of which returns JSON.

use std::net::IpAddr;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use tokio_postgres::types::{Json, ToSql, Type};
use uuid::Uuid;

use crate::Portal;
use crate::error::{Error, Result};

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
    Timestamp => TIMESTAMPTZ, Vec<u8> => BYTEA, Vec<IpAddr> => INET_ARRAY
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
    ) -> Result<T> {
        let places: Vec<_> = (1..=arguments.len()).map(|n| format!("${n}")).collect();
        let places = places.join(", ");
        let sql = format!("select coalesce(hookpost_private.portal_{function}({places}), 'null')");
        let client = self.pool.get().await.map_err(Error::unavailable)?;
        let row = client.query_typed_one(&sql, arguments).await?;
        let Json(answer) = row.try_get(0).map_err(Error::internal)?;
        Ok(answer)
    }

    pub async fn portal_url(&self) -> Result<String> {
        self.call("url", &[]).await
    }
}
