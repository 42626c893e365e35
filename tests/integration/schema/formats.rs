//! The dumps of `tests/formats`, and what the releases that made them showed and sent.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use uuid::Uuid;

use crate::support::{Cluster, Database, Role, assert_contains, hookpost};

/// Oldest first. Each is restored and upgraded once, and the tests get copies.
pub static FORMATS: [LazyLock<Format>; 2] = [
    LazyLock::new(|| Format::load(1)),
    LazyLock::new(|| Format::load(2)),
];

/// A format's `facts.json`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Format {
    #[serde(skip)]
    pub number: u32,
    pub dumped_at: Timestamp,
    /// By account, which is also the path of the URL.
    pub webhooks: BTreeMap<String, StoredWebhook>,
    pub reader: Reader,
    /// The bodies that follow the reader's cursor.
    pub caught_up: Vec<String>,
    pub link: String,
    pub api_key: String,
    pub app_key: Option<String>,
    pub authority: Authority,
    /// The rows of each view.
    pub shown: BTreeMap<String, Vec<BTreeMap<String, Value>>>,
    pub sent_before: Vec<Sent>,
    /// What the release sent when it went on after the dump.
    pub owed: Vec<Sent>,
}

#[derive(Deserialize)]
pub struct StoredWebhook {
    pub id: Uuid,
    pub secrets: Vec<String>,
}

#[derive(Deserialize)]
pub struct Reader {
    pub id: Uuid,
    pub cursor: String,
}

/// That of the webhook with a `ca_certificate`, as PEM.
#[derive(Deserialize)]
pub struct Authority {
    pub certificate: String,
    pub key: String,
}

#[derive(Deserialize)]
pub struct Sent {
    pub path: String,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

impl Format {
    fn load(number: u32) -> Self {
        let directory = format!("{}/tests/formats/{number}", env!("CARGO_MANIFEST_DIR"));
        let (cluster, owner) = (Cluster::shared(), Role::Owner.name());
        let (restored, upgraded) = (format!("restored_{number}"), format!("upgraded_{number}"));
        let create = |name: &str, options: &str| {
            let sql = format!("create database {name} owner {owner} {options}");
            cluster.psql("postgres", &sql);
            cluster.url(owner, name)
        };

        let dump = format!("{directory}/dump.sql");
        let mut restore = cluster.client_program("psql");
        restore.args(["-Xq1", "-v", "ON_ERROR_STOP=1", "-f", &dump]);
        output_of(restore.arg(create(&restored, "")));
        let url = create(&upgraded, &format!("template {restored}"));
        let report = output_of(&mut hookpost(&["migrate", "--database-url", &url]));
        assert_contains(&report, "Upgraded");

        let facts = fs::read_to_string(format!("{directory}/facts.json")).unwrap();
        Self {
            number,
            ..serde_json::from_str(&facts).unwrap()
        }
    }

    /// The database as its release left it. Its URLs lead nowhere, so start no worker on it.
    pub async fn restored(&self) -> Database {
        Database::created_with(&format!("template restored_{}", self.number)).await
    }

    /// The same after `hookpost migrate`.
    pub async fn upgraded(&self) -> Database {
        Database::created_with(&format!("template upgraded_{}", self.number)).await
    }

    pub fn id_of(&self, account: &str) -> Uuid {
        self.webhooks[account].id
    }

    /// Gives links and replaced secrets the time that they had left when they were dumped.
    pub async fn renew_expiry(&self, db: &Database) {
        let age = format!("(now() - '{}')", self.dumped_at);
        db.run(&format!(
            "update hookpost_private.tokens set expires_at = expires_at + {age};
             update hookpost_private.older_secrets set expires_at = expires_at + {age};
             update hookpost_private.webhooks set overlap_until = overlap_until + {age}"
        ))
        .await;
    }
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    String::from_utf8(output.stdout).unwrap()
}
