//! Comparing one installation with another.

use hookpost::schema::Schema;
use tokio::sync::OnceCell;

use crate::support::{Database, Sql};

/// Tables, functions and rights.
pub async fn definitions(db: &Database) -> String {
    db.dump(&["--schema-only"]).await
}

/// Those of [`Database::migrated`].
pub async fn fresh_definitions() -> &'static str {
    static FRESH: OnceCell<String> = OnceCell::const_new();
    FRESH
        .get_or_init(async || definitions(&Database::migrated().await).await)
        .await
}

pub async fn assert_like_a_fresh_install(db: &Database) {
    let (found, fresh) = (definitions(db).await, fresh_definitions().await);
    assert_eq!(found.lines().zip(fresh.lines()).find(|(a, b)| a != b), None);
    assert_eq!(found.len(), fresh.len());
}

pub async fn damage(connection: &Sql) -> Vec<String> {
    Schema::embedded().damage(&**connection).await.unwrap()
}
