//! Comparing one installation with another.

use hookpost::schema::Schema;
use tokio::sync::OnceCell;

use crate::support::{Database, Sql};

/// Tables, functions and rights. The order in which rights were granted does not count.
pub async fn definitions(db: &Database) -> String {
    let dump = db.dump(&["--schema-only"]).await;
    let lines = dump.split_inclusive('\n');
    let (mut grants, others): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with("GRANT "));
    grants.sort_unstable();
    others.concat() + &grants.concat()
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
