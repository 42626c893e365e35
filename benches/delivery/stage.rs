//! What all measurements share: one PostgreSQL with default settings, and one receiver.

use anyhow::Result;
use hookpost::database::Target;
use hookpost::devkit::local_postgres::LocalPostgres;
use hookpost::devkit::receiver::{LocalCa, acceptor_builder, server_params};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use openssl::ssl::{SslAcceptor, SslAcceptorBuilder, SslVerifyMode};
use tempfile::TempDir;
use tokio_postgres::Client;

use crate::args::Args;
use crate::chart::Bar;
use crate::receiver::Receiver;
use crate::usage;

pub struct Stage {
    pub args: Args,
    pub receiver: Receiver,
    pub ca: LocalCa,
    pub bars: Vec<Bar>,
    /// Hookpost's rate at fan-out 1, by which the soaks are paced.
    pub end_to_end: Option<f64>,
    admin: Client,
    postgres: LocalPostgres,
    directory: TempDir,
}

impl Stage {
    pub async fn start(args: Args) -> Result<Self> {
        let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
        setrlimit(Resource::RLIMIT_NOFILE, most_files, most_files)?;
        // Not the system's temporary directory, which may be in memory.
        let directory = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        let mut postgres = LocalPostgres::open(&directory.path().join("postgres"))?;
        postgres.start(match args.profile {
            true => &[
                "shared_preload_libraries=pg_stat_statements",
                "pg_stat_statements.track=all",
            ],
            false => &[],
        })?;
        let admin = Target::exactly(&postgres.url("postgres", "postgres"))?
            .client()
            .await?;
        if args.profile {
            admin
                .batch_execute("create extension pg_stat_statements")
                .await?;
        }
        let facts = "select current_setting('server_version'), current_setting('fsync')";
        let facts = admin.query_one(facts, &[]).await?;
        println!(
            "PostgreSQL {}, fsync {}, {} cores. Median (and range) of {} runs.",
            facts.get::<_, &str>(0),
            facts.get::<_, &str>(1),
            std::thread::available_parallelism()?,
            args.runs
        );
        let ca = LocalCa::open(&directory.path().join("ca"))?;
        Ok(Self {
            receiver: Receiver::start(tls(&ca)?.build(), mutual_tls(&ca)?)?,
            bars: Vec::new(),
            end_to_end: None,
            args,
            ca,
            admin,
            postgres,
            directory,
        })
    }

    /// Replaces the database of this name with an empty one, and gives its URL.
    pub async fn fresh_database(&self, name: &str) -> Result<String> {
        self.drop_database(name).await?;
        self.admin
            .batch_execute(&format!("create database {name}"))
            .await?;
        Ok(self.postgres.url("postgres", name))
    }

    pub async fn drop_database(&self, name: &str) -> Result<()> {
        let sql = format!("drop database if exists {name} with (force)");
        Ok(self.admin.batch_execute(&sql).await?)
    }

    /// Lets no run pay for the writes of what came before it.
    pub async fn settle(&self) -> Result<()> {
        self.admin.batch_execute("checkpoint").await?;
        if self.args.profile {
            self.admin
                .batch_execute("select pg_stat_statements_reset()")
                .await?;
        }
        self.receiver.reset();
        Ok(())
    }

    /// The path of a file with a client certificate and its key.
    pub fn client_certificate(&self) -> Result<String> {
        let (certificate, key) = self.ca.issue(&rcgen::CertificateParams::default())?;
        let path = self.directory.path().join("client.pem");
        std::fs::write(&path, certificate.pem() + &key.serialize_pem())?;
        Ok(path.display().to_string())
    }

    pub fn postgres_cpu_seconds(&self) -> Result<f64> {
        usage::postgres_cpu_seconds(&self.directory.path().join("postgres"))
    }

    pub async fn print_profile(&self, deliveries: usize) -> Result<()> {
        if !self.args.profile {
            return Ok(());
        }
        let sql = r"select total_exec_time * 1000, calls, wal_bytes::float8, left(regexp_replace(query, '\s+', ' ', 'g'), 90)
                    from pg_stat_statements order by 1 desc limit 16";
        println!(
            "  per delivery: µs, WAL bytes; calls; statement (an outer one includes its inner ones)"
        );
        for row in self.admin.query(sql, &[]).await? {
            let [time, wal] = [0, 2].map(|column| row.get::<_, f64>(column) / deliveries as f64);
            let (calls, statement): (i64, &str) = (row.get(1), row.get(3));
            println!("  {time:>7.1} {wal:>6.0} {calls:>7} {statement}");
        }
        Ok(())
    }
}

fn tls(ca: &LocalCa) -> Result<SslAcceptorBuilder> {
    let (certificate, key) = ca.issue(&server_params(&["127.0.0.1"])?)?;
    let mut builder = acceptor_builder(&certificate, &key)?;
    // On one thread, a costlier key exchange would make the receiver the limit.
    builder.set_groups_list("X25519")?;
    Ok(builder)
}

fn mutual_tls(ca: &LocalCa) -> Result<SslAcceptor> {
    let mut builder = tls(ca)?;
    builder.set_ca_file(ca.path())?;
    builder.set_verify(SslVerifyMode::PEER | SslVerifyMode::FAIL_IF_NO_PEER_CERT);
    Ok(builder.build())
}
