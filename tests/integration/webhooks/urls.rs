//! Which URLs can be saved. Nothing here is ever dialled: no worker runs.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use hookpost_worker::guard::Guard;
use ipnet::IpNet;
use proptest::prelude::*;
use url::Url;

use crate::support::{Database, assert_contains, samples};

/// The URL as it is saved, or the refusal's message and hint.
async fn save(db: &Database, url: &str) -> Result<String, String> {
    let sql = "select id from hookpost.create_webhook(gen_random_uuid()::text, $1)";
    match db.query_one(sql, &[&url]).await {
        Ok(row) => {
            let sql = "select url from hookpost.webhooks where id = $1";
            Ok(db.one(sql, &[&row.get::<_, uuid::Uuid>(0)]).await)
        }
        Err(error) => {
            let error = error.as_db_error().unwrap();
            assert_eq!(error.code().code(), "22023", "{url:?}: {error}");
            assert!(error.message().starts_with("url: "), "{url:?}: {error}");
            Err(format!(
                "{} {}",
                error.message(),
                error.hint().unwrap_or("")
            ))
        }
    }
}

async fn assert_refused(db: &Database, cause: &str, urls: &[&str]) {
    for url in urls {
        assert_contains(&save(db, url).await.expect_err(url), cause);
    }
}

#[tokio::test]
async fn a_url_is_saved_trimmed_and_with_scheme_and_host_in_lower_case() {
    let db = Database::migrated().await;
    let longest = format!("https://example.com/{}", "a".repeat(2028));

    for (typed, saved) in [
        (
            " HTTPS://Hooks.Example.com/In\n",
            "https://hooks.example.com/In",
        ),
        (
            "\u{feff}https://example.com/in\u{a0}\r\n",
            "https://example.com/in",
        ),
        (
            "https://example.com:08443?Token=A",
            "https://example.com:8443?Token=A",
        ),
        ("https://[2606:4700:0:0::AB]/", "https://[2606:4700::ab]/"),
    ] {
        assert_eq!(save(&db, typed).await.unwrap(), saved);
    }
    for url in [
        "https://xn--bcher-kva.example/",
        "https://example.com./",
        "https://example.com/größe#part",
        "https://my_app.example.com/?to=a@example.com",
        &longest,
    ] {
        assert_eq!(save(&db, url).await.unwrap(), url);
    }
    assert_refused(&db, "the limit is 2048", &[&format!("{longest}a")]).await;
}

#[tokio::test]
async fn a_malformed_url_is_refused_with_its_cause() {
    let db = Database::migrated().await;

    for (cause, urls) in [
        (
            "starts with https://",
            &[
                "",
                "example.com/in",
                "/in",
                "ftp://example.com/",
                "https:/example.com",
            ][..],
        ),
        ("must use https", &["http://example.com/"]),
        (
            "Authorization header",
            &["https://user:pw@example.com/", "https://user@example.com/"],
        ),
        (
            "punycode",
            &["https://bücher.example/", "https://example。com/"],
        ),
        (
            "port",
            &[
                "https://example.com:0/",
                "https://example.com:65536/",
                "https://example.com:x/",
            ],
        ),
        ("%20", &["https://example.com/a b"]),
        (
            "line breaks",
            &["https://example.com/a\r\nX:1", "https://exam\tple.com/"],
        ),
        (
            "not a host name",
            &[
                "https://",
                "https://a..com/",
                "https://%65xample.com/",
                "https://example.com\\x/",
            ],
        ),
        (
            "not an IP address",
            &["https://1.2.3.256/", "https://[1::2::3]/"],
        ),
    ] {
        assert_refused(&db, cause, urls).await;
    }
}

#[tokio::test]
async fn a_refusal_shows_no_password_or_token() {
    let db = Database::migrated().await;

    for url in [
        "https://user:hunter2@example.com/",
        "https://10.0.0.5/?token=hunter2",
        "ftp://hunter2",
    ] {
        assert!(!save(&db, url).await.unwrap_err().contains("hunter2"));
    }
}

#[tokio::test]
async fn a_host_that_is_not_public_is_refused_however_it_is_spelled() {
    let db = Database::migrated().await;

    for (cause, hosts) in [
        (
            "loopback",
            "127.0.0.1 127.9.9.9. [::1] [0:0:0:0:0:0:0:1] [::ffff:7f00:1] [::ffff:127.0.0.1]
                      [64:ff9b::7f00:1] LOCALHOST. app.localhost",
        ),
        (
            "unusual spelling",
            "127.1 2130706433 0x7f000001 0177.0.0.1 127.0.0.0x1 0",
        ),
        (
            "private",
            "10.0.0.5 172.16.0.0 172.31.255.255 192.168.1.1 [fd00::1] [::ffff:10.0.0.5]",
        ),
        ("link-local", "169.254.7.7 [fe80::1]"),
        ("carrier-grade NAT", "100.64.0.1 100.127.255.255"),
        (
            "documentation",
            "192.0.2.1 198.51.100.1 203.0.113.1 [2001:db8::1] [3fff::1]",
        ),
        ("multicast", "224.0.0.1 [ff02::1]"),
        (
            "reserved",
            "0.0.0.0 255.255.255.255 198.18.0.1 [::] [::7f00:1] [2002:7f00:1::] [2001::1] [64:ff9b:1::1]",
        ),
        ("local name", "intranet printer.local db.internal"),
    ] {
        for host in hosts.split_whitespace() {
            assert_refused(&db, cause, &[&format!("https://{host}/")]).await;
        }
    }
    for host in [
        "172.15.255.255",
        "172.32.0.0",
        "100.128.0.0",
        "[::ffff:11.0.0.1]",
    ] {
        save(&db, &format!("https://{host}/")).await.unwrap();
    }
}

