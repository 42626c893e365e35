//! Lists `migrations/`, `sql/` and `outbox/` for `src/schema`, in the order in which they run.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    for (migrations, files) in [("migrations", "sql"), ("outbox/migrations", "outbox")] {
        list_migrations(migrations)?;
        list_files(files)?;
    }
    Ok(())
}

fn list_migrations(root: &str) -> io::Result<()> {
    let mut migrations = sql_files(root, "")?;
    // By name alone, V10 would come before V2.
    migrations.sort_by_key(|name| (name.find("__"), name.clone()));
    write_listing(root, &migrations)
}

fn list_files(root: &str) -> io::Result<()> {
    let order = fs::read_to_string(format!("{root}/load_order.txt"))?;
    let names = order.lines().filter(|line| line.ends_with(".sql"));
    let names: Vec<String> = names.map(str::to_owned).collect();
    for name in sql_files(root, "")? {
        // tables.sql is only for reading.
        let is_known =
            names.contains(&name) || name == "tables.sql" || name.starts_with("migrations/");
        assert!(is_known, "{root}/load_order.txt lacks {name}");
    }
    write_listing(root, &names)
}

/// The files in a folder of `root` and below it, relative to `root`.
fn sql_files(root: &str, folder: &str) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(format!("{root}/{folder}"))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            names.extend(sql_files(root, &format!("{folder}{name}/"))?);
        } else if name.ends_with(".sql") && !name.starts_with('.') {
            names.push(format!("{folder}{name}"));
        }
    }
    Ok(names)
}

/// Writes a Rust array of `(file name, contents)`.
fn write_listing(root: &str, names: &[String]) -> io::Result<()> {
    println!("cargo::rerun-if-changed={root}");
    let entries: Vec<String> = names
        .iter()
        .map(|name| {
            let path = format!("/{root}/{name}");
            format!(r#"({name:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), {path:?})))"#)
        })
        .collect();
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(
        Path::new(&out).join(format!("{}.rs", root.replace('/', "_"))),
        format!("[{}]", entries.join(",\n")),
    )
}
