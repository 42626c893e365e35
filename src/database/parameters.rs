//! Reads a connection string, in either of libpq's two forms, into libpq's parameters.
//!
//! No error here repeats any part of the string: where it is malformed, any part may be the password.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;

use crate::variable::bare;

pub type Parameters = BTreeMap<String, String>;

const ESCAPE_HINT: &str = "If the password has any of / ? # @ %, write them as %2F %3F %23 %40 %25";

pub fn parse(text: &str) -> Result<Parameters> {
    let text = bare(text);
    match text.split_once("://") {
        Some((scheme, rest)) if !scheme.contains('=') => {
            ensure!(
                is_postgres_scheme(scheme),
                "the URL must start with postgres:// or postgresql://"
            );
            parse_url(rest)
        }
        _ => parse_pairs(text),
    }
}

/// Also as JDBC, SQLAlchemy (`postgresql+psycopg`), GeoDjango and Ecto write it.
fn is_postgres_scheme(scheme: &str) -> bool {
    let scheme = scheme.to_ascii_lowercase();
    let base = scheme.trim_start_matches("jdbc:").split('+').next();
    matches!(
        base,
        Some("postgres" | "postgresql" | "pgsql" | "postgis" | "ecto")
    )
}

/// `[user[:password]@][host[:port],…][/database][?key=value&…]`. The `url` crate cannot read
/// several hosts, nor a user without a host.
fn parse_url(url: &str) -> Result<Parameters> {
    let mut parameters = Parameters::new();
    let mut set = |key: &str, value: &str| {
        if !value.is_empty() {
            parameters.insert(key.to_owned(), decode(value)?);
        }
        anyhow::Ok(())
    };

    let before_path = &url[..url.find('/').unwrap_or(url.len())];
    let rest = match before_path.rfind('@') {
        Some(at) => {
            let (user, password) = url[..at].split_once(':').unwrap_or((&url[..at], ""));
            set("user", user)?;
            set("password", password)?;
            &url[at + 1..]
        }
        None => url,
    };
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, database) = rest.split_once('/').unwrap_or((rest, ""));
    ensure!(
        !database.contains('@'),
        "the URL has an @ after its first /. {ESCAPE_HINT}"
    );
    set("dbname", database)?;

    let (hosts, ports): (Vec<_>, Vec<_>) = authority
        .split(',')
        .map(split_port)
        .collect::<Result<_>>()?;
    set("host", &hosts.join(","))?;
    if ports.iter().any(|port| !port.is_empty()) {
        set("port", &ports.join(","))?;
    }

    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (key, value) = pair
            .split_once('=')
            .filter(|(key, _)| is_key(key))
            .with_context(|| format!("the URL's query is not key=value&…. {ESCAPE_HINT}"))?;
        set(&key.to_ascii_lowercase(), value)?;
    }
    Ok(parameters)
}

fn split_port(address: &str) -> Result<(&str, &str)> {
    let (host, port) = match address.strip_prefix('[') {
        Some(rest) => {
            let (host, port) = rest
                .split_once(']')
                .context("an IPv6 address lacks its closing ]")?;
            (host, port.trim_start_matches(':'))
        }
        None => address.split_once(':').unwrap_or((address, "")),
    };
    ensure!(
        port.bytes().all(|byte| byte.is_ascii_digit()),
        "the URL's port is not a number. {ESCAPE_HINT}"
    );
    Ok((host, port))
}

fn decode(text: &str) -> Result<String> {
    let decoded = percent_decode_str(text).decode_utf8().ok();
    decoded
        .map(Into::into)
        .with_context(|| format!("the URL has an escape that is not UTF-8. {ESCAPE_HINT}"))
}

fn is_key(text: &str) -> bool {
    !text.is_empty()
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
}

