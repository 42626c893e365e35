//! `DATABASE_URL` against servers with TLS and SCRAM, with libpq as the reference.

use std::fs::{self, Permissions};
use std::net::IpAddr;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::LazyLock;

use hookpost::database::Target;
use hookpost::devkit::receiver::{LocalCa, server_params};
use nix::sys::signal::Signal;
use rcgen::{CertificateParams, DnType};
use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};

use crate::support::{
    Cluster, Database, Peer, Role, Scratch, Wire, finish, free_port, hookpost, test_ca, tool,
};

const PASSWORD: &str = "p@ss:w/ö?r#d% &=";
const ESCAPED: &str = "p%40ss%3Aw%2F%C3%B6%3Fr%23d%25%20%26%3D";

const USES_TLS: &str = "select ssl from pg_stat_ssl where pid = pg_backend_pid()";

/// Each role's name says how it may connect.
const ACCESS: &str = "
host      all postgres    127.0.0.1/32 password
host      all either      127.0.0.1/32 scram-sha-256
hostssl   all tls_only    127.0.0.1/32 scram-sha-256
hostnossl all plain_only  127.0.0.1/32 scram-sha-256
hostssl   all cleartext   127.0.0.1/32 password
hostssl   all certificate 127.0.0.1/32 cert
local     all either                   scram-sha-256
";

fn start_with_files(cluster: &mut Cluster, certificate: &str, key: &str, ca: &str, more: &[&str]) {
    let files = [
        ("hba_file", ACCESS),
        ("ssl_cert_file", certificate),
        ("ssl_key_file", key),
        ("ssl_ca_file", ca),
    ];
    let files = files.map(|(name, text)| {
        format!(
            "{name}={}",
            cluster.write_file(name, text).unwrap().display()
        )
    });
    let socket = format!("unix_socket_directories={}", cluster.directory.display());
    let settings = [
        &files.each_ref().map(String::as_str)[..],
        &["ssl=on", &socket],
        more,
    ]
    .concat();
    cluster.start_with(&settings);
}

fn start_server(certificate: &str, key: &str, more: &[&str]) -> Cluster {
    let mut cluster = Cluster::unstarted();
    let ca = fs::read_to_string(test_ca().path()).unwrap();
    start_with_files(&mut cluster, certificate, key, &ca, more);
    let roles = [
        "either",
        "tls_only",
        "plain_only",
        "cleartext",
        "certificate",
    ]
    .map(|role| format!("create role {role} login password '{PASSWORD}';"));
    cluster.psql("postgres", &roles.concat());
    cluster.psql("postgres", "create database app owner either");
    cluster
}

/// Its certificate is for `db.test`.
fn server() -> &'static Cluster {
    static SERVER: LazyLock<Cluster> = LazyLock::new(|| {
        let (certificate, key) = test_ca()
            .issue(&server_params(&["db.test"]).unwrap())
            .unwrap();
        start_server(&certificate.pem(), &key.serialize_pem(), &[])
    });
    &SERVER
}

/// The host is only a name: the address is always this machine's.
fn url(server: &Cluster, user: &str, host: &str, query: &str) -> String {
    let port = server.port();
    format!("postgres://{user}:{ESCAPED}@{host}:{port}/app?hostaddr=127.0.0.1&{query}")
}

/// Whether the connection is encrypted.
async fn connect(url: &str) -> Result<bool, String> {
    let client = async { Target::exactly(url)?.client().await }.await;
    let client = client.map_err(|error| format!("{error:#}"))?;
    Ok(client.query_one(USES_TLS, &[]).await.unwrap().get(0))
}

/// Connects, and checks that libpq comes to the same end.
async fn connect_like_libpq(server: &Cluster, url: &str) -> Result<bool, String> {
    let mut psql = server.client_program("psql");
    psql.args(["-XwAt", "-c", USES_TLS, url]);
    let (ours, theirs) = tokio::join!(connect(url), finish(psql));
    let expected = theirs.status.success().then(|| theirs.stdout.trim() == "t");
    assert_eq!(
        ours.clone().ok(),
        expected,
        "{url}\n{ours:?}\n{}",
        theirs.stderr
    );
    ours
}