#[tokio::test]
async fn allowed_networks_open_their_addresses_alone_and_plain_http_to_them() {
    let db = Database::migrated().await;
    db.run("update hookpost.settings set allowed_networks = '{127.0.0.1, 10.1.0.0/16}'")
        .await;

    for url in [
        "https://10.1.2.3/",
        "http://10.1.2.3:3000/",
        "http://localhost:3000/",
        "https://intranet/",
    ] {
        assert_eq!(save(&db, url).await.unwrap(), url);
    }
    assert_refused(
        &db,
        "allowed_networks",
        &["https://10.2.0.1/", "https://127.0.0.2/"],
    )
    .await;
    assert_refused(
        &db,
        "must use https",
        &["http://intranet/", "http://11.0.0.1/"],
    )
    .await;
}

#[tokio::test]
async fn the_workers_parser_finds_the_host_that_sql_saved() {
    let db = Database::migrated().await;
    let url = (
        "https://|HTTPS://|https:///?",
        prop_oneof![
            r"([a-fxA-F0-9_-]{1,4}\.){1,3}[a-fx0-9]{1,3}\.?",
            r"((0|0x)?[0-9]{1,3}\.){0,3}[0-9]{1,3}\.?",
            r"\[(2[0-9a-fA-F]{3})?(:[0-9a-f]{0,4}){2,7}(\.[0-9]{1,2}){0,3}\]",
            r"(example|com|\.|\.|[\\@:/?#%;\[\]]|%2e|。|ſ|K|[!-~]){1,6}",
            r"(xn--[a-z0-9-]{0,8}|xn--bcher-kva|XN--MNCHEN-3YA)\.example",
        ],
        r"(:[0-9]{0,5})?([/?#\\][!-~ü]{0,6})?",
    );
    let mut accepted = 0;

    for (scheme, host, rest) in samples(url, 3000) {
        let typed = format!("{scheme}{host}{rest}");
        let Ok(saved) = save(&db, &typed).await else {
            continue;
        };
        accepted += 1;
        let authority = saved["https://".len()..]
            .split(['/', '?', '#'])
            .next()
            .unwrap();
        let (host, port) = match authority
            .rsplit_once(':')
            .filter(|_| !authority.ends_with(']'))
        {
            Some((host, port)) => (host, port.parse().unwrap()),
            None => (authority, 443),
        };
        let parsed = match Url::parse(&saved) {
            // SQL does not decode punycode.
            Err(url::ParseError::IdnaError) if host.contains("xn--") => continue,
            parsed => parsed.expect(&saved),
        };
        match parsed.host().unwrap() {
            url::Host::Ipv6(address) => {
                assert_eq!(host.trim_matches(['[', ']']).parse(), Ok(address))
            }
            other => assert_eq!(other.to_string(), host, "{typed}"),
        }
        assert_eq!(parsed.port_or_known_default(), Some(port), "{typed}");
    }

    assert!(accepted > 500, "only {accepted} were accepted");
}

#[tokio::test]
async fn sql_and_the_workers_guard_agree_on_every_address() {
    let db = Database::migrated().await;
    let refused = db.networks_to_refuse().await;
    let allowances = [
        "",
        "10.1.0.0/16 127.0.0.1/32 fd00::/16 ::1/128 ::ffff:192.168.0.0/112",
    ];
    let mut addresses: Vec<IpAddr> = samples(any::<u32>(), 60)
        .into_iter()
        .map(|bits| Ipv4Addr::from(bits).into())
        .collect();
    addresses.extend(
        samples(any::<u128>(), 60)
            .into_iter()
            .map(|bits| IpAddr::from(Ipv6Addr::from(bits))),
    );
    for network in refused.split(' ').chain(allowances[1].split(' ')) {
        addresses.extend(edges(network.parse().unwrap()));
    }
    for address in addresses.clone() {
        if let IpAddr::V4(inner) = address {
            let wrappers = ["::ffff:", "64:ff9b::", "::"];
            addresses
                .extend(wrappers.map(|outer| format!("{outer}{inner}").parse::<IpAddr>().unwrap()));
        }
    }

    for allowed in allowances {
        let sql =
            "update hookpost.settings set allowed_networks = string_to_array($1, ' ')::cidr[]";
        db.rows(sql, &[&allowed]).await;
        let guard = Guard::new(&refused, allowed).unwrap();
        for &address in &addresses {
            let url = format!("https://{}/", std::net::SocketAddr::new(address, 443));
            let is_saved = save(&db, &url).await.is_ok();
            assert_eq!(
                guard.permits(address),
                is_saved,
                "{address} with {allowed:?}"
            );
        }
    }
}

/// A network's first and last address, and their neighbours outside it.
fn edges(network: IpNet) -> [IpAddr; 4] {
    match network {
        IpNet::V4(network) => {
            let (first, last) = (network.network().to_bits(), network.broadcast().to_bits());
            [first.wrapping_sub(1), first, last, last.wrapping_add(1)]
                .map(|bits| Ipv4Addr::from(bits).into())
        }
        IpNet::V6(network) => {
            let (first, last) = (network.network().to_bits(), network.broadcast().to_bits());
            [first.wrapping_sub(1), first, last, last.wrapping_add(1)]
                .map(|bits| Ipv6Addr::from(bits).into())
        }
    }
}
