//! What the catalogue says about every function and table: rights, and `search_path`.

use crate::support::{App, Database, Role};

const OURS: &str = "('hookpost'::regnamespace, 'hookpost_private'::regnamespace)";

async fn functions(db: &Database, condition: &str) -> Vec<String> {
    let sql = format!(
        "select p.oid::regproc::text from pg_proc p where pronamespace in {OURS} and {condition} order by 1"
    );
    db.all(&sql, &[]).await
}

async fn callable_by(db: &Database, role: &str) -> Vec<String> {
    functions(
        db,
        &format!("has_function_privilege('{role}', p.oid, 'execute')"),
    )
    .await
}

#[tokio::test]
async fn every_function_with_its_owners_rights_or_a_public_name_fixes_its_search_path() {
    let db = Database::migrated().await;
    let exposed = "(prosecdef or pronamespace = 'hookpost'::regnamespace)";
    let fixed = "coalesce(proconfig @> '{\"search_path=pg_catalog, pg_temp\"}', false)";

    assert!(
        functions(&db, &format!("{exposed} and {fixed}"))
            .await
            .contains(&"hookpost.emit".into())
    );
    // A body in standard SQL has its names bound when it is made.
    let loose = functions(
        &db,
        &format!("{exposed} and not {fixed} and (prosecdef or prosqlbody is null)"),
    )
    .await;
    assert_eq!(loose, [""; 0]);
}

#[tokio::test]
async fn no_function_replaces_another_of_the_same_name() {
    let db = Database::migrated().await;
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/sql");
    let read = |name: &str| std::fs::read_to_string(format!("{root}/{name}")).unwrap();
    let order = read("load_order.txt");
    let files = order.lines().filter(|line| line.ends_with(".sql"));
    let source: String = files.map(read).collect();

    let replaced: Vec<String> = db
        .all(
            "select m[1] from regexp_matches($1, '^create or replace function ([a-z0-9_.]+)', 'gn') m
             except all
             select pronamespace::regnamespace || '.' || proname from pg_proc",
            &[&source],
        )
        .await;

    assert_eq!(replaced, [""; 0]);
}

#[tokio::test]
async fn nothing_is_open_to_public() {
    let db = Database::migrated().await;

    assert_eq!(callable_by(&db, "public").await, [""; 0]);
    let schemas = format!(
        "pg_namespace where oid in {OURS} and has_schema_privilege('public', oid, 'usage, create')"
    );
    assert_eq!(db.count(&schemas).await, 0);
}

#[tokio::test]
async fn no_part_can_write_a_relation_or_read_a_table() {
    let db = Database::migrated().await;
    let sql = format!(
        "select distinct concat_ws(' ', acl.privilege_type, c.relkind)
         from pg_class c, aclexplode(c.relacl) acl
         where c.relnamespace in {OURS} and acl.grantee <> c.relowner"
    );

    assert_eq!(db.all::<String>(&sql, &[]).await, ["SELECT v"]);
}

/// Under a publication of all tables, PostgreSQL refuses to update or delete in one that has none.
#[tokio::test]
async fn every_table_that_can_be_published_has_a_replica_identity() {
    let db = Database::migrated().await;
    let sql = format!(
        "select relname::text from pg_class c
         where relnamespace in {OURS} and relkind = 'r' and relpersistence = 'p'
           and relreplident <> 'f' and pg_get_replica_identity_index(c.oid) is null"
    );

    assert_eq!(db.all::<String>(&sql, &[]).await, [""; 0]);
}

#[tokio::test]
async fn no_part_can_call_what_is_another_parts() {
    let db = Database::migrated().await;
    for (function, only) in [
        ("hookpost.emit", Some(Role::App)),
        ("hookpost.portal_link", Some(Role::App)),
        ("hookpost.rotate_secret", Some(Role::App)),
        ("hookpost_private.poll", Some(Role::Worker)),
        ("hookpost_private.leased_requests", Some(Role::Worker)),
        ("hookpost_private.new_token", None),
        ("hookpost.grant_access", None),
    ] {
        for role in [Role::App, Role::Worker, Role::Portal] {
            let may = callable_by(&db, role.name())
                .await
                .contains(&function.into());
            assert_eq!(may, only == Some(role), "{role:?}, {function}");
        }
    }
    for role in [Role::Worker, Role::Portal] {
        let callable = callable_by(&db, role.name()).await;
        assert!(
            callable
                .iter()
                .all(|name| name.starts_with("hookpost_private.")),
            "{callable:?}"
        );
    }
}

#[tokio::test]
async fn every_grant_names_something_and_the_application_can_read_every_public_view() {
    let app = App::without_worker().await;
    app.webhook_answering(200).await;
    app.emit("invoice.paid").await;
    let sql = "select name from hookpost_private.parts() wanted where not exists (
                 select from hookpost_private.privileges() p
                 where substring(p.privilege from 'hookpost[\\w.]+') = wanted.name)";
    assert_eq!(app.all::<String>(sql, &[]).await, [""; 0]);

    let application = app.connect(Role::App).await;
    let views = "select viewname::text from pg_views where schemaname = 'hookpost'";
    for view in app.all::<String>(views, &[]).await {
        application
            .run(&format!("select * from hookpost.{view}"))
            .await;
    }
}

#[tokio::test]
async fn no_public_function_is_overloaded_or_returns_void() {
    let db = Database::migrated().await;
    let condition = "pronamespace = 'hookpost'::regnamespace and (
        (prorettype = 'void'::regtype and prokind = 'f') or exists (
          select from pg_proc o where (o.pronamespace, o.proname) = (p.pronamespace, p.proname) and o.oid <> p.oid))";

    assert_eq!(functions(&db, condition).await, [""; 0]);
}

#[tokio::test]
async fn grant_access_says_whether_it_is_new_and_refuses_what_it_does_not_know() {
    let db = Database::migrated().await;
    let sql = "select hookpost.grant_access($1, $2)";

    assert!(db.one::<bool>(sql, &[&"test_worker", &" Portal\n"]).await);
    assert!(!db.one::<bool>(sql, &[&"test_worker", &"portal"]).await);
    assert_eq!(
        db.refusal(sql, &[&"test_app", &"admin"])
            .await
            .code()
            .code(),
        "22023"
    );
    assert_eq!(
        db.refusal(sql, &[&"nobody", &"app"]).await.code().code(),
        "P0002"
    );
}

#[tokio::test]
async fn granting_closes_functions_that_a_copy_left_open() {
    let db = Database::migrated().await;
    db.run("grant execute on all routines in schema hookpost, hookpost_private to public")
        .await;

    db.grant_access().await;

    assert_eq!(callable_by(&db, "public").await, [""; 0]);
}