#[tokio::test]
async fn every_sslmode_ends_as_it_does_with_libpq() {
    let directory = Scratch::default();
    let stranger = LocalCa::open(&directory).unwrap();
    let [right, wrong] =
        [test_ca(), &stranger].map(|ca| format!("&sslrootcert={}", ca.path().display()));

    let mut ends = Vec::new();
    for mode in [
        "disable",
        "allow",
        "prefer",
        "require",
        "verify-ca",
        "verify-full",
    ] {
        for (user, host, root) in [
            ("either", "db.test", ""),
            ("either", "db.test", &right),
            ("either", "db.test", &wrong),
            ("either", "other.test", &right),
            ("tls_only", "db.test", &right),
            ("plain_only", "db.test", &right),
        ] {
            let url = url(server(), user, host, &format!("sslmode={mode}{root}"));
            ends.push(connect_like_libpq(server(), &url).await.ok());
        }
    }

    assert!(
        [None, Some(false), Some(true)]
            .iter()
            .all(|end| ends.contains(end))
    );
}

#[tokio::test]
async fn required_channel_binding_needs_scram_over_tls() {
    for (user, mode, connects) in [
        ("either", "require", true),
        ("either", "disable", false),
        ("cleartext", "require", false),
    ] {
        let url = url(
            server(),
            user,
            "db.test",
            &format!("sslmode={mode}&channel_binding=require"),
        );
        assert_eq!(
            connect_like_libpq(server(), &url).await.is_ok(),
            connects,
            "{url}"
        );
    }
}

#[tokio::test]
async fn a_client_certificate_signs_in() {
    let mut params = CertificateParams::default();
    params
        .distinguished_name
        .push(DnType::CommonName, "certificate");
    let (certificate, key) = test_ca().issue(&params).unwrap();
    let certificate = server()
        .write_file("client.pem", &certificate.pem())
        .unwrap();
    let key = server()
        .write_file("client.key", &key.serialize_pem())
        .unwrap();
    let identity = format!("sslcert={}&sslkey={}", certificate.display(), key.display());

    assert_eq!(
        connect(&url(server(), "certificate", "db.test", &identity)).await,
        Ok(true)
    );
    let refusal = connect(&url(server(), "certificate", "db.test", "sslmode=require")).await;
    assert!(refusal.unwrap_err().contains("client certificate"));
}

/// Made as PostgreSQL's manual says: its own authority, with the host in the common name alone.
#[tokio::test]
async fn a_self_signed_certificate_can_be_its_own_root() {
    let directory = Scratch::default();
    let mut openssl = Command::new(tool("openssl"));
    openssl
        .args(
            "req -new -x509 -days 2 -nodes -text -out crt -keyout key -subj /CN=db.test".split(' '),
        )
        .current_dir(&*directory);
    finish(openssl).await.success();
    let [certificate, key] =
        ["crt", "key"].map(|name| fs::read_to_string(directory.join(name)).unwrap());
    let server = start_server(&certificate, &key, &["ssl_max_protocol_version=TLSv1.2"]);
    let query = format!(
        "sslmode=verify-full&sslrootcert={}/crt",
        directory.display()
    );

    assert_eq!(
        connect_like_libpq(&server, &url(&server, "either", "db.test", &query)).await,
        Ok(true)
    );
    let refusal = connect_like_libpq(&server, &url(&server, "either", "other.test", &query)).await;
    assert!(refusal.unwrap_err().contains("hostname mismatch"));
}

