//! Static checks of the SQL.

use crate::support::{Database, Role, Sql};

/// What plpgsql_check says about each function. A trigger function is checked for each table.
async fn findings(superuser: &Sql) -> Vec<String> {
    let sql = "
        select format('%s, line %s: %s: %s %s', p.oid::regproc, c.lineno, c.level, c.message, c.detail)
        from pg_proc p
        left join pg_trigger t on t.tgfoid = p.oid
        cross join lateral plpgsql_check_function_tb(
          p.oid::regprocedure, coalesce(t.tgrelid, 0), fatal_errors => false,
          oldtable => t.tgoldtable, newtable => t.tgnewtable) c
        where p.pronamespace::regnamespace::text ~ '^hookpost'
          and p.prolang = (select oid from pg_language where lanname = 'plpgsql')
          -- Returning a row among several results is allowed, and is how state is passed on.
          and c.message not like 'composite OUT variable % is not single argument'
          and (p.prorettype <> 'trigger'::regtype or t.oid is not null)
        order by 1";
    superuser.all(sql, &[]).await
}

#[tokio::test]
#[ignore = "needs a server with the extension: ./test sql"]
async fn no_function_has_an_error_or_a_warning() {
    let db = Database::migrated().await;
    let superuser = db.connect(Role::Superuser).await;
    superuser.run("create extension plpgsql_check").await;

    let found = findings(&superuser).await;
    assert!(found.is_empty(), "{}", found.join("\n"));

    db.run(
        "create function hookpost_private.broken() returns integer language plpgsql
         as 'begin return (select missing from hookpost.events); end'",
    )
    .await;
    assert!(findings(&superuser).await[0].contains("missing"));
}

#[tokio::test]
#[ignore = "needs a server with the extension: ./test sql"]
async fn nor_has_a_function_of_the_outbox() {
    let db = Database::outbox().await;
    let superuser = db.connect(Role::Superuser).await;
    superuser.run("create extension plpgsql_check").await;

    assert_eq!(findings(&superuser).await, [""; 0]);
}
