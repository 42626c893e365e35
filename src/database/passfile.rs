//! libpq's password file: lines of `host:port:database:user:password`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// The password on the first line that matches the host, port, database and user.
pub fn password(path: &Path, wanted: [&str; 4]) -> Option<String> {
    if fs::metadata(path).ok()?.permissions().mode() & 0o077 != 0 {
        tracing::warn!(
            "ignoring {}, which others can read: chmod 600 it",
            path.display()
        );
        return None;
    }
    let text = fs::read_to_string(path)
        .inspect_err(|error| tracing::warn!("ignoring {}: {error}", path.display()))
        .ok()?;
    let password = find(&text, wanted)?;
    if password.ends_with(char::is_whitespace) {
        let path = path.display();
        tracing::warn!("the password in {path} ends with a space, which counts as part of it");
    }
    Some(password)
}

fn find(text: &str, wanted: [&str; 4]) -> Option<String> {
    text.trim_start_matches('\u{feff}')
        .split(['\r', '\n'])
        .map(|line| fields(line.trim_start()))
        .filter(|fields| fields.len() >= 5)
        .find(|fields| (0..4).all(|i| fields[i] == "*" || fields[i] == wanted[i]))
        .map(|mut fields| fields.swap_remove(4))
}

fn fields(line: &str) -> Vec<String> {
    let mut fields = Vec::new();
    let mut field = String::new();
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => field.extend(characters.next()),
            ':' => fields.push(std::mem::take(&mut field)),
            other => field.push(other),
        }
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_matching_line_wins() {
        let text =
            "#db:*:*:*:old\rdb:5432:app:other:no\r\ndb:*:app:me:a\\:b\\\\c\r\n*:*:*:me:any\r\n";
        let find = |host, user| find(text, [host, "5432", "app", user]);
        assert_eq!(find("db", "me").as_deref(), Some(r"a:b\c"));
        assert_eq!(find("elsewhere", "me").as_deref(), Some("any"));
        assert_eq!(find("db", "you"), None);
    }
}