/// The manual's chain. Before OpenSSL 3.2, a certificate without extensions is of version 1.
const MANUALS_CHAIN: &str = r#"
printf 'basicConstraints = critical, CA:true' > ca.ext
printf 'basicConstraints = critical, CA:true, pathlen:0' > last.ext
printf 'basicConstraints = critical, CA:true\nnameConstraints = permitted;DNS:example.com' > limited.ext
printf 'basicConstraints = CA:false' > leaf.ext
printf 'subjectAltName = IP:127.0.0.1' > address.ext
issue() {
  name=$1 subject=$2; shift 2
  openssl req -new -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout $name.key -subj /CN=$subject |
    openssl x509 -req -days 2 -out $name.crt "$@"
}
by() { echo -CA $1.crt -CAkey $1.key -CAcreateserial; }
openssl req -new -nodes -keyout root.key -subj /CN=root -out root.csr
openssl x509 -req -in root.csr -days 2 -extfile ca.ext -signkey root.key -out root.crt
openssl req -new -x509 -nodes -keyout impostor.key -subj /CN=root -out impostor.crt
issue intermediate intermediate -extfile last.ext $(by root)
issue too_deep too_deep -extfile ca.ext $(by intermediate)
issue limited limited -extfile limited.ext $(by root)
issue leaf leaf -extfile leaf.ext $(by root)
for issuer in root impostor intermediate too_deep limited leaf; do issue by_$issuer db.test $(by $issuer); done
issue expired db.test $(by root) -days -1
issue authority db.test -extfile ca.ext $(by root)
issue address db.test -extfile address.ext $(by root)
issue common_address 127.0.0.1 $(by root)
printf 'subjectAltName = IP:127.0.0.2' > other_address.ext
issue other_address 127.0.0.1 -extfile other_address.ext $(by root)
issue client certificate $(by root)
"#;

#[tokio::test]
async fn certificates_made_as_the_manual_shows_end_as_they_do_with_libpq() {
    let directory = Scratch::default();
    let mut script = Command::new("sh");
    script.args(["-ec", MANUALS_CHAIN]).current_dir(&*directory);
    finish(script).await.success();
    let read = |name: &str| fs::read_to_string(directory.join(name)).unwrap();
    let root = format!(
        "sslmode=verify-full&sslrootcert={}/root.crt",
        directory.display()
    );
    let mut server = start_server(&read("by_root.crt"), &read("by_root.key"), &[]);

    for (chain, host, connects) in [
        ("by_intermediate intermediate", "db.test", true),
        ("by_intermediate leaf intermediate", "db.test", true),
        ("authority", "db.test", true),
        ("address", "db.test", true),
        ("address", "127.0.0.1", true),
        ("common_address", "127.0.0.1", true),
        ("other_address", "127.0.0.1", false),
        ("by_intermediate", "db.test", false),
        ("by_impostor impostor", "db.test", false),
        ("by_leaf leaf", "db.test", false),
        ("by_too_deep too_deep intermediate", "db.test", false),
        ("by_limited limited", "db.test", false),
        ("expired", "db.test", false),
        ("by_root", "127.0.0.1", false),
        ("by_root", "db.test", true),
    ] {
        let names: Vec<_> = chain.split(' ').collect();
        let certificates: String = names.iter().map(|n| read(&format!("{n}.crt"))).collect();
        let key = read(&format!("{}.key", names[0]));
        server.stop(Signal::SIGINT);
        start_with_files(&mut server, &certificates, &key, &read("root.crt"), &[]);

        let end = connect_like_libpq(&server, &url(&server, "either", host, &root)).await;
        assert_eq!(end.is_ok(), connects, "{chain}: {end:?}");
    }

    let refusal = connect_like_libpq(&server, &url(&server, "either", "other.test", &root)).await;
    assert!(refusal.unwrap_err().contains("hostname mismatch"));
    let client = async |key: &str| {
        let query = format!(
            "sslcert={0}/client.crt&sslkey={0}/{key}",
            directory.display()
        );
        connect(&url(&server, "certificate", "db.test", &query)).await
    };
    assert_eq!(client("client.key").await, Ok(true));
    assert!(
        client("leaf.key")
            .await
            .unwrap_err()
            .contains("not the key of")
    );
}

