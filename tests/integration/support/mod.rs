//! The harness. Most tests need only [`App`], or [`Database`] where no request is sent.

mod app;
mod attempts;
mod backstage;
mod clock;
mod cluster;
mod database;
mod encryption;
mod http;
mod mail_server;
mod meanwhile;
mod metrics;
mod nginx;
mod oauth_server;
mod openssl;
mod outbox;
mod pgbouncer;
mod process;
mod receiver;
mod seeded;
mod sql;
mod squid;
mod steps;
mod tally;
mod wait;
mod warnings;
mod wire;

pub use self::app::{ACCOUNT, App, Delivery, Webhook};
pub use self::attempts::Attempt;
pub use self::backstage::{Claim, ManualWorker, Room, is_poll};
pub use self::clock::{Clock, HOUR};
pub use self::cluster::{Cluster, Scratch};
pub use self::database::{Database, Role};
pub use self::encryption::{KEY, Key, OTHER_KEY, key_list};
pub use self::http::http_client;
pub use self::mail_server::{Mail, MailServer};
pub use self::metrics::Metrics;
pub use self::nginx::Nginx;
pub use self::oauth_server::OauthServer;
pub use self::openssl::{Identity, OpensslServer};
pub use self::outbox::{Batch, ManualMover};
pub use self::pgbouncer::PgBouncer;
pub use self::process::{Finished, Process, finish, free_port, hookpost, node, tool};
pub use self::receiver::{Answer, Endpoint, Gate, Receiver, Request, test_ca};
pub use self::seeded::{number_from_env, samples};
pub use self::sql::{Params, Sql};
pub use self::squid::Squid;
pub use self::steps::{
    CANCELLED, DISABLED, assert_contains, by_hand, claimed, emit_named, names, ordered,
};
pub use self::tally::Tally;
pub use self::wait::{PATIENCE, eventually, until};
pub use self::warnings::warnings_of;
pub use self::wire::{Peer, Wire};
