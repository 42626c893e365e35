//! Lists `migrations/` and `sql/` for `src/schema`, so that a new file needs no registration.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    for directory in ["migrations", "sql"] {
        println!("cargo::rerun-if-changed={directory}");
        fs::write(
            Path::new(&out).join(format!("{directory}.rs")),
            listing(directory)?,
        )?;
    }
    Ok(())
}

/// A Rust array of `(file name, contents)`, in name order.
fn listing(directory: &str) -> io::Result<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(directory)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".sql") && !name.starts_with('.') {
            names.push(name);
        }
    }
    names.sort();
    let entries: Vec<String> = names
        .iter()
        .map(|name| {
            let path = format!("/{directory}/{name}");
            format!(r#"({name:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), {path:?})))"#)
        })
        .collect();
    Ok(format!("[{}]", entries.join(",\n")))
}