/// `host=db password='a b\'c'`
fn parse_pairs(text: &str) -> Result<Parameters> {
    const EXPECTED: &str = "expected postgres://user:password@host/database, or key=value pairs \
                            such as \"host=db dbname=app\"";
    let mut parameters = Parameters::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (key, after) = rest.split_once('=').context(EXPECTED)?;
        let key = key.trim().to_ascii_lowercase();
        ensure!(is_key(&key) && key != "database_url", EXPECTED);
        let after = after.trim_start();
        let quoted = after.starts_with('\'');
        let mut characters = after[usize::from(quoted)..].chars();
        let mut value = String::new();
        loop {
            match characters.next() {
                Some('\\') => value.extend(characters.next()),
                Some('\'') if quoted => break,
                Some(';') if !quoted && key != "password" => bail!(EXPECTED),
                Some(space) if !quoted && space.is_whitespace() => break,
                Some(other) => value.push(other),
                None if quoted => bail!("a quoted value lacks its closing '"),
                None => break,
            }
        }
        if !value.is_empty() {
            parameters.insert(key, value);
        }
        rest = characters.as_str().trim_start();
    }
    Ok(parameters)
}

#[cfg(test)]
mod tests {
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(text: &str) -> String {
        let pairs = parse(text).unwrap().into_iter();
        let pairs: Vec<_> = pairs.map(|(key, value)| format!("{key}={value}")).collect();
        pairs.join(" ")
    }

    #[test]
    fn reads_urls_as_providers_and_orms_write_them() {
        let plain = "dbname=app host=db password=pw port=6543 user=me";
        for url in [
            "postgres://me:pw@db:6543/app",
            " \"PostgreSQL://me:pw@db:6543/app\"\r\n",
            "postgresql+psycopg://me:pw@db:6543/app?",
            "jdbc:postgresql://db:6543/app?user=me&password=pw",
            "host=db port = 6543\tdbname='app' USER=me password=pw",
        ] {
            assert_eq!(read(url), plain, "{url}");
        }
        for (url, expected) in [
            (
                "postgres://me@srv:p@s?s#+@db",
                "host=db password=p@s?s#+ user=me@srv",
            ),
            ("postgres://me:100%@db", "host=db password=100% user=me"),
            (
                "postgres://a:1,[::1]:2,c/x",
                "dbname=x host=a,::1,c port=1,2,",
            ),
            ("postgres://%2Frun%2Fpg/x", "dbname=x host=/run/pg"),
            (
                "postgres://me@/x?host=/run/pg",
                "dbname=x host=/run/pg user=me",
            ),
            (
                "postgres://localhost/x?host=/run/pg",
                "dbname=x host=/run/pg",
            ),
            (
                "postgres:///?options=endpoint%3Dep-1",
                "options=endpoint=ep-1",
            ),
            (r"password='a b\'c;' host=''", "password=a b'c;"),
            ("", ""),
        ] {
            assert_eq!(read(url), expected, "{url}");
        }
    }

    #[test]
    fn a_refusal_names_the_cause_and_never_the_password() {
        for (url, cause) in [
            ("postgres://me:hunter/2@db/app", "%2F"),
            ("postgres://me:12/hunter@db/app", "%2F"),
            ("postgres://me:12/?hunter@db/app", "%2F"),
            ("postgres://me:hunter%FF@db/app", "not UTF-8"),
            ("postgres://me:hunter@[::1/app", "closing ]"),
            ("mysql://me:hunter@db/app", "must start with postgres://"),
            ("me:hunter@db/app", "expected postgres://"),
            (
                "DATABASE_URL=postgres://me:hunter@db",
                "expected postgres://",
            ),
            ("Host=db;Password=hunter", "expected postgres://"),
            ("password='hunter", "closing '"),
        ] {
            let message = format!("{:#}", parse(url).unwrap_err());
            assert!(message.contains(cause), "{url}: {message}");
            assert!(!message.contains("hunter"), "{url}: {message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_escaped_password_survives(password in "\\PC{1,30}") {
            let escaped = utf8_percent_encode(&password, NON_ALPHANUMERIC);
            let url = format!("postgres://me:{escaped}@db/app");
            prop_assert_eq!(&parse(&url).unwrap()["password"], &password);

            let quoted = password.replace('\\', r"\\").replace('\'', r"\'");
            let pairs = format!("password='{quoted}' host=db");
            prop_assert_eq!(&parse(&pairs).unwrap()["password"], &password);
        }

        #[test]
        fn nothing_panics(text in "(postgres://)?[a1ü:/@?&=,%' \\[\\]\\\\]{0,20}") {
            let _ = parse(&text);
        }
    }
}
