//! The flag that names the outboxes.

use anyhow::{Context, Result, ensure};

use super::Target;

#[derive(clap::Args)]
pub struct OutboxArgs {
    /// An application's database that has an outbox; once for each. The variable takes them one to a line, or as URLs with commas between
    #[arg(
        long,
        env = "HOOKPOST_OUTBOX_URL",
        hide_env_values = true,
        value_name = "URL"
    )]
    outbox_url: Vec<String>,
}

impl OutboxArgs {
    /// Each with its name, which has no secret.
    pub fn targets(&self) -> Result<Vec<(String, Target)>> {
        let urls = self.outbox_url.iter().flat_map(|given| split(given));
        let parse = |(index, url): (usize, &str)| {
            Target::parse(url).with_context(|| format!("--outbox-url, number {}", index + 1))
        };
        named(&urls.enumerate().map(parse).collect::<Result<Vec<_>>>()?)
    }
}

/// Commas and spaces also occur within one connection string, so it ends only with its line or before another URL.
fn split(given: &str) -> Vec<&str> {
    let is_of_scheme = |c: char| c.is_ascii_alphanumeric() || "+:".contains(c);
    let is_between = |c: char| c.is_whitespace() || ",;\"'".contains(c);
    let mut strings = Vec::new();
    for line in given.lines() {
        let mut end = line.len();
        let mut urls = Vec::new();
        for (at, _) in line.rmatch_indices("://") {
            let start = line[..at].trim_end_matches(is_of_scheme).len();
            urls.push(line[start..end].trim_end_matches(is_between));
            end = start;
        }
        strings.extend(Some(line[..end].trim()).filter(|rest| !rest.chars().all(is_between)));
        strings.extend(urls.into_iter().rev());
    }
    strings
}

/// A name is `host:port/database`. Some poolers tell servers apart by the user alone, which is then part of it.
fn named(targets: &[Target]) -> Result<Vec<(String, Target)>> {
    let place = |target: &Target| format!("{target}/{}", target.database());
    let mut named: Vec<(String, Target)> = Vec::new();
    for target in targets {
        let mut name = place(target);
        if targets.iter().filter(|other| place(other) == name).count() > 1 {
            name = format!("{}@{name}", target.user());
        }
        ensure!(
            named.iter().all(|(earlier, _)| *earlier != name),
            "--outbox-url: {name} is given twice"
        );
        named.push((name, target.clone()));
    }
    Ok(named)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(given: &[&str]) -> Result<Vec<String>> {
        let urls = given.iter().flat_map(|given| split(given));
        let targets = Vec::from_iter(urls.map(|url| Target::exactly(url).unwrap()));
        Ok(named(&targets)?.into_iter().map(|(name, _)| name).collect())
    }

    #[test]
    fn one_value_can_hold_several_as_people_write_lists() {
        for separator in [
            ",", ", ", " ", ";", "\n", "\r\n", ",\n  ", "\t", " , ", "\",\"",
        ] {
            let given =
                format!("postgres://u:p@a/x{separator}jdbc:postgresql://u:p@b:6432/y{separator}");

            assert_eq!(
                names(&[&given]).unwrap(),
                ["a:5432/x", "b:6432/y"],
                "{given:?}"
            );
        }
        assert_eq!(names(&["", " \n"]).unwrap(), [""; 0]);
    }

    #[test]
    fn a_list_of_hosts_and_libpqs_pairs_stay_one_outbox() {
        assert_eq!(
            names(&[
                "postgres://u@a,b/x",
                "host=c user=u dbname=y\nhost=d user=u"
            ])
            .unwrap(),
            ["a:5432, b:5432/x", "c:5432/y", "d:5432/u"]
        );
    }

    #[test]
    fn the_user_tells_apart_what_nothing_else_does() {
        assert_eq!(
            names(&["postgres://one:p@a/x", "postgres://two:p@a/x"]).unwrap(),
            ["one@a:5432/x", "two@a:5432/x"]
        );
        let twice = names(&["postgres://u:secret@a/x", "postgres://u:secret@a:5432/x"]);
        assert_eq!(
            twice.unwrap_err().to_string(),
            "--outbox-url: u@a:5432/x is given twice"
        );
    }
}
