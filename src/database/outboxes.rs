//! The flag that names the outboxes.

use anyhow::{Context, Result, ensure};

use super::Target;

const SEVERAL: &str =
    "this looks like several databases. Give one to a line, or URLs with commas between";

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
        targets(&self.outbox_url, Target::parse)
    }
}

fn targets(given: &[String], parse: fn(&str) -> Result<Target>) -> Result<Vec<(String, Target)>> {
    let lines = given.iter().flat_map(|given| given.lines());
    let parse_one = |string: &str| {
        ensure!(!is_several(string), SEVERAL);
        let target = parse(string)?;
        // Whatever else has run together would be shown as part of the name, with its password.
        ensure!(!target.database().contains(['=', ':', '@']), SEVERAL);
        Ok(target)
    };
    let parsed = lines.flat_map(split).enumerate().map(|(index, string)| {
        parse_one(string).with_context(|| format!("--outbox-url, number {}", index + 1))
    });
    named(&parsed.collect::<Result<Vec<_>>>()?)
}

/// A line of URLs gives each of them, and any other is one string of libpq's pairs. Commas and
/// spaces also occur within one URL, so it ends only where the next begins.
fn split(line: &str) -> Vec<&str> {
    let is_of_scheme = |c: char| c.is_ascii_alphanumeric() || "+:".contains(c);
    let is_between = |c: char| c.is_whitespace() || ",;\"'".contains(c);
    let (mut urls, mut end) = (Vec::new(), line.len());
    for (at, _) in line.rmatch_indices("://") {
        let start = line[..at.min(end)].trim_end_matches(is_of_scheme).len();
        urls.insert(0, line[start..end].trim_end_matches(is_between));
        end = start;
    }
    match line[..end].chars().all(is_between) {
        true => urls,
        false => vec![line.trim()],
    }
}

/// Pairs that follow a comma or repeat, where the last would win without a word.
fn is_several(string: &str) -> bool {
    let starts_pairs = |part: &str| {
        let keys = ["host=", "dbname=", "user=", "password="];
        keys.iter().any(|key| part.trim_start().starts_with(key))
    };
    string.split([',', ';']).skip(1).any(starts_pairs) || string.matches("dbname=").count() > 1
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
        let given = Vec::from_iter(given.iter().map(|given| given.to_string()));
        let named = targets(&given, Target::exactly)?;
        Ok(named.into_iter().map(|(name, _)| name).collect())
    }

    #[test]
    fn strings_that_have_run_together_are_refused_without_their_passwords() {
        for given in [
            "postgres://u@a/x, host=b user=u password=SECRET",
            "postgres://u@a/x host=b user=u password=SECRET",
            "postgres://u@a/x?sslmode=require,password=SECRET host=b",
            "host=a user=u dbname=x,host=b password=SECRET dbname=y",
            "host=a user=u dbname=x host=b password=SECRET dbname=y",
            "host=a user=u dbname=x,postgres://u:SECRET@b/y",
        ] {
            let refusal = format!("{:#}", names(&[given]).unwrap_err());

            assert_eq!(
                refusal,
                format!("--outbox-url, number 1: {SEVERAL}"),
                "{given}"
            );
        }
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
                "host=c user=u password='a://b' dbname=y\nhost=d user=u"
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