#[tokio::test]
async fn a_silent_address_of_a_name_is_given_up_and_then_tried_last() {
    // It sorts first, and so is tried first.
    const SILENT: [u8; 4] = [127, 0, 0, 2];
    const WORKING: [u8; 4] = [127, 0, 0, 3];
    let (port, real_port) = (free_port(), server().port());
    let silent = std::net::TcpListener::bind((IpAddr::from(SILENT), port)).unwrap();
    let relay = TcpListener::bind((IpAddr::from(WORKING), port))
        .await
        .unwrap();
    let _relay = Wire::on(relay, move |mut peer: Peer| async move {
        let mut server = TcpStream::connect(("127.0.0.1", real_port)).await?;
        copy_bidirectional(&mut peer.stream, &mut server).await
    });
    let url = format!("postgres://either:{ESCAPED}@db.test:{port}/app?connect_timeout=3");
    let target = Target::exactly(&url)
        .unwrap()
        .resolving_with(|_| Box::pin(async { Ok(vec![WORKING.into(), SILENT.into()]) }));

    target.client().await.unwrap();
    target.client().await.unwrap();

    silent.set_nonblocking(true).unwrap();
    assert_eq!(silent.incoming().map_while(Result::ok).count(), 1);
}

#[tokio::test]
async fn a_socket_directory_works_in_each_spelling() {
    let (directory, port) = (server().directory.to_str().unwrap(), server().port());
    for url in [
        format!("postgres://either:{ESCAPED}@/app?host={directory}&port={port}&sslmode=require"),
        format!(
            "postgres://either:{ESCAPED}@{}:{port}/app",
            directory.replace('/', "%2F")
        ),
        format!("host={directory} port={port} dbname=app user=either password='{PASSWORD}'"),
    ] {
        assert_eq!(connect_like_libpq(server(), &url).await, Ok(false));
    }
}

#[tokio::test]
async fn what_orms_add_to_a_url_is_ignored() {
    let extras = "schema=public&pgbouncer=true&connection_limit=5&pool_timeout=10&ssl=true";
    assert_eq!(
        connect(&url(server(), "either", "db.test", extras)).await,
        Ok(true)
    );
}

#[tokio::test]
async fn of_several_hosts_the_one_that_accepts_writes_is_used() {
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let read_only = Cluster::start(&[]);
    let setup = format!(
        "create role either login password '{PASSWORD}';
         alter role either set default_transaction_read_only = on"
    );
    read_only.psql("postgres", &setup);
    let ports = [
        silent.local_addr().unwrap().port(),
        read_only.port(),
        server().port(),
    ];
    let hosts = ports.map(|port| format!("127.0.0.1:{port}")).join(",");

    // Only the last has TLS.
    let url = format!("postgres://either:{ESCAPED}@{hosts}/postgres?connect_timeout=5");
    assert_eq!(connect(&url).await, Ok(true));
}

#[tokio::test]
async fn the_pg_variables_and_a_password_file_stand_in_for_a_url() {
    let (home, port) = (Scratch::default(), server().port());
    let line = format!(
        "127.0.0.1:{port}:app:either:{}\r\n",
        PASSWORD.replace(':', r"\:")
    );
    let passfile = home.join(".pgpass");
    fs::write(&passfile, line).unwrap();
    let migrate = async |mode| {
        fs::set_permissions(&passfile, Permissions::from_mode(mode)).unwrap();
        let mut command = hookpost(&["migrate"]);
        command
            .envs([
                ("PGHOST", "127.0.0.1"),
                ("PGDATABASE", "app"),
                ("PGUSER", "either"),
            ])
            .env("PGPORT", port.to_string())
            .env("HOME", &*home);
        finish(command).await
    };

    assert!(migrate(0o644).await.failure().contains("chmod 600"));
    assert!(migrate(0o600).await.success().starts_with("Installed"));
}

#[tokio::test]
async fn a_wrong_password_ends_a_worker_at_once_and_is_not_shown() {
    let url = format!(
        "postgres://either:hunter2@127.0.0.1:{}/app",
        server().port()
    );

    let error = finish(hookpost(&["worker", "--database-url", &url]))
        .await
        .failure();

    assert!(error.contains("password authentication failed"), "{error}");
    assert!(!error.contains("hunter2"), "{error}");
}

#[tokio::test]
async fn a_blank_variable_counts_as_unset_and_space_round_a_value_is_dropped() {
    let db = Database::migrated().await;
    let mut command = hookpost(&["migrate"]);
    command
        .env("HOOKPOST_DATABASE_URL", " ")
        .env("HOOKPOST_PRINT", "False\r")
        .env("DATABASE_URL", format!(" \"{}\"\r\n", db.url(Role::Owner)));

    assert!(finish(command).await.success().contains("up to date"));
}
