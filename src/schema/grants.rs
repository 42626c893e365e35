//! Who may use what, collected from the `-- grant: app, worker` lines in `sql/`.

use super::kind::Kind;
use super::source::SqlFile;

/// Defines `parts()`, from which `grant_access` works.
pub(super) fn parts_function(kind: Kind, files: &[SqlFile]) -> String {
    let rows: Vec<_> = files.iter().flat_map(|file| rows(file.text())).collect();
    format!(
        "create or replace function {}.parts() returns table (part text, name text)
         language sql immutable begin atomic values {}; end;",
        kind.private(),
        rows.join(",\n")
    )
}

fn rows(text: &str) -> Vec<String> {
    let mut rows = Vec::new();
    for (line, next) in text.lines().zip(text.lines().skip(1)) {
        if let Some(parts) = line.trim().strip_prefix("-- grant:") {
            let name = next
                .split([' ', '('])
                .find(|word| word.starts_with("hookpost"))
                .expect("a grant line stands above what it is for");
            let row = |part: &str| format!("('{}', '{name}')", part.trim());
            rows.extend(parts.split(',').map(row));
        }
    }
    rows
}
